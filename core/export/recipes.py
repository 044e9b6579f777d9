"""Settings as a command or as Python that gives the same result."""

import re
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..pipeline import READ, REGROUP, RULES, SCREEN, SELECT, Options, Step
from ..reading import read
from ..screening import screen

_PUBLIC, _LINE_WIDTH = "ruleatlas.core", 88
_VARIABLES = {
    "read": "data",
    "regroup": "data",
    "screen": "data",
    "cluster": "clusters",
    "label": "labels",
}


def flag(name: str) -> str:
    return "-" * min(len(name), 2) + name.replace("_", "-")


def spelled(options: Options) -> str:
    """Settings as they are typed in a shell."""
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            for part in value if isinstance(value, tuple | list) else [value]:
                words += [flag(name), str(part)]
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """Windows' shells know only double quotes, so those are used wherever every shell agrees."""
    if re.fullmatch(r"[\w./:=+-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`\\!\n“”„]', word) else f'"{word}"'


def settings_of(last: Step, options: Options) -> dict[str, Any]:
    """The options that the steps up to `last` use, in the order of the steps."""
    names = (name for step in last.chain(options) for name in step.settings.declared())
    return {name: options[name] for name in names if options.get(name) not in (None, ())}


def as_command(
    command: str, last: Step, files: Sequence[str], options: Options, as_themes: bool
) -> str:
    paths = (f"./{file}" if file.startswith("-") else file for file in files)
    words = ["ruleatlas", command, *map(_quoted, paths)]
    if SELECT in last.lineage:
        words.append("--themes" if as_themes else "--all-rules")
    return " ".join([*words, spelled(settings_of(last, options))]).rstrip()


def as_python(last: Step, files: Sequence[str], options: Options) -> str:
    """A call per step. `options` must already have the themes' defaults, where those apply."""
    given, source = settings_of(last, options), repr(list(files) if files[1:] else files[0])
    imports = defaultdict(list)
    lines: list[str] = []
    for step in last.chain(options):
        names = filter(given.__contains__, step.settings.declared())
        arguments = [f"{name}={given[name]!r}" for name in names]
        if step is SCREEN:  # the step's switch is the function's `narrow`
            arguments = [
                one.replace("screen=", "narrow=") for one in arguments if given.get("screen")
            ]
        if step in (REGROUP, SCREEN, SELECT) and not arguments:
            continue
        called = {READ: read, SCREEN: screen}.get(step, step.function)
        function = called.__name__
        if function == called.__qualname__:
            is_public = getattr(sys.modules[_PUBLIC], function, None) is called
            imports[_PUBLIC if is_public else called.__module__].append(function)
            arguments.insert(0, source)
        else:
            function = f"{source}.{function}"
        is_rules = step in (RULES.taken(options), SELECT)
        source = "rules" if is_rules else _VARIABLES.get(step.name, "result")
        lines += _call(f"{source} = {function}", arguments)
    top = (
        f"from {module} import {', '.join(sorted(imports[module]))}" for module in sorted(imports)
    )
    return "\n".join([*top, "", *lines])


def _call(start: str, arguments: list[str]) -> Iterator[str]:
    if len(line := f"{start}({', '.join(arguments)})") <= _LINE_WIDTH:
        yield line
    else:
        yield from (f"{start}(", *(f"    {argument}," for argument in arguments), ")")
