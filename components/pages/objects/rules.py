"""Step 3: the rules of one population, with their figures in the whole table beside them."""

from dataclasses import asdict
from typing import Any

import numpy as np
from dash import html

from ....core import Rules
from ....core.data.conditions import all_of
from ....core.finding_search.finding import percent
from ....core.ground.notices import why_empty
from ....core.ground.phrases import counted
from ....core.objects.clusters import ObjectClusters
from ....core.objects.leading_rules import leading_rules
from ....core.objects.populations import TABLE, numbers_in, population_name
from ....core.objects.table import ObjectTable
from ....core.pipeline.objects import OBJECTS, POPULATION
from ....core.saving.snapshot import has_kept_transactions
from ....core.selection.ordering import ordered
from ....core.summaries.objects import (
    SELECTION_EFFECT,
    ObjectRuleRow,
    rule_rows,
    summarise_object_cluster,
)
from ...analysis import Analysis
from ...controls import control
from ...display.objects import ORDERS, OWN_NAMES
from ...rule_panel.links import rule_anchor
from ...status import or_status
from ...table_parts import card_heading
from ...view import View
from ...widgets import button_link, empty_state, notices
from .parts import page_of, trait_list

_THRESHOLDS = ("min_support", "min_confidence", "max_length", "tolerance")
_AMONG = (
    ["In the whole table"],
    ["In this object cluster", "In the whole table"],
    ["In either of the two", "In the whole table"],
)
_RULES_SHOWN, _MOST_PAIRS = 12, 300


def draw(analysis: Analysis, _objects: ObjectTable) -> list[Any]:
    return [html.Div(or_status(analysis, _step), className="stack")]


def _step(analysis: Analysis) -> list[Any]:
    if analysis.rules_step is not POPULATION:
        saved: Rules = analysis.fetch(analysis.rules_step)
        if has_kept_transactions(saved) or not saved.has_transactions:
            return _listing(analysis, saved, None)
    found: ObjectClusters = analysis.fetch(OBJECTS)
    results = or_status(analysis, lambda _: _results(analysis, found))
    fields = None if analysis.store.read_only else _fields(analysis, found)
    return [fields, html.Div(results, className="stack")]


def _fields(analysis: Analysis, found: ObjectClusters) -> html.Div:
    rules: Rules | None = analysis.peek(analysis.rules_step)
    values = POPULATION.arguments(analysis.given)
    values |= asdict(rules.thresholds) if rules is not None else {}
    name = analysis.given["population"]
    afresh = dict.fromkeys(["first_row", *OWN_NAMES.values()]) | {OWN_NAMES["all_features"]: True}
    # The default length would change with a threshold.
    kept = {OWN_NAMES["max_length"]: values["max_length"], "first_row": None}
    fields = [
        control("rules_of", name, choices=_choices(found, name), also=afresh, searchable=True),
        *(control(OWN_NAMES[key], values[key], also=kept) for key in _THRESHOLDS),
    ]
    return html.Div(fields, className="population")


def _choices(found: ObjectClusters, wanted: str | None) -> dict[str, str]:
    pairs = {*found.pairs_by_affinity[:_MOST_PAIRS]}
    pairs.update(pair for pair in found.pairs if population_name(pair) == wanted)
    names = {cluster.number: all_of(cluster.conditions) for cluster in found.clusters}
    return {
        TABLE: "The whole table",
        **{str(number): f"Object cluster {number}: {name}" for number, name in names.items()},
        **{
            population_name((a, b)): f"Pair {a} and {b}: {names[a]} / {names[b]}"
            for a, b in sorted(pairs)
        },
    }


def _results(analysis: Analysis, found: ObjectClusters) -> list[Any]:
    rules: Rules = analysis.fetch(analysis.rules_step)
    who = [_who(found, number) for number in numbers_in(analysis.given["population"])]
    return [*who, *_listing(analysis, rules, found)]


def _listing(analysis: Analysis, rules: Rules, found: ObjectClusters | None) -> list[Any]:
    """Saved rules may come without their objects, and then none are `found`."""
    view, numbers = analysis.view, numbers_in(analysis.given["population"])
    scope = None
    if found and len(numbers) == 1 and not analysis.store.read_only:
        is_wide = analysis.given.get("all_features")
        scope = control(OWN_NAMES["all_features"], is_wide, also={"first_row": None})
    if not len(rules):
        return [scope, empty_state("No rules here", why_empty(rules.notices))]

    orders = {key: text for key, text in ORDERS.items() if found or key != "leading"}
    order = view["rule_order"] if view["rule_order"] in orders else next(iter(orders))
    if found and order == "leading":
        rows = leading_rules(rules, found, numbers)
        note = f"{counted(len(rows), 'leading rule')}: clear, and explained by no shorter rule."
    else:
        rows, note = ordered(rules, f"-{order}"), f"The highest {order} comes first."
    looks: dict[str, Any] = {"choices": orders, "label": None, "aria-label": "Show"}
    onward = view.with_shown_rules()
    top = [
        html.H2(f"{counted(len(rules), 'rule')} among {counted(rules.n, 'object')}"),
        scope,
        control("rule_order", order, also={"first_row": None}, **looks),
        button_link("Cluster these rules", onward.on("clusters").link()),
        button_link("Compare measures", onward.on("measures").link(), quiet=True),
    ]
    body = _rows(view, rules, rows, found, numbers, note) if len(rows) else [_none_leads(view)]
    parts = [html.Div(top, className="row actions"), *body]
    return [html.Section(parts, className="panel"), notices(rules.notices)]


def _none_leads(view: View) -> html.P:
    every = html.A("Show them all the same", href=view.link(rule_order="confidence"))
    return html.P(["No rule here stands clearly above chance. ", every])


def _rows(
    view: View,
    rules: Rules,
    rows: np.ndarray,
    found: ObjectClusters | None,
    numbers: tuple[int, ...],
    note: str,
) -> list[Any]:
    if not found:
        note = f"Of {rules.population}. {note}"
    elif found.clusters and not numbers:
        note += " For what holds within one object cluster, choose it above."
    if rules.tolerance:
        note += " With the tolerance, an object counts even if it misses part of the “if”."
    shown, pager = page_of(view, len(rows), _RULES_SHOWN)
    listed = rule_rows(rules, rows[shown], found, numbers)
    has_doubts = any(row.is_selection_effect for row in listed)
    return [
        html.P(f"{note} Click a rule for its evidence.", className="note"),
        _table(view, listed, _AMONG[len(numbers)]),
        html.P(f"† {SELECTION_EFFECT}", className="note") if has_doubts else None,
        pager,
    ]


def _who(found: ObjectClusters, number: int) -> html.Section:
    one = summarise_object_cluster(found, number)
    parts = [card_heading(number - 1, one.title), html.P(one.size, className="profile-size")]
    return html.Section([*parts, *trait_list(one, 6)], className="panel profile who")


def _table(view: View, rows: list[ObjectRuleRow], among: list[str]) -> html.Div:
    among = among[: len(rows[0].figures)]  # the oldest saved rules have only their local counts
    sides = [html.Th(side, rowSpan=2) for side in ("If", "Then")]
    head = [
        html.Tr([*sides, *(html.Th(name, colSpan=3) for name in among)]),
        html.Tr([html.Th(name) for _ in among for name in ("Holds for", "Confidence", "Lift")]),
    ]
    whole = html.Table([html.Thead(head), html.Tbody([_row(view, row) for row in rows])])
    return html.Div(whole, className="table object-rules", tabIndex=0)


def _row(view: View, row: ObjectRuleRow) -> html.Tr:
    doubt = html.Span(" †", title=SELECTION_EFFECT) if row.is_selection_effect else None
    cells: list[Any] = [
        rule_anchor(view, row.rule, row.when),
        [row.then, doubt],
    ]
    for one in row.figures:
        cells += [one.holds_for, html.B(percent(one.confidence)), f"{one.lift:.2f}"]
    return html.Tr(list(map(html.Td, cells)))
