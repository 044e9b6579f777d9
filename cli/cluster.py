"""The `cluster` command."""

from pathlib import Path
from typing import Any

import click

from ..core import Clusters, Labels
from ..core.clustering.comparison import FIGURES
from ..core.clustering.worth import RANKINGS, Worth, ranked, worth
from ..core.export import RULE_FORMATS, write_bundles, write_rules
from ..core.pipeline import LABEL
from ..core.summaries.clusters import described
from ..core.taxonomy.topics import topics
from .exporting import measure_option, output_option
from .options import command_for
from .output import print_json, print_notices, print_table, printable
from .steps import rule_summary, run_command


@command_for(LABEL, offers_themes=True)
@click.option(
    "--rank-by",
    type=click.Choice(list(RANKINGS)),
    default="transactions",
    help="The order of the clusters: by the transactions they cover, their value, or size.",
)
@output_option("the rules with their cluster and label", RULE_FORMATS)
@output_option("a row per cluster, with its items,", flags=("--bundles",))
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
    """Cluster the rules of FILE and label the clusters."""
    (*_, rules, clusters, labels), notices = run_command(LABEL, file, options)
    values = worth(clusters) if rules.data.amounts else None
    order = ranked(clusters, rank_by, values)
    if output:
        write_rules(clusters, output, measure_keys, labels)
    if bundles:
        write_bundles(clusters, bundles, labels)
    cautions = [*clusters.cautions(), *(values.notices if values else ())]
    print_notices(cautions)
    if as_json:
        facts = described(clusters, labels, values)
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
                "clusters": [{"number": one + 1, **facts[one]} for one in order],
                "levels": [
                    level._asdict() | {"labels": [level.labels[one] for one in order]}
                    for level in topics(clusters, labels).levels
                ],
                "notices": notices + cautions,
            }
        )
    click.echo(rule_summary(rules))
    if order:
        _print_clusters(clusters, labels, values, order)
        _print_quality(clusters, labels)


def _print_clusters(
    clusters: Clusters, labels: Labels, values: Worth | None, order: list[int]
) -> None:
    rules, topic = clusters.rules, topics(clusters, labels)
    columns = {
        "Cluster": [str(one + 1) for one in order],
        "Rules": [f"{clusters.sizes[one]:,}" for one in order],
    }
    if rules.has_transactions:
        columns["Transactions"] = [f"{clusters.coverage[one] / rules.n:.1%}" for one in order]
    if values:
        columns["Value"] = list(map(values.spelled, order))
    columns["Topic: label" if any(topic) else "Label"] = [
        f"{topic[one]}: " * bool(topic[one]) + ", ".join(labels[one].leading) for one in order
    ]
    print_table(list(columns), zip(*columns.values(), strict=True), text_column=len(columns) - 1)


def _print_quality(clusters: Clusters, labels: Labels) -> None:
    click.echo(
        f"{clusters.algorithm} on {clusters.similarity}: silhouette {clusters.silhouette:.2f}\n"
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
