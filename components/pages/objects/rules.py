"""Step 3: the rules of one population, with their figures in the whole table beside them."""

from dataclasses import asdict
from typing import Any

import numpy as np
from dash import html

from ....core import Rules
from ....core.data.itemsets import JOINER
from ....core.data.rules import WholeTable
from ....core.finding_search.finding import percent
from ....core.ground.notices import why_empty
from ....core.ground.phrases import counted
from ....core.objects.clusters import ObjectClusters
from ....core.objects.leading_rules import leading_rules
from ....core.objects.populations import TABLE, numbers_in, population_name
from ....core.objects.table import ObjectTable
from ....core.pipeline.objects import OBJECTS, POPULATION
from ....core.selection.ordering import ordered
from ...analysis import Analysis
from ...controls import control
from ...display.objects import ORDERS
from ...reopening import population_view
from ...rule_panel.links import rule_anchor
from ...status import or_status
from ...view import View
from ...widgets import button_link, empty_state, notices
from .parts import badge, page_of, short_name, trait_list

_THRESHOLDS = ("min_support", "min_confidence", "max_length")
_RULES_SHOWN, _MOST_PAIRS = 12, 300


def draw(analysis: Analysis, _objects: ObjectTable) -> list[Any]:
    view = analysis.view
    chosen = Analysis(analysis.store, population_view(view))
    parts = or_status(chosen, lambda _: _step(view, chosen))
    analysis.is_waiting |= chosen.is_waiting
    return [html.Div(parts, className="stack")]


def _step(view: View, chosen: Analysis) -> list[Any]:
    if chosen.view["snapshot"] and not (saved := chosen.fetch(chosen.source)).has_transactions:
        return _listing(view, chosen.view, saved, None)
    found: ObjectClusters = chosen.fetch(OBJECTS)
    results = or_status(chosen, lambda _: _results(view, chosen, found))

    rules: Rules | None = chosen.peek(chosen.source)
    values = POPULATION.arguments(view.options)
    values |= asdict(rules.thresholds) if rules is not None else {}
    name = chosen.view["population"]
    changes = {"population": None, "all_features": True, "first_row": None}
    length = {"max_length": values["max_length"]}  # its default would change with a threshold
    fields = [
        control("rules_of", name, choices=_choices(found, name), also=changes, searchable=True),
        *(control(key, values[key], also=length) for key in (*_THRESHOLDS, "tolerance")),
    ]
    return [html.Div(fields, className="population"), html.Div(results, className="stack")]


def _choices(found: ObjectClusters, wanted: str | None) -> dict[str, str]:
    pairs = {*found.pairs_by_affinity[:_MOST_PAIRS]}
    pairs.update(pair for pair in found.pairs if population_name(pair) == wanted)
    names = {cluster.number: short_name(cluster) for cluster in found.clusters}
    return {
        TABLE: "The whole table",
        **{str(number): f"Object cluster {number}: {name}" for number, name in names.items()},
        **{
            population_name((a, b)): f"Pair {a} and {b}: {names[a]} / {names[b]}"
            for a, b in sorted(pairs)
        },
    }


def _results(view: View, chosen: Analysis, found: ObjectClusters) -> list[Any]:
    rules: Rules = chosen.fetch(chosen.source)
    who = [_who(found, number) for number in numbers_in(chosen.view["population"])]
    return [*who, *_listing(view, chosen.view, rules, found)]


def _listing(view: View, chosen: View, rules: Rules, found: ObjectClusters | None) -> list[Any]:
    """Saved rules may come without their objects, and then none are `found`."""
    numbers = numbers_in(chosen["population"])
    has_scope = found and len(numbers) == 1
    scope = [control("all_features", view["all_features"])] if has_scope else []
    if not len(rules):
        return [*scope, empty_state("No rules here", why_empty(rules.notices))]

    orders = {key: text for key, text in ORDERS.items() if found or key != "telling"}
    order = picked = view["rule_order"] if view["rule_order"] in orders else "confidence"
    rows = leading_rules(rules, found, numbers) if found and order == "telling" else np.arange(0)
    note = f"The {len(rows):,} most telling: clear dependencies that no shorter rule explains."
    if not len(rows):
        note = "No rule here stands clearly above chance. " * (order == "telling")
        order = "confidence" if order == "telling" else order
        rows, note = ordered(rules, f"-{order}"), f"{note}The highest {order} comes first."
    if not found:
        note = f"Of {rules.population}. {note}"
    elif numbers:
        note += " Members were picked by their features, which can inflate the local figures."
    elif found.clusters:
        note += " For what holds within one object cluster, choose it above."
    if chosen["tolerance"]:
        note += " With the tolerance, an object counts even if it misses part of the “if”."
    shown, pager = page_of(view, len(rows), _RULES_SHOWN)
    title = f"{counted(len(rules), 'rule')} among {counted(rules.n, 'object')}"
    top = [
        html.H2(title),
        *scope,
        control(
            "rule_order",
            picked,
            choices=orders,
            also={"first_row": None},
            label=None,
            **{"aria-label": "Show"},
        ),
        button_link("Cluster these rules", chosen.on("clusters").link()),
        button_link("Compare measures", chosen.on("measures").link(), quiet=True),
    ]
    here = ("In the whole table", "In this object cluster", "In either of the two")[len(numbers)]
    parts = [
        html.Div(top, className="row actions"),
        html.P(f"{note} Click a rule for its evidence.", className="note"),
        _table(chosen, rules, rows[shown], here),
        pager,
    ]
    return [html.Section(parts, className="panel"), notices(rules.notices)]


def _who(found: ObjectClusters, number: int) -> html.Section:
    cluster = found.clusters[number - 1]
    size = html.Span(counted(cluster.size, "object"), className="size")
    about = html.P("Commoner among the members than in the whole table:", className="note")
    title = html.Div([badge(cluster), html.H2(str(cluster)), size], className="row")
    return html.Section(
        [title, about, trait_list(cluster, len(found.described), 6)], className="panel who"
    )


def _table(view: View, rules: Rules, rows: np.ndarray, here: str) -> html.Div:
    groups: dict[str, Rules | WholeTable] = {here: rules}
    if rules.whole_table:
        groups["In the whole table"] = rules.whole_table
    head = [
        html.Tr(
            [
                *(html.Th(side, rowSpan=2) for side in ("If", "Then")),
                *(html.Th(name, colSpan=3) for name in groups),
            ]
        ),
        html.Tr([html.Th(name) for _ in groups for name in ("Holds for", "Confidence", "Lift")]),
    ]
    body = []
    for row in rows:
        rule = rules[row]
        cells: list[Any] = [
            rule_anchor(view, rule, JOINER.join(rule.antecedent)),
            JOINER.join(rule.consequent),
        ]
        for counts in groups.values():
            n_a, n_b, n_ab = (int(column[row]) for column in (counts.n_a, counts.n_b, counts.n_ab))
            lift = n_ab * counts.n / (n_a * n_b)
            cells += [f"{n_ab:,} of {n_a:,}", html.B(percent(n_ab / n_a)), f"{lift:.2f}"]
        body.append(html.Tr(list(map(html.Td, cells))))
    whole = html.Table([html.Thead(head), html.Tbody(body)])
    return html.Div(whole, className="table object-rules", tabIndex=0)
