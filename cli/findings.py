"""The `findings` command."""

import math
from pathlib import Path
from typing import Any

import click

from ..core import Findings
from ..core.export import Table, write
from ..core.finding_search.finding import FIELDS
from ..core.pipeline.findings import FINDINGS
from ..core.summaries.findings import (
    FindingSummary,
    finding_lists,
    finding_records,
    finding_sections,
)
from .exporting import output_option
from .options import command_for
from .output import print_json, print_table, printable
from .steps import run_command
from .tables import drivers_json, print_drivers

_ABOUT_SEARCH = ("summary", "examined", "min_count", "checked_against")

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
        write(_table(found), output)
    if as_json:
        search = {key: getattr(found, key) for key in _ABOUT_SEARCH}
        totals = {kind: len(listed) for kind, listed in finding_lists(found).items()}
        lists = drivers_json(found.drivers) | finding_records(found, top)
        return print_json({**lists, "totals": totals, **search, "notices": notices})
    print_drivers(found.every.data, found.drivers)
    click.echo(printable(found.summary))
    for kind in finding_sections(found, top).values():
        rows = ([_words(x), "{} ({})".format(*x.finding.estimate)] for x in kind.entries)
        heading = f"{kind.title}: {len(kind.entries):,} of {kind.total:,}"
        print_table([heading, "× chance (95% interval)"], rows, text_column=0)


def _table(found: Findings) -> Table:
    lists = finding_lists(found).items()
    records = [{"kind": kind, **one.record()} for kind, listed in lists for one in listed]
    keys = "kind", *FIELDS
    columns = {key: [math.nan if one[key] is None else one[key] for one in records] for key in keys}
    return Table.of("Findings", columns)


def _words(one: FindingSummary) -> str:
    product = f"{one.title}." if one.product else ""
    return " ".join(filter(None, [product, one.finding.sentence, one.verdict, one.stake]))
