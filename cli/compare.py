"""The `compare` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core.clustering.comparison import FACTORS, FIGURES
from ..core.pipeline import COMPARE
from ..core.summaries.comparison import advice
from ..core.summaries.rules import rule_summary
from .options import command_for
from .output import print_json, print_table
from .steps import run_command


@command_for(COMPARE, offers_themes=True)
def compare(file: Path, as_json: bool, **options: Any) -> None:
    """Score every algorithm, similarity, k and labelling method on FILE."""
    (*_, rules, comparison), notices = run_command(COMPARE, file, options)
    if as_json:
        rows = [asdict(row) for row in comparison.rows]
        choice = comparison.choice and asdict(comparison.choice)
        return print_json(
            {"rule_count": len(rules), "rows": rows, "choice": choice, "notices": notices}
        )
    click.echo(f"{rule_summary(rules)} Means over {len(comparison.rows)} configurations:")
    for factor in FACTORS:
        headings = [name.replace("_", " ").capitalize() for name in (factor, *FIGURES)]
        means = comparison.means(factor).items()
        cells = ([value, *(f"{mean:.3f}" for mean in figures.values())] for value, figures in means)
        print_table(headings, cells, text_column=0)
    click.echo(advice(comparison))
