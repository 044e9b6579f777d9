"""A card for each cluster: its label and what is behind it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from dash import html

from ....core.clustering.worth import RANKINGS
from ....core.data.wording import items_words, noun_for
from ....core.ground.phrases import counted, shortened
from ...controls import control
from ...widgets import badge, button_link, chips
from .best import Best
from .facts import Facts

NOTE_LETTERS = 140
_MORE, _MOST_PATTERNS = 48, 2


def unrelated_text(facts: Facts) -> str:
    if facts.clusters.follows_paper:
        return "These rules share nothing with any cluster's most typical rule."
    return f"These rules belong to no {facts.summary.noun}."


def card_list(
    facts: Facts, best: Best, card: Callable[[int], list[Any]], legend: list[str]
) -> list[Any]:
    """The cards in their order, and what goes with them. `card` gives the parts of one."""
    view, kept = facts.view, set(best.kept)
    numbered = [one for one in facts.order if one >= 0 and one in kept]
    shown = min(view["shown"], len(numbered))
    parts = {one: card(one) for one in numbered[:shown]}
    if -1 in kept:
        parts[-1] = _card(facts, best, -1)
    links = [
        html.A(own, href=facts.link(one), className="card cluster") for one, own in parts.items()
    ]
    footer: list[Any] = []
    if hidden := len(numbered) - shown:
        text = f"Show {min(hidden, _MORE)} more" + (f" of {hidden:,}" if hidden > _MORE else "")
        footer.append(button_link(text, view.link(shown=shown + _MORE), quiet=True))
    footer.append(html.P(" ".join(legend), className="note"))
    return [
        _ranking(facts),
        html.Div(links, className="cards"),
        html.Div(footer, className="row"),
        best.bar,
    ]


def cards(facts: Facts, best: Best) -> list[Any]:
    return card_list(facts, best, partial(_card, facts, best), _legend(facts))


def _ranking(facts: Facts) -> html.Div:
    words = RANKINGS | {"transactions": f"{noun_for(facts.clusters.rules.data)}s".capitalize()}
    choices = {key: words[key] for key in facts.summary.rankings}
    switch = control("rank_by", facts.rank_by, choices=choices, segmented=True, size="xs")
    return html.Div([html.Span("Rank by"), switch], className="row ranking")


def _legend(facts: Facts) -> list[str]:
    parts = []
    if facts.clusters.rules.has_transactions:
        noun = noun_for(facts.clusters.rules.data)
        parts.append(f"A cluster covers the {noun}s that hold all items of one of its rules.")
    if facts.worth:
        parts.append(
            f"Their value is their whole “{facts.worth.column}”, so two clusters can share some."
        )
        parts += facts.worth.notices
    if facts.labels.repeated:
        parts.append("A dashed item is in other labels too.")
    return parts


def _card(facts: Facts, best: Best, cluster: int) -> list[Any]:
    return [
        summary(facts, cluster),
        html.P(_behind(facts, cluster), className="note"),
        html.P(shortened(facts.remark(cluster).note, NOTE_LETTERS), className="remark"),
        reach(facts, cluster, best.counts.get(cluster, 0)),
    ]


def summary(facts: Facts, cluster: int) -> html.Div:
    """A cluster's number, title, label and categories."""
    parts: list[Any] = [badge(cluster)]
    kind = "topic named" if facts.remark(cluster).name else "topic"
    parts.append(html.Span(facts.title(cluster), className=kind))
    if cluster >= 0:
        data, labels = facts.clusters.rules.data, facts.labels
        leading = items_words(data, labels[cluster].leading)
        parts.append(chips(leading, items_words(data, labels.repeated)))
        if facts.topics.levels and not facts.level:
            parts.append(html.P(f"In {facts.summary[cluster].category}", className="note category"))
    return html.Div(parts, className="summary")


def reach(facts: Facts, cluster: int, best: int = 0) -> html.P:
    """A cluster's transactions, their value and its rules."""
    one, worth, text = facts.summary[cluster], facts.summary.worth, ""
    if cluster >= 0 and one.transactions is not None:
        text = f"{counted(one.transactions, noun_for(facts.clusters.rules.data))} ({one.share:.1%})"
    if cluster >= 0 and worth and one.value is not None:
        text += f", worth {worth.spelled(one.value)}"
        text += f" ({one.value / worth.total:.1%})" if worth.total > 0 else ""
    counts = [counted(facts.size(cluster), "rule"), *marks(facts, cluster, best)]
    return facts.bar(cluster, text, counts)


def marks(facts: Facts, cluster: int, best: int) -> list[str]:
    """A cluster's starred rules and best rules, where it has any."""
    starred = [f"★ {facts.stars[cluster]}"] if cluster in facts.stars else []
    return [*starred, f"{best} best"] if best else starred


def _behind(facts: Facts, cluster: int) -> str:
    if cluster < 0:
        return unrelated_text(facts)
    label = facts.summary[cluster].label
    if not label.patterns:
        return str(facts.summary[cluster].rule or "")
    patterns = [f"{a} ⇒ {c}" for a, c, _ in label.patterns[:_MOST_PATTERNS]]
    if more := len(label.patterns) - len(patterns):
        patterns.append(f"and {more:,} more")
    each = " each" if len(label.patterns) > 1 else ""
    return f"{'; '.join(patterns)} (in {counted(label.patterns[0][2], 'rule')}{each})"
