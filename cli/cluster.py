"""The `cluster` command."""

from pathlib import Path
from typing import Any

import click

from ..core import Clusters, Labels
from ..core.clustering.comparison import FIGURES
from ..core.clustering.worth import RANKINGS
from ..core.data.wording import noun_for
from ..core.export import RULE_FORMATS, write_bundles, write_rules
from ..core.finding_search.finding import lines_noun, percent
from ..core.ground.phrases import counted
from ..core.pipeline import LABEL
from ..core.summaries.clusters import ClusteringSummary, ClusterSummary, summarise
from ..core.summaries.rules import rule_summary
from ..core.summaries.themes import money, outside_text
from ..core.tables.profiles import Profiles
from ..core.taxonomy.topics import topics
from ..core.theme_search.themes import ItemThemes
from .exporting import measure_option, output_option
from .options import command_for
from .output import print_json, print_notices, print_table, printable
from .steps import run_command
from .tables import print_profiles


@command_for(LABEL, offers_themes=True)
@click.option(
    "--rank-by",
    type=click.Choice(list(RANKINGS)),
    default="transactions",
    help="The order of the clusters: by the transactions they cover, their value, or size.",
)
@output_option("the rules with their cluster and label", RULE_FORMATS)
@output_option("a row per theme or cluster, with its items,", flags=("--bundles",))
@measure_option
def cluster(
    file: Path,
    as_json: bool,
    rank_by: str,
    output: Path | None,
    bundles: Path | None,
    measure_keys: list[str],
    **options: Any,
) -> None:
    """Find the themes of FILE, or cluster and label its rules."""
    (*_, rules, clusters, labels), notices = run_command(LABEL, file, options)
    summary = summarise(clusters, labels)
    ranked = summary.ranked(rank_by)
    if output:
        write_rules(clusters, output, measure_keys, labels)
    if bundles:
        write_bundles(clusters, bundles, labels)
    doubts = (*summary.warnings, *(summary.worth.notices if summary.worth else ()))
    cautions = [text for text in doubts if text not in notices]
    print_notices(cautions)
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
                "clusters": [{"number": one.number, **one.fields()} for one in ranked],
                "unrelated": summary.unrelated,
                "levels": [
                    level._asdict() | {"labels": [level.labels[one.index] for one in ranked]}
                    for level in topics(clusters, labels).levels
                ],
                "notices": notices + cautions,
            }
        )
    click.echo(rule_summary(rules))
    if isinstance(clusters, Profiles):
        print_profiles(clusters)
    elif isinstance(clusters, ItemThemes) and ranked:
        _print_themes(clusters, ranked)
    elif ranked:
        _print_clusters(summary, ranked, noun_for(rules.data))
    if ranked and clusters.follows_paper:
        _print_quality(clusters, labels)


def _print_themes(themes: ItemThemes, ranked: list[ClusterSummary]) -> None:
    data = themes.rules.data
    nouns = f"{noun_for(data)}s".capitalize()
    columns = {"Theme": [str(one.number) for one in ranked]}
    if themes.own_values is not None:
        columns["Own value"] = [money(one.details["own_value"]) for one in ranked]
    columns[lines_noun(data).capitalize()] = [percent(one.details["line_share"]) for one in ranked]
    columns[nouns] = [f"{one.transactions:,}" for one in ranked]
    columns["Rules"] = [f"{one.size:,}" for one in ranked]
    columns["Title: label"] = [f"{one.title}: {', '.join(one.label.leading)}" for one in ranked]
    print_table(list(columns), zip(*columns.values(), strict=True), text_column=len(columns) - 1)
    click.echo(f"{nouns} are those with two or more of a theme's items. {outside_text(themes)}")


def _print_clusters(summary: ClusteringSummary, ranked: list[ClusterSummary], noun: str) -> None:
    columns = {
        summary.noun.capitalize(): [str(one.number) for one in ranked],
        "Rules": [f"{one.size:,}" for one in ranked],
    }
    if "transactions" in summary.rankings:
        columns[f"{noun}s".capitalize()] = [f"{one.share:.1%}" for one in ranked]
    if summary.worth:
        columns["Value"] = [summary.worth.spelled(one.value or 0) for one in ranked]
    labels = [", ".join(one.label.leading) for one in ranked]
    columns["Label"] = [
        f"{one.category}: {label}" if one.category else label
        for one, label in zip(ranked, labels, strict=True)
    ]
    print_table(list(columns), zip(*columns.values(), strict=True), text_column=len(columns) - 1)
    if summary.unrelated:
        click.echo(f"In no {summary.noun}: {counted(summary.unrelated, 'rule')}.")


def _print_quality(clusters: Clusters, labels: Labels) -> None:
    separation = f": silhouette {clusters.silhouette:.2f}" if len(clusters) > 1 else ""
    click.echo(
        f"{clusters.algorithm} on {clusters.similarity}{separation}\n"
        f"{labels.method} labels: precision {labels.precision:.2f}, "
        f"repetition frequency {labels.repetition_frequency:.2f}, "
        f"identification {labels.identification:.2f} "
        f"({labels.weighted_identification:.2f} by rules)"
    )
    for level in topics(clusters, labels).levels:
        click.echo(
            f"by {printable(level.name)}: precision {level.precision:.2f}, "
            f"repetition frequency {level.repetition_frequency:.2f}"
        )
