"""The `measures` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core.pipeline import CORRELATE
from ..core.summaries.measures import summarise_measures
from ..core.summaries.rules import rule_summary
from .options import command_for
from .output import print_json, print_table
from .steps import run_command


@command_for(CORRELATE)
def measures(file: Path, as_json: bool, **options: Any) -> None:
    """Find which interestingness measures agree on the rules of FILE."""
    (*_, rules, correlation), notices = run_command(CORRELATE, file, options)
    keys, families = correlation.keys, correlation.clusters
    if as_json:
        matrix = zip(keys, correlation.r.tolist(), strict=True)
        return print_json(
            {
                "rule_count": len(rules),
                "correlations": {key: dict(zip(keys, row, strict=True)) for key, row in matrix},
                "clusters": [asdict(family) for family in families],
                "notices": notices,
            }
        )
    summary = summarise_measures(correlation)
    click.echo(f"{rule_summary(rules)} {summary.headline} {summary.advice}")
    rows = (
        [
            family.representative,
            f"{family.weakest.r:z.2f}" if family.weakest else "",
            ", ".join(family.measures),
        ]
        for family in families
    )
    print_table(["Representative", "Weakest r", "Measures"], rows, text_column=2)
