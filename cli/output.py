"""Tables and JSON on standard output; progress and notices on standard error."""

import json
import math
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ..core.ground.progress import listening

_QUIET_SECONDS = 0.5  # quicker work needs no progress bar


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(" " if unicodedata.category(char) == "Cc" else char for char in text)


def print_notices(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(f"Note: {printable(notice)}", err=True)


def print_json(fields: Mapping[str, Any], **encoded: str) -> None:
    """Print strict JSON, with null for nan. `encoded` holds values that are JSON text already."""
    parts = {key: json.dumps(_strict(value)) for key, value in fields.items()} | encoded
    click.echo("{" + ", ".join(f'"{key}": {value}' for key, value in parts.items()) + "}")


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_strict, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_column: int) -> None:
    """Every column but `text_column` holds numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(
            heading, justify="left" if index == text_column else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    if table.rows:
        Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show what the core reports: as a bar on a terminal, and otherwise a line per stage."""
    quiet_until = time.monotonic() + _QUIET_SECONDS
    if not sys.stderr.isatty():
        announced = set()

        def announce(stage: str, _share_done: float) -> None:
            if time.monotonic() > quiet_until and stage not in announced:
                announced.add(stage)
                click.echo(f"{stage}…", err=True)

        with listening(announce):
            yield
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        with listening(lambda stage, share: bar.update(task, description=stage, completed=share)):
            yield
