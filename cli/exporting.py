"""Options that name a file to write. A bad name is refused before any slow work."""

from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..core import SettingError
from ..core.data.formulas.catalogue import MEASURES, USUAL, checked
from ..core.export import TABLE_FORMATS
from ..core.export.files import format_of
from ..core.reading.several import files_of
from .options import given

Function = Callable[..., None]


def output_option(
    what: str,
    formats: Collection[str] = TABLE_FORMATS,
    flags: tuple[str, ...] = ("-o", "--output"),
    **more: Any,
) -> Callable[[Function], Function]:
    """Gives the command a `Path | None`, named after the last flag."""
    name, endings = flags[-1].removeprefix("--"), ", ".join(f".{ending}" for ending in formats)
    text = f"Write {what} to a file: {endings}."
    option = click.option(
        *flags, type=click.Path(dir_okay=False, path_type=Path), help=text, **more
    )

    def decorate(command: Function) -> Function:
        @wraps(command)
        def run(**options: Any) -> None:
            if output := options[name]:
                format_of(output, formats)
                _check_place(output, {**options, name: None})
            command(**options)

        return option(run)

    return decorate


def _check_place(output: Path, others: dict[str, Any]) -> None:
    if not output.parent.is_dir():
        raise SettingError(f"There is no folder {output.parent}. Create it, or choose another.")
    sources = (others["file"], *others.get("to", ()))
    inputs = [path for source in sources for _, path in files_of(source)]
    for other in [*inputs, *given(others).values()]:
        if isinstance(other, str | Path) and _is_same_file(Path(other), output):
            raise SettingError(
                f"{output} is also this command's input or other output, which would be lost. "
                "Choose another name."
            )


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # one of them is not there yet
        return one.absolute() == other.absolute()


def _measure_keys(_context: click.Context, _option: Any, asked: tuple[str, ...]) -> list[str]:
    return list(MEASURES if "all" in asked else dict.fromkeys([*USUAL, *map(checked, asked)]))


measure_option = click.option(
    "--measure",
    "measure_keys",
    multiple=True,
    metavar="KEY",
    callback=_measure_keys,
    help="Add a measure to the rules that are shown or written; `all` adds every one.",
)
