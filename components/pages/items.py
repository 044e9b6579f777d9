"""The Items page: what leads to an item, what follows from it, and what a basket suggests."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
from dash import html

from ...core import Rules, Transactions
from ...core.data.lookup import item_codes
from ...core.data.rules import Rule
from ...core.data.wording import item_words, noun_for
from ...core.evidence.item_findings import ItemFindings
from ...core.evidence.suggestions import UNTHINNED, Suggestion, Suggestions, leading_to
from ...core.finding_search.candidates import MIN_COUNT
from ...core.finding_search.finding import FindingList, percent, rule_sentence, side_words
from ...core.ground.phrases import counted
from ...core.pipeline import SELECT
from ...core.pipeline.findings import FINDINGS
from ...core.summaries.findings import FindingSummary, summaries
from ...core.theme_search.titles import capitalised
from ..analysis import Analysis
from ..figures.findings import share_bars
from ..item_question import asked_items, item_findings, uses_mined_rules
from ..rule_panel.links import rule_anchor
from ..scope import no_rules
from ..status import or_status
from ..view import View
from ..widgets import button_link, heading, panel
from .item_picker import item_picker
from .statements import finding_statement, section, statement

_MOST_OFFERED = 12
_ORDER = "The most reliable first."


def draw(analysis: Analysis) -> list[Any]:
    view = analysis.view
    pickers = [
        item_picker(
            analysis, "item", view["item"], label="Look at one item", also={"basket": None}
        ),
        item_picker(
            analysis, "basket", view["basket"], label="Or combine several", also={"item": None}
        ),
    ]
    return [
        heading("Items"),
        html.Div(pickers, className="pickers"),
        html.Div(or_status(analysis, _results), className="stack"),
    ]


def _results(analysis: Analysis) -> Any:
    view, data = analysis.view, analysis.data
    if not (asked := asked_items(view)):
        return _start(analysis, data)
    items = data.names(np.array(item_codes(data, asked)))
    words = side_words(data, items)
    titles = f"What leads to {words}", "What follows from it"
    if view["basket"]:
        titles = "", "What follows from these"
    if uses_mined_rules(analysis):
        rules: Rules = analysis.fetch(SELECT, **UNTHINNED, sound=False, search="", where=())
        if not len(rules):
            return no_rules(analysis, rules)
        source, leading, following = _from_rules(view, rules, items, titles)
    else:
        source, leading, following = _from_data(analysis, item_findings(analysis), titles)
    if view["basket"]:
        return [source, following]
    halves = html.Div([leading, following], className="halves narrow")
    return [_item_line(view, data, items[0]), source, halves]


def _start(analysis: Analysis, data: Transactions) -> html.Section:
    view, offered = analysis.view, data.commonest(_MOST_OFFERED)
    if not uses_mined_rules(analysis):
        found = analysis.fetch(FINDINGS, about="", outcome=None)
        offered = found.leading_items(_MOST_OFFERED) or offered
    links = [
        html.A(item_words(data, item), href=view.link(item=item), className="button quiet")
        for item in offered
    ]
    hint = (
        "Choose an item to see what leads to it and what follows from it, or combine several, "
        "such as a basket, to see what they suggest. For example:"
    )
    return panel("Where to start", hint, html.Div(links, className="row offered"))


def _item_line(view: View, data: Transactions, item: str) -> html.P | None:
    if not len(data):
        return None
    count, words = data.item_counts[data.items.index(item)], side_words(data, [item])
    return html.P(
        [
            f"{words} is in {counted(count, noun_for(data))} ({percent(count / len(data))}). ",
            html.A("Findings about it", href=view.on("findings").link(about=item)),
        ]
    )


def _from_data(analysis: Analysis, found: ItemFindings, titles: tuple[str, str]) -> list[Any]:
    view = analysis.view

    def listing(title: str, listed: FindingList, side: int, missing: str) -> Any:
        entries = []
        for one in summaries(listed[: view["listed"]], found.standard):
            links = [_add_link(view, one.finding.consequent[0])] if side else []
            entries.append(finding_statement(analysis, one, _heading(one, side), links))
        wider = button_link("Use the other rules too", view.link(untested=True), quiet=True)
        return section(view, title, _ORDER, entries, len(listed)) or panel(
            title, f"No rule that beats chance {missing}.", html.Div(wider, className="row offered")
        )

    enough = counted(MIN_COUNT, noun_for(found.every.data))
    source: list[Any] = [
        f"Tested as findings are, among all rules in at least {enough}. ",
        html.A("Use the mined rules instead, untested", href=view.link(untested=True)),
    ]
    return [
        html.P(source, className="note"),
        listing(titles[0], found.leading, 0, "leads to it"),
        listing(titles[1], found.following, 1, "leads on from it"),
    ]


def _from_rules(
    view: View, rules: Rules, items: tuple[str, ...], titles: tuple[str, str]
) -> list[Any]:
    def entry(side: tuple[str, ...], rule: Rule, links: Iterable[Any] = ()) -> html.Li:
        bars = share_bars(("These", "All"), (rule.n_ab / rule.n_a, rule.n_b / rule.n))
        onward = [rule_anchor(view, rule, "See the evidence"), *links]
        return statement(
            side_words(rules.data, side), rule_sentence(rules.data, rule), onward, bars
        )

    def suggestion(one: Suggestion) -> html.Li:
        agreeing = html.Span(f"{one.agreeing:,} rules agree", className="note")
        links = [_add_link(view, one.item), agreeing if one.agreeing > 1 else None]
        return entry((one.item,), one.rule, links)

    def listing(title: str, entries: list[html.Li], total: int, missing: str) -> Any:
        lower = button_link("Lower the thresholds", view.on("rules").link(), quiet=True)
        return section(view, title, _ORDER, entries, total) or panel(
            title,
            f"No rule at these thresholds {missing}.",
            html.Div(lower, className="row offered"),
        )

    source: list[Any] = [
        f"Drawn from the {counted(len(rules), 'rule')} at {rules.thresholds}, untested. ",
        html.A("Change the thresholds", href=view.on("rules").link()),
    ]
    if rules.has_transactions:
        source += [" or ", html.A("use only what beats chance", href=view.link(untested=None))]
    rows, following = leading_to(rules, items[0]), Suggestions(rules, items)
    leading = [entry(rule.antecedent, rule) for rule in rules.spelled(rows[: view["listed"]])]
    suggested = list(map(suggestion, islice(following, view["listed"])))
    return [
        html.P(source, className="note"),
        listing(titles[0], leading, len(rows), "leads to it"),
        listing(titles[1], suggested, len(following), "leads on from it"),
    ]


def _heading(one: FindingSummary, side: int) -> str:
    words = one.finding.sides[side]
    return capitalised(words) if one.finding[:2][side][0].isupper() else words


def _add_link(view: View, item: str) -> html.A:
    return html.A("Combine with it", href=view.link(basket=(*asked_items(view), item), item=None))
