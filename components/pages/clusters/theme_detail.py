"""An open theme, subtheme or item: what goes beside the map, and what goes below it."""

from typing import Any

import numpy as np
from dash import html

from ....core.data.wording import noun_for
from ....core.figures.map_canvas import Focus
from ....core.figures.style import cluster_colour
from ....core.figures.theme_shares import by_month, by_place
from ....core.finding_search.finding import percent
from ....core.ground.phrases import counted
from ....core.pipeline.topics import BY_PLACE, STABILITY
from ....core.summaries import themes as told
from ....core.theme_search.themes import ItemThemes
from ....core.theme_search.titles import capitalised, readable
from ...figures import graph
from ...rule_panel.links import rule_anchor
from ...widgets import badge, chips, figures_row, panel
from .cards import marks
from .detail import notes, report_button, steps
from .facts import Facts
from .map import subtheme_title
from .themes import ITEM_RULES, seasons_of, theme_entry, when_ready

_BEST_RULES, _MOST_ITEMS = 5, 60


def beside_map(facts: Facts, themes: ItemThemes, one: int, focus: Focus) -> list[Any]:
    parts: list[Any]
    if focus.item:
        parts = _item(facts, themes, focus.item)
    elif focus.subtheme is not None:
        parts = _subtheme(facts, themes, one, focus.subtheme)
    else:
        parts = [steps(facts, one), _theme(facts, themes, one), _subthemes(facts, themes, one)]
    return [html.Div(parts, className="stack", id="opened-cluster")]


def under_map(facts: Facts, themes: ItemThemes, one: int) -> html.Div:
    """The theme's best rules and its neighbours."""
    entries = [
        theme_entry(facts, other, counted(count, "rule"))
        for other, count in told.neighbours(themes, one)
    ]
    note = "Rules join it to these." if entries else "No rule joins it to another theme."
    panels = [
        _rules(facts, themes, "The theme's best rules", themes.item_codes(one), _BEST_RULES),
        panel("Neighbouring themes", note, html.Ul(entries, className="theme-list")),
    ]
    return html.Div(panels, className="halves")


def shares(facts: Facts, themes: ItemThemes, one: int) -> html.Div:
    """The theme by month and by place, where the data has those."""
    panels = []
    overall, colour = float(themes.line_shares[one]), cluster_colour(one)
    dashed = "The dashed line is its share overall."
    if seasons := seasons_of(facts):
        season = seasons.themes.get(one)
        plot = by_month(seasons.months, seasons.shares[one], overall, colour)
        note = f"{seasons.sentence(season)} {dashed}" if season else dashed
        panels.append(panel("By month", note, graph("months", plot, "The theme by month")))
    places = when_ready(facts, BY_PLACE) if themes.rules.data.places else None
    if places and len(places.names) > 1:
        plot = by_place(places.names, places.shares[one], overall, colour)
        note = f"The largest by “{places.column}” come first. {dashed}"
        panels.append(panel("By place", note, graph("places", plot, "The theme by place")))
    return html.Div(panels, className="halves")


def _theme(facts: Facts, themes: ItemThemes, one: int) -> html.Section:
    summary, stability = facts.summary[one], when_ready(facts, STABILITY)
    label = [html.Span("Label of its rules", className="note"), chips(summary.label.leading)]
    parts = [
        html.Div([badge(one), html.Span(facts.title(one), className="topic")], className="summary"),
        figures_row(*told.theme_figures(themes, one)),
        html.P(told.trust_text(stability, one) if stability else "", className="note"),
        html.Div(label, className="label"),
        html.P(
            " · ".join([counted(summary.size, "rule"), *marks(facts, one, 0)]), className="note"
        ),
        notes(facts, one),
        report_button(facts, one, " · ".join(told.reach_texts(themes, one))),
    ]
    return html.Section(parts, className="panel opened")


def _subthemes(facts: Facts, themes: ItemThemes, one: int) -> html.Section:
    rows, names = [], themes.rules.data.names
    for part in [*range(len(themes.subtheme_titles[one])), -1]:
        if len(items := themes.subtheme_codes(one, part)):
            link = html.A(subtheme_title(facts, one, part), href=facts.link(one, part))
            size = f"{counted(len(items), 'item')} · {told.share_of(themes, items)}"
            leading = ", ".join(map(readable, names(items[:3])))
            cells = [link, html.Span(size, className="size"), html.P(leading, className="note")]
            rows.append(html.Li(cells))
    return panel("Subthemes", "", html.Ul(rows, className="theme-list subthemes"))


def _subtheme(facts: Facts, themes: ItemThemes, one: int, part: int) -> list[html.Section]:
    data, items = themes.rules.data, themes.subtheme_codes(one, part)
    rows = [
        html.Li(
            [
                html.A(capitalised(readable(name)), href=facts.link(one, item=name)),
                html.Span(told.item_size(themes, code), className="size"),
            ]
        )
        for code, name in zip(items, data.names(items[:_MOST_ITEMS]), strict=False)
    ]
    note = f"{counted(len(items), 'item')}, with {told.share_of(themes, items)}."
    if len(items) > _MOST_ITEMS:
        note += f" The leading {_MOST_ITEMS} are listed; the search finds the others."
    return [
        panel(subtheme_title(facts, one, part), note, html.Ul(rows, className="theme-list items")),
        _rules(facts, themes, "Its best rules", items, _BEST_RULES),
    ]


def _item(facts: Facts, themes: ItemThemes, item: str) -> list[html.Section]:
    data = themes.rules.data
    code, noun = data.items.index(item), noun_for(data)
    count = data.item_counts[code]
    figures = [(f"{noun.capitalize()}s", f"{count:,}", f"{percent(count / len(data))} of all")]
    if data.item_amounts is not None:
        earned = told.money(data.item_amounts[code])
        figures.insert(0, ("Sales", earned, told.share_of(themes, np.array([code]))))
    onward = html.A("All about this item", href=facts.view.on("items").link(item=item))
    return [
        panel(capitalised(readable(item)), "", figures_row(*figures), onward),
        _rules(facts, themes, "Its best rules", np.array([code]), ITEM_RULES),
    ]


def _rules(
    facts: Facts, themes: ItemThemes, title: str, items: np.ndarray, most: int
) -> html.Section:
    rules = told.leading_rules(themes, items, most)
    rows = [html.Li(rule_anchor(facts.view, rule, told.rule_text(themes, rule))) for rule in rules]
    note = "" if rules else "None of the rules in view is about this."
    return panel(title, note, html.Ul(rows, className="theme-list"))
