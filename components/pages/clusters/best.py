"""The part of the Clusters page that points to the clusters with the best rules."""

from typing import NamedTuple

from dash import html

from ....core import Clusters
from ....core.ground.memo import remembered
from ....core.ground.phrases import counted
from ....core.measures.best_by_cluster import BestByCluster, best_by_cluster
from ....core.pipeline import STUDY
from ....service.store import Unfinished
from ...analysis import Analysis
from ...controls import control


class Best(NamedTuple):
    counts: dict[int, int]  # cluster → its number of best rules, where it has any
    kept: list[int]  # the clusters to show; -1 is the unrelated rules
    bar: html.Div


def best_clusters(analysis: Analysis, clusters: Clusters) -> Best:
    view = analysis.view
    everyone = [*range(len(clusters)), *([-1] if clusters.unrelated.any() else [])]
    if not len(clusters.rules):
        return Best({}, everyone, html.Div())
    try:
        measures = view["best_by"] or _representatives(analysis)
    except Unfinished as unfinished:
        text = "Looking for the best rules…" if unfinished.job.is_active else unfinished.job.message
        return Best({}, everyone, html.Div(text, className="stars note"))

    found = _best_by_cluster(clusters, tuple(measures), view["top"])
    best = {group - 1: count for group, count in enumerate(found.best.tolist()) if count}
    marked = sum(group >= 0 for group in best)
    rules, judges = counted(sum(best.values()), "best rule"), counted(len(measures), "measure")
    where = f"{marked} of {counted(len(clusters), clusters.noun)}"
    where += " and among the unrelated" if -1 in best else ""
    text = f"{rules} by {judges}, in {where}."
    text += f" Reading only those saves {found.saved:.0%} of the rules."
    choices = [
        control("best_by", measures),
        control("top", view["top"]),
        control("only_best", view["only_best"]),
    ]
    bar = html.Details(
        [html.Summary(text), html.Div(choices, className="fields")], open=view["only_best"]
    )
    kept = [group for group in everyone if group in best or not view["only_best"]]
    return Best(best, kept, html.Div(bar, className="stars"))


@remembered
def _best_by_cluster(clusters: Clusters, measures: tuple[str, ...], top: int) -> BestByCluster:
    return best_by_cluster(clusters.rules, clusters.groups + 1, measures, top)


def _representatives(analysis: Analysis) -> list[str]:
    return analysis.fetch(STUDY).correlation.at(analysis.view["threshold"]).representatives
