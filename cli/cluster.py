"""The `cluster` command."""

from pathlib import Path
from typing import Any

import click

from ..core.clustering.comparison import FIGURES
from ..core.pipeline import LABEL
from .options import command_for
from .output import print_json, print_notices, print_table
from .steps import rule_summary, run_steps


@command_for(LABEL)
def cluster(file: Path, as_json: bool, **options: Any) -> None:
    """Cluster the rules of FILE and label the clusters."""
    (*_, rules, clusters, labels), notices = run_steps(LABEL, file, options, themes_by_default=True)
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
    click.echo(rule_summary(rules))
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
