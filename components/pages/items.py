"""The Items page: what leads to an item, what follows from it, and what a basket suggests."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from dash import html

from ...core import Rules
from ...core.data.lookup import item_codes
from ...core.data.rules import Rule
from ...core.evidence.suggestions import UNTHINNED, Suggestion, Suggestions, leading_to
from ...core.finding_search.finding import percent, rule_sentence
from ...core.ground.notices import why_empty
from ...core.ground.phrases import counted, listed
from ...core.pipeline import SELECT
from ..analysis import Analysis
from ..figures.findings import share_bars
from ..rule_panel.links import rule_anchor
from ..scope import no_rules
from ..status import or_status
from ..view import View
from ..widgets import button_link, empty_state, heading, panel
from .statements import item_picker, section, statement

_MOST_OFFERED = 12


def draw(analysis: Analysis) -> list[Any]:
    view = analysis.view
    pickers = [
        item_picker(
            analysis, "item", view["item"], label="Look at one item", also={"basket": None}
        ),
        item_picker(
            analysis, "basket", view["basket"], label="Or fill a basket", also={"item": None}
        ),
    ]
    return [
        heading("Items"),
        html.Div(pickers, className="pickers"),
        html.Div(or_status(analysis, _results), className="stack"),
    ]


def _results(analysis: Analysis) -> Any:
    view = analysis.view
    scope = UNTHINNED | ({"sound": False} if view["untested"] else {})
    rules: Rules = analysis.fetch(SELECT, **scope, search="", where=())
    if rules.beat_chance is False:
        anyway = button_link("Use the rules anyway", view.link(untested=True), quiet=True)
        return empty_state("No rules to draw on", why_empty(rules.notices), anyway)
    if not len(rules):
        return no_rules(analysis, rules)
    kind = " that beat chance" if rules.beat_chance else ""
    source: list[Any] = [
        f"Drawn from the {counted(len(rules), 'rule')}{kind}, at {rules.thresholds}. ",
        html.A("Change the thresholds", href=view.on("rules").link()),
    ]
    if rules.beat_chance:
        source += [" or ", html.A("use the other rules too", href=view.link(untested=True))]
    elif view["untested"]:
        source += [" or ", html.A("use only those that beat chance", href=view.link(untested=None))]
    if view["basket"]:
        shown = [_suggestions(view, rules, view["basket"], "Suggested for this basket")]
    elif view["item"]:
        shown = _one_item(view, rules, rules.data.items[item_codes(rules.data, [view["item"]])[0]])
    else:
        shown = [_start(view, rules)]
    return [html.P(source, className="note"), *shown]


def _start(view: View, rules: Rules) -> html.Section:
    items = rules.distinct.items
    uses = np.bincount(items[items >= 0])
    common = np.argsort(-uses, kind="stable")[: min(_MOST_OFFERED, np.count_nonzero(uses))]
    links = [
        html.A(item, href=view.link(item=item), className="button quiet")
        for item in rules.data.names(common)
    ]
    hint = (
        "Choose an item to see what leads to it and what follows from it, or fill a basket to see "
        "what the rules suggest. These are in the most rules:"
    )
    return panel("Where to start", hint, html.Div(links, className="row offered"))


def _one_item(view: View, rules: Rules, item: str) -> list[Any]:
    rows = leading_to(rules, item)
    shown = (rules[row] for row in rows[: view["listed"]])
    entries = [_entry(view, listed(rule.antecedent), rule, []) for rule in shown]
    title = f"What leads to {item}"
    leads = section(view, title, "The most reliable first.", entries, len(rows))
    lead: list[Any] = []
    if rules.has_transactions:
        count = rules.data.item_counts[rules.data.items.index(item)]
        lead = [
            f"{item} is in {counted(count, 'transaction')} ({percent(count / rules.n)}). ",
            html.A("Findings about it", href=view.on("findings").link(about=item)),
        ]
    halves = [
        leads or _nothing(view, rules, title, "leads to it"),
        _suggestions(view, rules, (item,), "What follows from it"),
    ]
    return [html.P(lead), html.Div(halves, className="halves narrow")]


def _suggestions(view: View, rules: Rules, basket: tuple[str, ...], title: str) -> Any:
    def entry(one: Suggestion) -> html.Li:
        links: list[Any] = [
            html.A("Add to the basket", href=view.link(basket=(*basket, one.item), item=None))
        ]
        if one.agreeing > 1:
            links.append(html.Span(f"{one.agreeing:,} rules agree", className="note"))
        return _entry(view, one.item, one.rule, links)

    found = Suggestions(rules, basket)
    entries = list(map(entry, islice(found, view["listed"])))
    return section(view, title, "The most reliable first.", entries, len(found)) or _nothing(
        view, rules, title, f"leads on from {listed(basket)}"
    )


def _nothing(view: View, rules: Rules, title: str, what: str) -> html.Section:
    if rules.beat_chance:
        note = f"No rule that beats chance {what}."
        wider = button_link("Use the other rules too", view.link(untested=True), quiet=True)
    else:
        note = f"No rule at these thresholds {what}."
        wider = button_link("Lower the thresholds", view.on("rules").link(), quiet=True)
    return panel(title, note, html.Div(wider, className="row offered"))


def _entry(view: View, title: str, rule: Rule, links: Iterable[Any]) -> html.Li:
    bars = share_bars(("These", "All"), (rule.n_ab / rule.n_a, rule.n_b / rule.n))
    return statement(
        title, rule_sentence(rule), [rule_anchor(view, rule, "See the evidence"), *links], bars
    )
