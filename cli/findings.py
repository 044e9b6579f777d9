"""The `findings` command."""

from pathlib import Path
from typing import Any

import click

from ..core.export import Table, write
from ..core.finding_search.finding import FIELDS
from ..core.pipeline.findings import FINDINGS
from .exporting import output_option
from .options import command_for
from .output import print_json, print_table, printable
from .steps import run_command

_KINDS = {
    "findings": "Findings",
    "substitutes": "Possible substitutes",
    "dependencies": "Near-certain dependencies",
}

top_option = click.option(
    "--top", type=click.IntRange(1), default=10, help="How many to list of each kind. Default: 10."
)


@command_for(FINDINGS)
@top_option
@output_option("all the findings")
def findings(file: Path, as_json: bool, top: int, output: Path | None, **options: Any) -> None:
    """Say which few rules of FILE hold beyond chance."""
    (*_, found), notices = run_command(FINDINGS, file, options)
    lists = dict(zip(_KINDS, (found.together, found.substitutes, found.dependencies), strict=True))
    if output:
        every = [{"kind": kind, **one} for kind in lists for one in lists[kind].records()]
        columns = {key: [one[key] for one in every] for key in ("kind", *FIELDS)}
        write(Table.of("Findings", columns), output)
    if as_json:
        search = {key: getattr(found, key) for key in ("summary", "examined", "min_count")}
        totals = {kind: len(listed) for kind, listed in lists.items()}
        records = {kind: listed[:top].records() for kind, listed in lists.items()}
        return print_json({**records, "totals": totals, **search, "notices": notices})
    click.echo(printable(found.summary))
    for kind, listed in lists.items():
        rows = ([one.sentence, "{} ({})".format(*one.estimate)] for one in listed[:top])
        heading = f"{_KINDS[kind]}: {min(top, len(listed)):,} of {len(listed):,}"
        print_table([heading, "× chance (95% interval)"], rows, text_column=0)
