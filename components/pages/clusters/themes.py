"""Themes of baskets on the Clusters page: what is open, their cards, and how far to trust them."""

from contextlib import suppress
from typing import Any

import numpy as np
from dash import html

from ....core.change_detection.season import Seasons
from ....core.figures.links import rule_change
from ....core.figures.map_canvas import Focus
from ....core.ground.phrases import counted, shortened
from ....core.pipeline import Step
from ....core.pipeline.changes import SEASONS
from ....core.pipeline.topics import STABILITY
from ....core.summaries import themes as told
from ....core.theme_search.themes import ItemThemes
from ....core.theme_search.titles import capitalised, readable
from ....service.store import Unfinished
from ...theme_parts import course, leading_items, rule_line
from ...widgets import badge, chips, panel
from .best import Best
from .cards import NOTE_LETTERS, card_list, marks
from .facts import Facts

_MOST_FOUND, ITEM_RULES = 30, 8


def when_ready(facts: Facts, step: Step) -> Any | None:
    """A result that the page can show without. Its job starts, and the page is drawn again."""
    with suppress(Unfinished):
        return facts.analysis.fetch(step)
    return None


def seasons_of(facts: Facts) -> Seasons | None:
    seasons = when_ready(facts, SEASONS) if facts.clusters.rules.data.times else None
    return seasons if seasons and seasons.months else None


def theme_focus(facts: Facts, themes: ItemThemes, opened: int | None) -> Focus:
    """An item opens its own theme and subtheme, and so does a search that finds only one."""
    view, items = facts.view, themes.rules.data.items
    found = told.items_named(themes, view["find"])
    code = items.index(view["map_item"]) if view["map_item"] in items else None
    if code is None and len(found) == 1:
        code = int(found[0])
    if code is not None and themes.item_themes[code] >= 0:
        partners = {
            item: rule_change(rule)
            for rule in told.leading_rules(themes, np.array([code]), ITEM_RULES)[::-1]
            for item in (*rule.antecedent, *rule.consequent)
            if item != items[code]
        }
        place = int(themes.item_themes[code]), int(themes.item_subthemes[code])
        return Focus(*place, items[code], tuple(partners.items()))
    subtheme = None if view["subtheme"] is None else view["subtheme"] - 1
    if opened is None or subtheme not in themes.item_subthemes[themes.item_codes(opened)]:
        subtheme = None
    return Focus(opened, subtheme, found=frozenset(themes.rules.data.names(found)))


def found_items(facts: Facts, themes: ItemThemes) -> html.Section:
    found, names = told.items_named(themes, facts.view["find"]), themes.rules.data.items
    rows = [
        html.Li(
            [
                badge(theme),
                html.A(
                    capitalised(readable(names[code])), href=facts.link(theme, item=names[code])
                ),
            ]
        )
        if (theme := int(themes.item_themes[code])) >= 0
        else html.Li([badge(-1), html.Span(f"{capitalised(readable(names[code]))} (in no theme)")])
        for code in found[:_MOST_FOUND]
    ]
    note = f"The {_MOST_FOUND} commonest are listed." if len(found) > _MOST_FOUND else ""
    return panel(
        f"{counted(len(found), 'item')} with “{shortened(facts.view['find'], 40)}”",
        note,
        html.Ul(rows, className="theme-list"),
        html.A("Clear the search", href=facts.link(None)),
    )


def theme_cards(facts: Facts, themes: ItemThemes, best: Best) -> list[Any]:
    seasons, stability = seasons_of(facts), when_ready(facts, STABILITY)

    def card(one: int) -> list[Any]:
        summary, remark = facts.summary[one], facts.remark(one)
        tags = marks(facts, one, best.counts.get(one, 0) if facts.view["only_best"] else 0)
        if stability and stability.verdict(one) == "tentative":
            tags.append("tentative")
        title = html.Span(facts.title(one), className="topic named" if remark.name else "topic")
        # The label is the paper's way to name a cluster, so it shows once one of those is picked.
        is_labelled = facts.view["labels"] not in (None, "distinctive")
        leading, others = told.reach_texts(themes, one)
        return [
            html.Div([badge(one), title], className="summary"),
            html.P(summary.title, className="note") if remark.name else None,
            chips(summary.label.leading, facts.labels.repeated)
            if is_labelled
            else leading_items(summary),
            rule_line(themes, summary),
            html.P(shortened(remark.note, NOTE_LETTERS), className="remark"),
            course(seasons, one),
            html.P(others, className="note small"),
            facts.bar(one, html.B(leading), [counted(summary.size, "rule"), *tags]),
        ]

    return card_list(facts, best, card, [told.outside_text(themes)])


def trust_panel(facts: Facts) -> html.Section:
    title, stability = "How far to trust them", when_ready(facts, STABILITY)
    if stability is None:
        return panel(title, "Repeating the search on halves of the data…")
    groups = [
        html.Div(
            [
                html.P([html.B(f"{group.verdict}: "), f"{group.meaning}."]),
                html.Ul([theme_entry(facts, one) for one in group.themes], className="theme-list"),
            ]
        )
        for group in told.trust(stability)
    ]
    return panel(title, told.trust_lead(stability), html.Div(groups, className="trust"))


def theme_entry(facts: Facts, one: int, note: str = "") -> html.Li:
    link = html.A(facts.title(one), href=facts.link(one))
    return html.Li([badge(one), link, html.Span(note, className="size")])
