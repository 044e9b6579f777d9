"""The `ruleatlas` command: parse, call, print."""

import atexit
import gc
import sys
from functools import partial
from io import TextIOWrapper

import click

from ..core import AtlasError
from . import (
    apply,
    backup,
    changes,
    cluster,
    compare,
    findings,
    inspect,
    measures,
    mine,
    objects,
    report,
    segments,
    serve,
    suggest,
)
from .output import printable


@click.group(invoke_without_command=True, context_settings={"max_content_width": 100})
@click.version_option(package_name="ruleatlas")
@click.pass_context
def commands(context: click.Context) -> None:
    """Turn association rules into a few labelled clusters. With no command, start the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(serve.serve)
    elif context.invoked_subcommand != "serve":
        _collect_seldom(context)


def _collect_seldom(context: click.Context) -> None:
    """Searching numba's many objects for garbage, also at exit, is a fifth of a short run."""
    context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


for command in (
    serve.serve,
    backup.backup,
    inspect.inspect,
    mine.mine,
    cluster.cluster,
    compare.compare,
    measures.measures,
    objects.objects,
    findings.findings,
    segments.segments,
    changes.changes,
    suggest.suggest,
    apply.apply,
    report.report,
):
    commands.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack ⇒ or é
    try:
        commands.main(arguments, prog_name="ruleatlas", standalone_mode=False)
    except click.Abort:
        sys.exit(130)
    except (AtlasError, click.ClickException, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"Error: {printable(message)}", err=True)
        sys.exit(2)
