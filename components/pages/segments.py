"""The Segments page: what really differs between two countries, stores or periods."""

from typing import Any

from dash import html

from ...core import InputError, Segments
from ...core.ground.phrases import listed
from ...core.pipeline.findings import SEGMENTS
from ...core.segment_comparison.difference import Difference
from ...core.segment_comparison.splits import Split, split_by, splits
from ..analysis import Analysis
from ..controls import control
from ..figures.findings import share_bars
from ..rule_panel.links import rule_anchor
from ..status import or_status
from ..view import View
from ..widgets import button_link, empty_state, heading
from .clusters.facts import Facts
from .statements import (
    cluster_anchor,
    cluster_facts,
    cluster_name,
    section,
    statement,
    without_transactions,
)

_KINDS = {
    "rules": (
        "Rules that differ in strength",
        "Two items are tied more closely in one segment than their own popularity explains.",
    ),
    "clusters": (
        "Clusters that are more common in one",
        "Counted by whole rules, not by single items.",
    ),
    "items": ("Items that are more common in one", "The clearest differences first."),
}


def draw(analysis: Analysis) -> list[Any]:
    return [heading("Segments"), html.Div(or_status(analysis, _comparison), className="stack")]


def _comparison(analysis: Analysis) -> Any:
    view = analysis.view
    if missing := without_transactions(analysis, "Comparing segments"):
        return missing
    try:
        split = split_by(analysis.data, view["by"])
    except InputError as error:
        check = button_link("See how the file was read", view.on("data").link(), quiet=True)
        return empty_state(
            "Nothing to compare", str(error), *[check] * (not analysis.store.read_only)
        )
    names = {name: name for name in splits(analysis.data)}
    pinned = {"by": split.name}
    controls = [
        control("by", split.name, choices=names, also={"segment": None, "versus": None}),
        _picker("segment", view["segment"] or next(iter(split.offered)), split, also=pinned),
        _picker("versus", view["versus"], split, also=pinned),
    ]
    return [
        html.Div(controls, className="pickers three"),
        html.Div(or_status(analysis, _results), className="stack"),
    ]


def _picker(name: str, value: str, split: Split, **looks: Any) -> html.Div:
    choices = {value: f"{split.title(value)} ({size:,})" for value, size in split.offered.items()}
    choices = ({"": "All the rest"} if name == "versus" else {}) | choices
    choices.setdefault(value, split.title(value))
    return control(name, value, choices=choices, searchable=True, **looks)


def _results(analysis: Analysis) -> list[Any]:
    view, found = analysis.view, analysis.fetch(SEGMENTS)
    facts = cluster_facts(analysis)
    sections = []
    for kind, words in _KINDS.items():
        shown: tuple[Difference, ...] = getattr(found, kind)[: view["listed"]]
        reach = max((max(one.shares) for one in shown), default=1)
        entries = [_entry(view, found, facts, one, reach) for one in shown]
        sections.append(section(view, *words, entries, found.differing[kind]))
    sizes = [
        f"{mean:,.1f} in {name}" for mean, name in zip(found.mean_items, found.names, strict=True)
    ]
    mean = f"Items in an average basket: {listed(sizes)}. " if found.noun == "basket" else ""
    caution = "Small segments can hide real differences."
    return [
        html.Div(
            [
                html.P(found.summary),
                html.P(" ".join([*found.notices, mean + caution]), className="note"),
            ],
            role="status",
        ),
        *sections,
    ]


def _entry(
    view: View, found: Segments, facts: Facts | None, one: Difference, reach: float
) -> html.Li:
    title, onward = listed(one.consequent), list[Any]()
    if one.antecedent:
        title = f"{listed(one.antecedent)} with {title}"
        onward.append(rule_anchor(view, one, "See the rule in all the data"))
    elif one.cluster is None:
        onward.append(html.A("See its rules", href=view.on("items").link(item=title, basket=None)))
    elif facts:
        title = cluster_name(facts, one.cluster)
        onward.append(cluster_anchor(facts, one.cluster, "Open the cluster"))
    bars = share_bars(found.names, one.shares, reach, found.verdict(one))
    return statement(title, found.sentence(one), onward, bars)
