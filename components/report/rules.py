"""The rules that the measures chose, for the report's appendix."""

import numpy as np
from dash import html

from ...core import Clusters
from ...core.data.formulas.catalogue import MEASURES
from ...core.data.itemsets import JOINER
from ...core.data.wording import items_words
from ...core.ground.phrases import counted
from ...core.pipeline import STUDY
from ..rule_table import formatted
from ..widgets import badge, table
from .contents import Report
from .markup import section

_MOST_BEST, _MOST_PER_CLUSTER = 10, 2
_COLUMNS = ("count", "confidence", "lift")


def best_section(report: Report) -> html.Section | None:
    """One measure speaks for each family, so that no family outvotes the others."""
    clusters, study = report.clusters, report.run.fetch(STUDY)
    rules = clusters.rules
    if not len(rules):
        return None
    judges = study.correlation.at(report.settings.threshold).representatives
    best = _spread(study.best(judges).union, clusters)[:_MOST_BEST]
    figures = [formatted(rules, key, best) for key in _COLUMNS]
    rows = [
        [
            badge(clusters.groups[row]) if clusters.groups[row] >= 0 else "",
            *(JOINER.join(items_words(rules.data, side)) for side in rules[row][:2]),
            *numbers,
        ]
        for row, *numbers in zip(best.tolist(), *figures, strict=True)
    ]
    nouns = f"{report.noun}s"
    titles = [report.group.capitalize(), "With", "Also", nouns.capitalize()]
    key = (
        f"{nouns.capitalize()} counts those with both sides. Confidence is their share of the "
        f"{nouns} with the left side. Lift is how many times more common the right side is there "
        f"than in all {nouns}."
    )
    if not report.data.is_tabular:
        key += (
            " Large baskets hold more of everything, so lift is usually higher than a finding's "
            "ratio, which compares baskets of one size."
        )
    return section(
        "best",
        "The best rules",
        f"Of the {counted(len(rules), 'rule')}, these were most often ranked near the top by "
        f"{counted(len(judges), 'measure')} of what makes a rule interesting. "
        f"No {report.group} has more than {_MOST_PER_CLUSTER} in this list.{report.leeway}",
        table([*titles, *(MEASURES[key].label for key in _COLUMNS[1:])], rows, "numbers"),
        html.P(key, className="note"),
    )


def _spread(rows: np.ndarray, clusters: Clusters) -> np.ndarray:
    """Otherwise the variants of one product would fill the list."""
    groups = clusters.groups[rows]
    earlier = np.tril(groups[:, None] == groups, -1).sum(axis=1)
    return rows[earlier < _MOST_PER_CLUSTER]
