"""The Clusters page for a table: its profiles by area, beside a card for each or the open one."""

from typing import Any

from dash import html

from ....core.data.wording import item_words
from ....core.figures.tables import profile_areas
from ....core.ground.phrases import counted, shortened
from ....core.summaries.profiles import (
    ProfilesSummary,
    ProfileSummary,
    rules_in_words,
    summarise_profiles,
)
from ....core.tables.outcome import likely_outcome
from ....core.tables.profiles import Profiles
from ...exhibits import add_to_report
from ...figures import graph
from ...notes import cluster_subject
from ...rule_panel.links import rule_anchor
from ...table_parts import card_heading, profile_facts
from ...widgets import notices, panel
from .detail import notes, rules_table, steps
from .facts import Facts
from .notebook import notebook

_NOTE_LETTERS = 140


def profile_view(facts: Facts, found: Profiles) -> list[Any]:
    view, summary = facts.view, summarise_profiles(found)
    opened = None if view["cluster"] is None else view["cluster"] - 1
    if opened is None or opened not in facts.order:
        opened, right, below = None, _cards(facts, summary), None
    else:
        right, below = (
            _opened(facts, found, opened),
            rules_table(facts, opened) if facts.size(opened) else None,
        )
    column = html.Div(right, className="stack", id="cluster-column")
    if found.of_questions:
        body = html.Div([column, notebook(facts)], className="stack")
    else:
        left = html.Div([_map(facts, summary, opened), notebook(facts)], className="stack")
        body = html.Div([left, column], className="atlas")
    lead = html.P([summary.lead, " ", _to_drivers(facts, found)])
    return [notices(facts.summary.warnings, kind="warning"), lead, body, below]


def _to_drivers(facts: Facts, found: Profiles) -> html.A | None:
    findings = facts.view.on("findings")
    if facts.analysis.store.read_only:
        return None
    if found.outcome:
        return html.A("See what drives it", href=findings.keeping(outcome=found.outcome.item))
    if likely := likely_outcome(data := found.rules.data):
        text = f"Explain “{item_words(data, likely.item)}”"
        return html.A(text, href=findings.keeping(outcome=likely.item))
    return html.A("Choose an outcome", href=findings.link())


def _map(facts: Facts, summary: ProfilesSummary, opened: int | None) -> html.Section:
    names = {one: remark.name for one, remark in facts.remarks.items()}
    figure = profile_areas(summary, names, opened)
    return panel(
        "Map", summary.map_note, graph("profiles", figure, "The profiles by their number of rows")
    )


def _cards(facts: Facts, summary: ProfilesSummary) -> list[Any]:
    def card(one: ProfileSummary) -> html.A:
        note = shortened(facts.remark(one.index).note, _NOTE_LETTERS)
        parts = [*_heading(facts, one), *profile_facts(summary, one)]
        link = facts.view.link(cluster=one.index + 1)
        return html.A(
            [*parts, html.P(note, className="remark")], href=link, className="card profile"
        )

    footer: list[Any] = ["Click a profile for its rules, or to name it. "]
    if facts.summary.unrelated:
        text = f"{counted(facts.summary.unrelated, 'rule')} across profiles"
        footer.append(html.A(text, href=facts.view.link(cluster=0)))
    cards = html.Div(list(map(card, summary.profiles)), className="cards")
    return [cards, html.P(footer, className="note")]


def _heading(facts: Facts, one: ProfileSummary) -> list[Any]:
    name = facts.remark(one.index).name
    return [card_heading(one.index, name or one.title), html.P(one.title if name else "")]


def _opened(facts: Facts, found: Profiles, index: int) -> list[Any]:
    summary = summarise_profiles(found)
    if index < 0:
        parts: list[Any] = [html.P("Most rows of each of these rules lie outside any one profile.")]
    else:
        one, analysis = summary.profiles[index], facts.analysis
        subject = cluster_subject(analysis, found, index, facts.title(index))
        picture = html.Div(profile_facts(summary, one)[1:], className="profile")
        parts = [
            *_heading(facts, one),
            *profile_facts(summary, one),
            notes(facts, index),
            add_to_report(analysis, summary.noun, subject, f"{one.size}.", picture, found),
        ]
    words = [steps(facts, index), html.Section(parts, className="panel opened profile")]
    return [
        html.Div(words, className="stack", id="opened-cluster"),
        _best_rules(facts, found, index),
    ]


def _best_rules(facts: Facts, found: Profiles, index: int) -> html.Section | None:
    lines = [
        html.Li([rule_anchor(facts.view, rule, title), html.P(sentence)])
        for rule, title, sentence in (rules_in_words(found, index) if index >= 0 else ())
    ]
    note = "Rules that beat chance and belong to this profile. They are counted in all rows."
    listing = html.Ul(lines, className="profile-rules")
    return panel("What holds here", note, listing) if lines else None
