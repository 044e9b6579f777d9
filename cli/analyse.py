"""The commands that analyse a file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import click

from ..core import Rules, SettingError
from ..core.clustering.comparison import FACTORS, FIGURES
from ..core.export import csv_blocks
from ..core.measures.catalogue import MEASURES, USUAL
from ..core.phrases import counted
from ..core.pipeline import COMPARE, CORRELATE, LABEL, MINE, READ, SELECT, Step, with_theme_defaults
from ..core.selection.ordering import ordered
from .options import command_for, given, spelled
from .output import print_json, print_notices, print_table, printable, progress_bar

_ROWS_SHOWN = 25
_THEMES_NOTICE = (
    "These are themes: they draw on the rules that beat chance. "
    "Give --all-rules or --min-support to use every rule."
)


class Run(NamedTuple):
    results: list[Any]  # of each step in the chain
    notices: list[str]


def _run(last: Step, file: Path, options: dict[str, Any], themes_by_default: bool = False) -> Run:
    options = given(options)
    mines_by_hand = not options.keys().isdisjoint(MINE.settings.declared())
    as_themes = options.pop("themes", themes_by_default and not mines_by_hand)
    for step in last.chain:
        step.arguments(options)  # refuse a bad setting before any slow work
    with progress_bar():
        results = [READ.run(file, options)]
        if as_themes:
            options = with_theme_defaults(options, results[0])
        for step in last.chain[1:]:
            results.append(step.run(results[-1], options))
    notices = list(dict.fromkeys(notice for result in results for notice in result.notices))
    for other in results[0].account.alternatives:
        notices.append(f"Also plausible: {other.description} ({spelled(other.settings)}).")
    notices += [_THEMES_NOTICE] if as_themes else []
    print_notices(notices)
    return Run(results, notices)


def _funnel(rules: Rules) -> str:
    stages = " → ".join(f"{stage.count:,} {stage.name}" for stage in rules.funnel)
    return f"{counted(len(rules), 'rule')} from {counted(rules.n, 'transaction')}" + (
        f" ({stages})." if len(rules.funnel) > 1 else "."
    )


@command_for(READ)
def inspect(file: Path, as_json: bool, **options: Any) -> None:
    """Say how FILE is read, and count its items."""
    (data,), notices = _run(READ, file, options)
    account = data.account
    counts = dict(zip(data.items, data.item_counts.tolist(), strict=True))
    if as_json:
        fields = {"layout": data.layout, "transactions": len(data), "items": counts}
        return print_json({**fields, **asdict(account), "notices": notices})
    lines = [f"{account.summary}; {len(counts):,} items"]
    lines += [f"  {role}: {names}" for role, names in account.columns_by_role(_ROWS_SHOWN).items()]
    lines += ["First rows:", *(f"  {' | '.join(row[:8])}" for row in account.first_rows[:3])]
    firsts = (data.transaction(index)[:8] for index in range(min(len(data), 3)))
    lines += ["First transactions:", *(f"  {', '.join(items)}" for items in firsts)]
    click.echo("\n".join(map(printable, lines)))
    commonest = data.commonest(_ROWS_SHOWN)
    rows = ([item, f"{counts[item]:,}", f"{counts[item] / len(data):.1%}"] for item in commonest)
    print_table(["Commonest items", "Transactions", "Share"], rows, text_column=0)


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
    keys = list(MEASURES if "all" in measure else dict.fromkeys([*USUAL, *measure]))
    if unknown := set(keys) - set(MEASURES):
        raise SettingError(f"There is no measure {min(unknown)}. There are: {', '.join(MEASURES)}.")
    if output and output.suffix.lower() != ".csv":
        raise SettingError(f"-o writes CSV, so {output.name} must end in .csv.")
    if output and output.exists() and output.samefile(file):
        raise SettingError("-o names the input file, which would be lost. Choose another name.")
    (*_, rules), notices = _run(SELECT, file, options)
    if output:
        with output.open("w", encoding="utf-8", newline="") as written:
            written.writelines(csv_blocks(rules, keys))
    if as_json:
        fields = {"transactions": rules.n, **asdict(rules.thresholds), "notices": notices}
        return print_json(fields, rules=_rules_json(rules))
    click.echo(_funnel(rules))
    best = ordered(rules, "-lift")[:_ROWS_SHOWN]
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


@command_for(LABEL)
def cluster(file: Path, as_json: bool, **options: Any) -> None:
    """Cluster the rules of FILE and label the clusters."""
    (*_, rules, clusters, labels), notices = _run(LABEL, file, options, themes_by_default=True)
    cautions = list(clusters.cautions())
    print_notices(cautions)
    described = list(zip(labels, clusters.sizes.tolist(), clusters.coverage.tolist(), strict=True))
    if as_json:
        return print_json(
            {
                "rule_count": len(rules),
                "funnel": {stage.name: stage.count for stage in rules.funnel},
                "algorithm": clusters.algorithm,
                "similarity": clusters.similarity,
                "labels": labels.method,
                "exact": clusters.exact,
                "cost": clusters.cost,
                "silhouette": clusters.silhouette,
                **{name: getattr(labels, name) for name in (*FIGURES, "weighted_identification")},
                "clusters": [
                    {"label": label.items, "size": size, "transactions": covered}
                    for label, size, covered in described
                ],
                "notices": notices + cautions,
            }
        )
    click.echo(_funnel(rules))
    rows = (
        [str(number), f"{size:,}", f"{covered / rules.n:.1%}", ", ".join(label.leading)]
        for number, (label, size, covered) in enumerate(described, 1)
    )
    print_table(["Cluster", "Rules", "Transactions", "Label"], rows, text_column=3)
    if described:
        click.echo(
            f"{clusters.algorithm} on {clusters.similarity}: silhouette {clusters.silhouette:.2f}\n"
            f"{labels.method} labels: precision {labels.precision:.2f}, "
            f"repetition frequency {labels.repetition_frequency:.2f}, "
            f"identification {labels.identification:.2f} "
            f"({labels.weighted_identification:.2f} by rules)"
        )


@command_for(COMPARE)
def compare(file: Path, as_json: bool, **options: Any) -> None:
    """Score every algorithm, similarity, k and labelling method on FILE."""
    (*_, rules, comparison), notices = _run(COMPARE, file, options, themes_by_default=True)
    if as_json:
        rows = [asdict(row) for row in comparison.rows]
        return print_json({"rule_count": len(rules), "rows": rows, "notices": notices})
    click.echo(f"{_funnel(rules)} Means over {len(comparison.rows)} configurations:")
    for factor in FACTORS:
        headings = [name.replace("_", " ").capitalize() for name in (factor, *FIGURES)]
        means = comparison.means(factor).items()
        cells = ([value, *(f"{mean:.3f}" for mean in figures.values())] for value, figures in means)
        print_table(headings, cells, text_column=0)


@command_for(CORRELATE)
def measures(file: Path, as_json: bool, **options: Any) -> None:
    """Find which interestingness measures agree on the rules of FILE."""
    (*_, rules, correlation), notices = _run(CORRELATE, file, options)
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
    click.echo(f"{_funnel(rules)} The {len(keys)} measures fall into {len(families)} families:")
    rows = (
        [
            family.representative,
            f"{family.weakest.r:.2f}" if family.weakest else "",
            ", ".join(family.measures),
        ]
        for family in families
    )
    print_table(["Representative", "Weakest r", "Measures"], rows, text_column=2)
