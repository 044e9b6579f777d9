"""The `findings` command."""

import sys
from pathlib import Path
from typing import Any

import click

from ..core.export import Table, write
from ..core.finding_search.finding import FIELDS
from ..core.pipeline.findings import FINDINGS
from ..core.summaries.findings import finding_sections
from .exporting import output_option
from .options import command_for
from .output import print_json, print_table, printable
from .steps import run_command

top_option = click.option(
    "--top", type=click.IntRange(1), default=10, help="How many to list of each kind. Default: 10."
)


@command_for(FINDINGS)
@top_option
@output_option("all the findings")
def findings(file: Path, as_json: bool, top: int, output: Path | None, **options: Any) -> None:
    """Say which few rules of FILE hold beyond chance."""
    (*_, found), notices = run_command(FINDINGS, file, options)
    if output:
        every = finding_sections(found, sys.maxsize).values()
        records = [{"kind": x.key, **one.finding.record()} for x in every for one in x.entries]
        columns = {key: [one[key] for one in records] for key in ("kind", *FIELDS)}
        write(Table.of("Findings", columns), output)
    kinds = finding_sections(found, top).values()
    if as_json:
        search = {key: getattr(found, key) for key in ("summary", "examined", "min_count")}
        lists = {kind.key: [one.finding.record() for one in kind.entries] for kind in kinds}
        totals = {kind.key: kind.total for kind in kinds}
        return print_json({**lists, "totals": totals, **search, "notices": notices})
    click.echo(printable(found.summary))
    for kind in kinds:
        rows = ([x.finding.sentence, "{} ({})".format(*x.finding.estimate)] for x in kind.entries)
        heading = f"{kind.title}: {len(kind.entries):,} of {kind.total:,}"
        print_table([heading, "× chance (95% interval)"], rows, text_column=0)
