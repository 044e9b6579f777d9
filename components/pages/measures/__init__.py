"""The Measures page: which measures agree on these rules, and which to rank by."""

from contextlib import suppress
from typing import Any

from dash import html

from ....core import AtlasError, Clusters, Labels, Rules, SettingError
from ....core.data.formulas.catalogue import MEASURES
from ....core.figures.measure_graph import family_colours, heat_map, measure_graph, r_text
from ....core.figures.measure_values import pair_scatter
from ....core.ground.phrases import counted
from ....core.measures.correlation import Correlation, MeasureCluster, Pair
from ....core.measures.graph_layout import graph_positions
from ....core.measures.study import Study
from ....core.pipeline import CLUSTER, LABEL, SELECT, STUDY, STUDY_CLUSTER, STUDY_MINED
from ....core.summaries.measures import summarise_measures
from ....service.store import Unfinished
from ...analysis import Analysis
from ...controls import control
from ...figures import graph
from ...scope import group_noun, no_rules, scope_bar, warnings
from ...status import or_status
from ...view import View
from ...widgets import button_link, heading, notices, panel
from .family import family_detail

_MOST_PAIRS = 40


def draw(analysis: Analysis) -> list[Any]:
    view, results = analysis.view, or_status(analysis, _results)
    toolbar = [
        control("over", view["over"], choices=_scopes(analysis)),
        control("method", view["method"]),
        control("threshold", view["threshold"], slider=(min(view["threshold"], 0.5), 1, 0.005)),
        control("top", view["top"]),
    ]
    return [
        html.Div([heading("Measures"), scope_bar(analysis)], className="title-row"),
        html.Div(toolbar, className="toolbar"),
        html.Div(results, className="stack"),
    ]


def _scopes(analysis: Analysis) -> dict[str, str]:
    """Clusters are offered once the Clusters page has made them."""
    labels: Labels | None = None
    with suppress(AtlasError, Unfinished):
        labels = Analysis(analysis.store, analysis.view.on("clusters")).peek(LABEL)
    noun = group_noun(analysis).capitalize()
    scopes = {"mined": "All mined rules", "filtered": "The filtered rules"}
    for number, label in enumerate(labels or (), 1):
        scopes[str(number)] = f"{noun} {number}: {', '.join(label.leading[:2])}"
    scopes.setdefault(analysis.view["over"], f"{noun} {analysis.view['over']}")
    return scopes


def _studied(analysis: Analysis) -> tuple[Study, Rules]:
    over = analysis.view["over"]
    if over == "mined":
        return analysis.fetch(STUDY_MINED), analysis.fetch(analysis.rules_step)
    if over == "filtered":
        return analysis.fetch(STUDY), analysis.fetch(SELECT)
    if not over.isdecimal():
        raise SettingError(f"over must be mined, filtered or a cluster's number, not {over!r}.")
    study = analysis.fetch(STUDY_CLUSTER, within=over)
    clusters: Clusters = analysis.fetch(CLUSTER)
    return study, clusters.members(int(over) - 1)


def _results(analysis: Analysis) -> Any:
    view, (study, rules) = analysis.view, _studied(analysis)
    if not len(rules):
        return no_rules(analysis, rules)
    correlation = study.correlation.at(view["threshold"])
    families, colours = correlation.clusters, family_colours(correlation)
    opened = next((family for family in families if view["family"] in family.measures), families[0])
    drawn = graph(
        "measures",
        measure_graph(correlation, graph_positions(study.correlation)),
        "Graph of the measures that agree",
    )
    heat = graph("heat", heat_map(correlation), "Heat map of the correlations")
    hint = "A line joins measures that correlate at the threshold. Click a number or a name."
    return [
        warnings(rules),
        html.Section(
            [*_reading(analysis, correlation), html.P(" ".join(study.notices), className="note")],
            className="panel stack",
        ),
        html.Div(
            [
                panel("Who agrees with whom", hint, drawn),
                panel("All correlations", "Boxes are families. Click a cell.", heat),
            ],
            className="graph-and-heat",
        ),
        html.Div(
            _pair_panel(view, study, rules) if len(view["pair"]) == 2 else None, id="opened-pair"
        ),
        html.Div(
            [_family_link(view, colours, family, family is opened) for family in families],
            className="families",
        ),
        family_detail(view, study, rules, opened),
        html.Div(
            [
                _pair_list(view, "Pairs that agree", correlation.strongly_positive),
                _pair_list(view, "Pairs that disagree", correlation.strongly_negative),
                _pair_list(view, "Unrelated pairs", correlation.uncorrelated),
            ],
            className="panel thirds",
        ),
    ]


def _reading(analysis: Analysis, correlation: Correlation) -> list[Any]:
    summary = summarise_measures(correlation)
    if not summary.rank_by:
        return [html.H2(summary.headline)]
    columns = list(dict.fromkeys(["count", *summary.rank_by]))
    ranked = _studied_view(analysis).link(columns=columns, sort=f"-{summary.rank_by[0]}")
    link = html.A("Rank the rules this way", href=ranked)
    return [html.H2(summary.headline), html.P([summary.advice, " ", link])]


def _studied_view(analysis: Analysis) -> View:
    """The view whose table holds the very rules that were studied."""
    view, over = analysis.view, analysis.view["over"]
    if over.isdecimal():
        return View.parse(view.on("clusters").link(cluster=over))
    return (analysis.unfiltered_view() if over == "mined" else view).on("rules")


def _family_link(
    view: View, colours: dict[str, str], family: MeasureCluster, is_open: bool
) -> html.A:
    key, others = family.representative, len(family.measures) - 1
    size = f"and {others} more" if others else "constant" if family.constant else "alone"
    return html.A(
        [html.B(MEASURES[key].label), html.Span(size, className="note")],
        href=view.link(family=key),
        className="card open" if is_open else "card",
        style={"borderLeft": f"6px solid {colours[key]}"},
    )


def _pair_panel(view: View, study: Study, rules: Rules) -> html.Section:
    pair = study.correlation.pair(*view["pair"])
    used = counted(pair.used, "rule")
    note = f"{r_text(pair.r)}, on the {used} where both have a usable value."
    if len(study.sample.rows) < len(rules):
        note += f" A sample of {len(study.sample.rows):,} rules is drawn, with the extremes kept."
    note += " Click a point to open its rule."
    scatter = graph("pair", pair_scatter(study, rules, pair.first, pair.second), "Scatter plot")
    close = button_link("Close", view.link(pair=None), quiet=True)
    return panel(
        f"{MEASURES[pair.first].label} against {MEASURES[pair.second].label}", note, scatter, close
    )


def _pair_list(view: View, title: str, pairs: tuple[Pair, ...]) -> html.Details:
    strongest = sorted(pairs, key=lambda pair: -abs(pair.r))[:_MOST_PAIRS]
    links: list[Any] = [
        html.A(
            f"{MEASURES[pair.first].label}, {MEASURES[pair.second].label}: {pair.r:z.3f}",
            href=view.link(pair=[pair.first, pair.second]),
        )
        for pair in strongest
    ]
    if len(pairs) > len(strongest):
        links.append(f"The heat map has the other {len(pairs) - len(strongest)}.")
    return html.Details([html.Summary(f"{title} ({len(pairs)})"), notices(links)])
