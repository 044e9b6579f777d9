"""The `mine` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core import Rules
from ..core.data.formulas.catalogue import MEASURES
from ..core.export import RULE_FORMATS, write_rules
from ..core.pipeline import SELECT
from ..core.selection.ordering import ordered
from ..core.summaries.rules import rule_summary
from .exporting import measure_option, output_option
from .options import command_for
from .output import print_json, print_table
from .steps import ROWS_SHOWN, run_command


@command_for(SELECT)
@output_option("the rules", RULE_FORMATS)
@measure_option
def mine(
    file: Path, as_json: bool, output: Path | None, measure_keys: list[str], **options: Any
) -> None:
    """Find the association rules of FILE."""
    (*_, rules), notices = run_command(SELECT, file, options)
    if output:
        write_rules(rules, output, measure_keys)
    if as_json:
        fields = {"transactions": rules.n, **asdict(rules.thresholds), "notices": notices}
        return print_json(fields, rules=_rules_json(rules))
    click.echo(rule_summary(rules))
    best = ordered(rules, "-lift")[:ROWS_SHOWN]
    columns = [
        [format(x, MEASURES[key].format) for x in rules.measure(key, best)] for key in measure_keys
    ]
    rows = zip([str(rules[index]) for index in best], *columns, strict=True)
    print_table(["Rule", *(MEASURES[key].label for key in measure_keys)], rows, text_column=0)
    if len(best) < len(rules) and not output:
        click.echo(f"These {len(best)} have the highest lift. -o or --json gives them all.")


def _rules_json(rules: Rules) -> str:
    """Written as text, since a dictionary per rule costs more than mining it."""
    counts = (rules.n_a.tolist(), rules.n_b.tolist(), rules.n_ab.tolist())
    n = rules.n
    objects = (
        f'{{"antecedent": {a}, "consequent": {b}, '
        f'"n": {n}, "n_a": {n_a}, "n_b": {n_b}, "n_ab": {n_ab}}}'
        for a, b, n_a, n_b, n_ab in zip(*rules.sides(json.dumps), *counts, strict=True)
    )
    return f"[{', '.join(objects)}]"
