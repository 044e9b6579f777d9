"""Step 3: the rules of one population, with their figures in the whole table beside them."""

from dataclasses import asdict
from typing import Any

import numpy as np
from dash import html

from ....core import Rules
from ....core.itemsets import JOINER
from ....core.objects.clusters import ObjectClusters
from ....core.objects.populations import TABLE, numbers_in, population_name
from ....core.objects.table import ObjectTable
from ....core.objects.telling import telling
from ....core.phrases import counted
from ....core.pipeline.objects import OBJECTS, POPULATION
from ....core.rules import WholeTable
from ....core.selection.ordering import ordered
from ...analysis import Analysis
from ...controls import control
from ...figures.objects import share_text
from ...rule_panel.links import rule_anchor
from ...status import or_status
from ...view import View
from ...widgets import button_link, empty_state, notices
from .parts import badge, page_of, short_name, trait_list

_THRESHOLDS = ("min_support", "min_confidence", "max_length")
_RULES_SHOWN, _MOST_PAIRS = 12, 300


def draw(analysis: Analysis, _objects: ObjectTable) -> list[Any]:
    found: ObjectClusters = analysis.fetch(OBJECTS)
    view = analysis.view
    name = view["rules_of"] or view["population"]
    choices = _choices(found, name)
    name = name if name in choices else TABLE
    # Under this view the population is the source of rules, for the other pages too.
    chosen = Analysis(analysis.store, View.parse(view.link(population=name)))
    results = or_status(chosen, lambda _: _results(view, chosen, found))
    analysis.is_waiting |= chosen.is_waiting

    rules: Rules | None = chosen.peek(POPULATION)
    values = POPULATION.arguments(view.options) | (
        asdict(rules.thresholds) if rules is not None else {}
    )
    changes = {"population": None, "all_features": True, "first_row": None}
    length = {"max_length": values["max_length"]}  # its default would change with a threshold
    fields = [
        control("rules_of", name, choices=choices, also=changes, searchable=True),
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
    rules: Rules = chosen.fetch(POPULATION)
    numbers = numbers_in(chosen.view["population"])
    scope = [control("all_features", view["all_features"])] if len(numbers) == 1 else []
    who = [_who(found, number) for number in numbers]
    if not len(rules):
        return [*who, *scope, empty_state("No rules here", rules.notices[-1])]

    order = view["rule_order"]
    rows = telling(rules, found, numbers) if order == "telling" else np.arange(0)
    note = f"The {len(rows):,} most telling: clear dependencies that no shorter rule explains."
    if not len(rows):
        order = "confidence" if order == "telling" else order
        rows, note = ordered(rules, f"-{order}"), f"The highest {order} comes first."
    if numbers:
        note += " Members were picked by their features, which can inflate the local figures."
    elif found.clusters:
        note += " For what holds within one object cluster, choose it above."
    shown, pager = page_of(view, len(rows), _RULES_SHOWN)
    title = f"{counted(len(rules), 'rule')} among {counted(rules.n, 'object')}"
    top = [
        html.H2(title),
        *scope,
        control(
            "rule_order",
            view["rule_order"],
            also={"first_row": None},
            label=None,
            **{"aria-label": "Show"},
        ),
        button_link("Cluster these rules", chosen.view.on("clusters").link()),
        button_link("Compare measures", chosen.view.on("measures").link(), quiet=True),
    ]
    here = ("In the whole table", "In this object cluster", "In either of the two")[len(numbers)]
    parts = [
        html.Div(top, className="row actions"),
        html.P(f"{note} Click a rule for its evidence.", className="note"),
        _table(chosen.view, rules, rows[shown], here),
        pager,
    ]
    return [*who, html.Section(parts, className="panel"), notices(rules.notices)]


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
            cells += [f"{n_ab:,} of {n_a:,}", html.B(share_text(n_ab / n_a)), f"{lift:.2f}"]
        body.append(html.Tr(list(map(html.Td, cells))))
    whole = html.Table([html.Thead(head), html.Tbody(body)])
    return html.Div(whole, className="table object-rules", tabIndex=0)
