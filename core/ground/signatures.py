"""Public functions take their settings as plain arguments, and `help` explains each of them."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast, get_args

from .errors import InputError, SettingError
from .hooks import CONVERTERS
from .settings import Setting, Settings

Options = ParamSpec("Options")
Function = TypeVar("Function", bound=Callable[..., Any])
S = TypeVar("S")
Input = TypeVar("Input")
Result = TypeVar("Result")

_ACCEPTED: dict[type, Any] = {tuple: str | Sequence[str], Path: str | PathLike[str]}
_RETURNS = "\nReturns\n-------\n"


def takes(
    settings: Callable[Options, S],
) -> Callable[[Callable[[Input, S], Result]], Callable[Concatenate[Input, Options], Result]]:
    """Let callers pass a step's settings as plain arguments: `mine(data, min_support=0.1)`."""

    def decorate(step: Callable[[Input, S], Result]) -> Any:
        first = next(iter(inspect.signature(step).parameters.values()))
        wanted = object if first.annotation in (Any, first.empty) else first.annotation

        @wraps(step)
        def run(*args: Any, **kwargs: Any) -> Result:
            if not args and first.name not in kwargs:
                raise TypeError(f"{step.__name__}() needs its first argument, {first.name}")
            source, *rest = args or [kwargs.pop(first.name)]
            if not isinstance(source, wanted):
                for kind in CONVERTERS.keys() & (get_args(wanted) or {wanted}):
                    source = CONVERTERS[kind](source)
            if not isinstance(source, wanted):
                names = " or ".join(kind.__name__ for kind in get_args(wanted) or [wanted])
                raise InputError(
                    f"{step.__name__} takes {names}, the result of the step before it, "
                    f"not {type(source).__name__}. Start with mine."
                )
            return step(cast(Input, source), cast(Any, settings)(*rest, **kwargs))

        return _described(run, [first], [cast(Any, settings)], first.POSITIONAL_OR_KEYWORD)

    return decorate


def accepts(*groups: type[Settings]) -> Callable[[Function], Function]:
    """Name the settings that a function's `**options` may hold, and refuse any other."""

    def decorate(function: Function) -> Function:
        *own, _options = inspect.signature(function).parameters.values()
        known = {one.name for one in own}.union(*(group.declared() for group in groups))

        @wraps(function)
        def run(*args: Any, **options: Any) -> Any:
            if unknown := ", ".join(sorted(options.keys() - known)):
                raise SettingError(f"{function.__name__} has no setting {unknown}.")
            return function(*args, **options)

        return _described(run, own, groups, inspect.Parameter.KEYWORD_ONLY)

    return decorate


def _described(
    function: Any, own: list[inspect.Parameter], groups: Iterable[type[Settings]], kind: Any
) -> Any:
    """Add the settings to a function's signature, and to the Parameters of its docstring."""
    declared = {name: entry for group in groups for name, entry in group.declared().items()}
    added = [
        inspect.Parameter(name, kind, default=entry.default, annotation=_annotation(entry))
        for name, entry in declared.items()
    ]
    function.__signature__ = inspect.signature(function).replace(parameters=[*own, *added])
    start, returns, end = inspect.cleandoc(function.__doc__ or "").partition(_RETURNS)
    if returns:
        entries = "".join(_entry(*pair) for pair in declared.items())
        function.__doc__ = start + entries + returns + end
    return function


def _annotation(setting: Setting) -> Any:
    kind = _ACCEPTED.get(setting.kind, setting.kind)
    return kind | None if setting.default is None else kind


def _entry(name: str, setting: Setting) -> str:
    default = "optional" if setting.default in (None, (), "") else f"default {setting.default!r}"
    return f"{name} : {setting.expects()}, {default}\n{textwrap.indent(setting.help, '    ')}\n"
