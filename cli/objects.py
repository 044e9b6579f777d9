"""The `objects` command."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core import ObjectRules, mine_objects
from ..core.export import Table, write
from ..core.finding_search.finding import percent
from ..core.ground.phrases import counted
from ..core.objects.feature_settings import to_toml
from ..core.objects.leading_rules import leading_rules
from ..core.objects.mining import Population
from ..core.pipeline.objects import POPULATION
from ..core.summaries.objects import rule_rows
from .exporting import output_option
from .options import command_for, given
from .output import print_json, print_notices, print_table, progress_bar
from .steps import ROWS_SHOWN

_VALUES_SHOWN = 8


@command_for(POPULATION)
@output_option("the rules of every population")
@output_option("the feature settings in effect", ["toml"], ("--save",))
def objects(
    file: Path, as_json: bool, output: Path | None, save: Path | None, **options: Any
) -> None:
    """Find value clusters, object clusters and their rules in FILE."""
    with progress_bar():
        result = mine_objects(file, **given(options))
    print_notices(result.notices)
    if output:
        columns = {str(name): column.tolist() for name, column in result.to_frame().items()}
        write(Table.of("Rules", columns), output)
    if save:
        save.write_text(to_toml(result.found.described.settings), "utf-8")
    if as_json:
        return _print_json(result)
    _print_features(result)
    _print_clusters(result)
    _print_rules(result)


def _print_features(result: ObjectRules) -> None:
    def cell(counts: dict[str, int]) -> str:
        shown = [f"{name} ({count:,})" for name, count in list(counts.items())[:_VALUES_SHOWN]]
        rest = len(counts) - len(shown)
        return "; ".join([*shown, f"{rest:,} more"] if rest else shown)

    size, features = len(result.found.described), result.features
    click.echo(f"{counted(size, 'object')} with {counted(len(features), 'feature')}.")
    rows = ([name, cell(counts)] for name, counts in features.items())
    print_table(["Feature", "Value clusters (objects)"], rows, text_column=1)


def _print_clusters(result: ObjectRules) -> None:
    size, pairs = len(result.found.described), result.found.pairs
    click.echo(
        f"{counted(len(result.clusters), 'object cluster')}, and {counted(len(pairs), 'pair')} "
        "that share enough members for rules between them."
    )
    rows = (
        [str(one.number), f"{one.size:,}", percent(one.size / size), str(one)]
        for one in result.clusters
    )
    print_table(["Cluster", "Objects", "Share", "Star"], rows, text_column=3)


def _print_rules(result: ObjectRules) -> None:
    first = result.populations[0]
    rules, whole = first.rules, first.rules.whole_table
    click.echo(f"{counted(len(rules), 'rule')} of {rules.population}.")
    best = leading_rules(rules, result.found, first.clusters)[:ROWS_SHOWN]
    rows = [
        [str(row.rule), row.figures[0].holds_for, *(percent(one.confidence) for one in row.figures)]
        for row in rule_rows(rules, best, result.found, first.clusters)
    ]
    headings = ["Leading rules", "Holds for", "Confidence", *(["In the table"] if whole else [])]
    print_table(headings, rows, text_column=0)
    if len(rules) and not rows:
        click.echo("None of them stands clearly above chance.")
    if others := len(result) - len(rules):
        click.echo(
            f"The clusters and pairs have {counted(others, 'more rule')}. --population shows "
            "those of one; -o or --json gives them all."
        )


def _print_json(result: ObjectRules) -> None:
    fields = {
        "objects": len(result.found.described),
        "features": {
            feature: [{"name": name, "count": count} for name, count in counts.items()]
            for feature, counts in result.features.items()
        },
        "clusters": list(map(asdict, result.clusters)),
        "pairs": result.found.pairs,
        "notices": result.notices,
    }
    rules = (text for population in result for text in _rules_json(population))
    print_json(fields, rules=f"[{', '.join(rules)}]")


def _rules_json(population: Population) -> Iterator[str]:
    rules, whole = population.rules, population.rules.whole_table or population.rules
    source = f'"kind": "{population.kind}", "clusters": {list(population.clusters)}'
    counts = (
        [
            f'"n": {of.n}, "n_a": {n_a}, "n_b": {n_b}, "n_ab": {n_ab}'
            for n_a, n_b, n_ab in zip(
                of.n_a.tolist(), of.n_b.tolist(), of.n_ab.tolist(), strict=True
            )
        ]
        for of in (rules, whole)
    )
    for left, right, local, overall in zip(*rules.sides(json.dumps), *counts, strict=True):
        yield (
            f'{{{source}, "antecedent": {left}, "consequent": {right}, {local}, '
            f'"table": {{{overall}}}}}'
        )
