"""The `mine` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core import Rules, SettingError
from ..core.export import csv_blocks
from ..core.measures.catalogue import MEASURES, USUAL, checked
from ..core.pipeline import SELECT
from ..core.selection.ordering import ordered
from .options import command_for
from .output import print_json, print_table
from .steps import ROWS_SHOWN, rule_summary, run_steps


@command_for(SELECT)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write the rules as CSV.")
@click.option(
    "--measure",
    multiple=True,
    metavar="KEY",
    help="Add a measure to the table and the CSV; `all` adds every one.",
)
def mine(
    file: Path, as_json: bool, output: Path | None, measure: tuple[str, ...], **options: Any
) -> None:
    """Find the association rules of FILE."""
    keys = list(MEASURES if "all" in measure else dict.fromkeys([*USUAL, *map(checked, measure)]))
    if output and output.suffix.lower() != ".csv":
        raise SettingError(f"-o writes CSV, so {output.name} must end in .csv.")
    if output and output.exists() and output.samefile(file):
        raise SettingError("-o names the input file, which would be lost. Choose another name.")
    (*_, rules), notices = run_steps(SELECT, file, options)
    if output:
        with output.open("w", encoding="utf-8", newline="") as written:
            written.writelines(csv_blocks(rules, keys))
    if as_json:
        fields = {"transactions": rules.n, **asdict(rules.thresholds), "notices": notices}
        return print_json(fields, rules=_rules_json(rules))
    click.echo(rule_summary(rules))
    best = ordered(rules, "-lift")[:ROWS_SHOWN]
    columns = [[format(x, MEASURES[key].format) for x in rules.measure(key, best)] for key in keys]
    rows = zip([str(rules[index]) for index in best], *columns, strict=True)
    print_table(["Rule", *(MEASURES[key].label for key in keys)], rows, text_column=0)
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
