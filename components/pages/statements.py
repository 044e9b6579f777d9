"""What the Findings, Items and Segments pages share: lists of statements, each with a picture."""

from typing import Any

import numpy as np
from dash import html

from ...core import AtlasError, InputError
from ...core.pipeline import CLUSTER, LABEL
from ...service.store import Unfinished
from ..analysis import Analysis
from ..controls import control
from ..view import DECLARED, View
from ..widgets import button_link, empty_state
from .clusters.facts import Facts

_MORE, _MOST_OFFERED = 20, 5_000


def statement(title: str, sentence: str, links: list[Any], picture: Any) -> html.Li:
    words = [html.H3(title), html.P(sentence), html.Div(links, className="row")]
    return html.Li([html.Div(words), picture], className="statement")


def section(view: View, title: str, note: str, shown: list[html.Li], total: int) -> Any:
    """The first few statements of one kind, or nothing if it has none."""
    if not total:
        return None
    further = min(view["listed"] + _MORE, (DECLARED["listed"].bounds or (0, 0))[1])
    footer: list[Any] = [html.Span(f"{len(shown):,} of {total:,}", className="note")]
    if len(shown) < min(total, further):
        footer.insert(0, button_link("Show more", view.link(listed=further), quiet=True))
    parts = [html.H2(title), html.P(note, className="note"), html.Ol(shown)]
    more = html.Div(footer, className="row") if len(shown) < total else None
    return html.Section([*parts, more], className="panel statements")


def without_transactions(analysis: Analysis, purpose: str) -> list[html.Div]:
    """What a page shows in place of its results for rules that came on their own, or nothing."""
    if len(analysis.data):
        return []
    try:
        analysis.fetch(analysis.rules_step).need_transactions(purpose)
    except InputError as error:
        onward = button_link("See the rules", analysis.view.on("rules").link(), quiet=True)
        return [empty_state("No transactions", str(error), onward)]
    return []


def item_picker(analysis: Analysis, name: str, value: Any, least: int = 1, **looks: Any) -> Any:
    """A searchable control for the items that are in `least` transactions, commonest first."""
    try:
        data = analysis.data
    except (AtlasError, Unfinished):
        return None  # the rest of the page says why
    enough = np.count_nonzero(data.item_counts >= least) if len(data) else len(data.items)
    offered = data.commonest(min(int(enough), _MOST_OFFERED))
    if not offered:
        return None
    looks |= {"placeholder": "Type to search"}
    if isinstance(value, str):
        offered = tuple(dict.fromkeys(filter(None, [*offered, value])))
        looks |= {"searchable": True, "limit": 100, "clearButtonProps": {"aria-label": "Clear"}}
    return control(name, value or type(value)(), suggestions=offered, **looks)


def cluster_facts(analysis: Analysis) -> Facts | None:
    """None while there are no clusters, which a page need not wait for."""
    try:
        labels = analysis.fetch(LABEL)
        return Facts(analysis, analysis.fetch(CLUSTER), labels) if len(labels) else None
    except (AtlasError, Unfinished):
        return None


def cluster_name(facts: Facts, cluster: int) -> str:
    return f"Cluster {cluster + 1}: {facts.title(cluster)}"


def cluster_anchor(facts: Facts, cluster: int, text: str = "") -> html.A:
    href = facts.view.on("clusters").link(cluster=cluster + 1)
    return html.A(text or cluster_name(facts, cluster), href=href)
