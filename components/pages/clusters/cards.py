"""A card for each cluster: its label and what is behind it."""

from typing import Any

from dash import html

from ....core.clustering.worth import RANKINGS
from ....core.ground.phrases import counted, shortened
from ...controls import control
from ...figures.style import cluster_colour
from ...widgets import button_link, chips
from .best import Best
from .facts import Facts

_MORE, _MOST_PATTERNS, _NOTE_LETTERS = 48, 2, 140
UNRELATED = "These rules share nothing with any cluster's most typical rule."


def cards(facts: Facts, best: Best) -> list[Any]:
    view, kept = facts.view, set(best.kept)
    numbered = [one for one in facts.order if one >= 0 and one in kept]
    shown = min(view["shown"], len(numbered))
    links = [_card(facts, one, best) for one in numbered[:shown]]
    if -1 in kept:
        links.append(_card(facts, -1, best))
    footer: list[Any] = []
    if hidden := len(numbered) - shown:
        text = f"Show {min(hidden, _MORE)} more" + (f" of {hidden:,}" if hidden > _MORE else "")
        footer.append(button_link(text, view.link(shown=shown + _MORE), quiet=True))
    footer.append(html.P(" ".join(_legend(facts)), className="note"))
    return [
        _ranking(facts),
        html.Div(links, className="cards"),
        html.Div(footer, className="row"),
        best.bar,
    ]


def _ranking(facts: Facts) -> html.Div:
    choices = {key: RANKINGS[key] for key in facts.summary.rankings}
    switch = control("rank_by", facts.rank_by, choices=choices, segmented=True, size="xs")
    naming = "" if facts.analysis.store.read_only else ", or to name it"
    lead = html.P(f"Click a card for its rules{naming}.", className="note")
    return html.Div([lead, html.Span("Rank by"), switch], className="row ranking")


def _legend(facts: Facts) -> list[str]:
    parts = []
    if facts.clusters.rules.has_transactions:
        parts.append("A cluster covers the transactions that hold all items of one of its rules.")
    if facts.worth:
        parts.append(
            f"Their value is their whole “{facts.worth.column}”, so two clusters can share some."
        )
        parts += facts.worth.notices
    if facts.labels.repeated:
        parts.append("A dashed item is in other labels too.")
    return parts


def _card(facts: Facts, cluster: int, best: Best) -> html.A:
    parts = [
        summary(facts, cluster),
        html.P(_behind(facts, cluster), className="note"),
    ]
    if note := facts.remark(cluster).note:
        parts.append(html.P(shortened(note, _NOTE_LETTERS), className="remark"))
    return html.A(
        [*parts, reach(facts, cluster, best.counts.get(cluster, 0))],
        href=facts.view.link(cluster=cluster + 1),
        className="card cluster",
    )


def summary(facts: Facts, cluster: int) -> html.Div:
    """A cluster's number, name or topic, and label."""
    number = str(cluster + 1) if cluster >= 0 else "–"
    parts: list[Any] = [
        html.Span(number, className="badge", style={"background": cluster_colour(cluster)})
    ]
    is_named = bool(facts.remark(cluster).name)
    if cluster < 0 or is_named or facts.topic(cluster):  # any other title would repeat the label
        parts.append(
            html.Span(facts.title(cluster), className="topic named" if is_named else "topic")
        )
    if cluster >= 0:
        parts.append(chips(facts.labels[cluster].leading, facts.labels.repeated))
    return html.Div(parts, className="summary")


def reach(facts: Facts, cluster: int, best: int = 0) -> html.P:
    """A cluster's transactions, their value and its rules, over a bar of what it is ranked by."""
    one, worth, text = facts.summary[cluster], facts.summary.worth, ""
    if cluster >= 0 and one.transactions is not None:
        text = f"{counted(one.transactions, 'transaction')} ({one.share:.1%})"
    if cluster >= 0 and worth and one.value is not None:
        text += f", worth {worth.spelled(one.value)}"
        text += f" ({one.value / worth.total:.1%})" if worth.total > 0 else ""
    marks = [f"★ {facts.stars[cluster]}"] if cluster in facts.stars else []
    marks += [f"{best} best"] if best else []
    size = html.Span(" · ".join([counted(facts.size(cluster), "rule"), *marks]), className="size")
    length = facts.lengths[cluster] if cluster >= 0 else 0
    bar = {"--reach": f"{length:.1%}", "--fill": cluster_colour(cluster)}
    return html.P([text, size], className="reach", style=bar)


def _behind(facts: Facts, cluster: int) -> str:
    if cluster < 0:
        return UNRELATED
    label = facts.summary[cluster].label
    if not label.patterns:
        return str(facts.summary[cluster].rule or "")
    patterns = [f"{a} ⇒ {c}" for a, c, _ in label.patterns[:_MOST_PATTERNS]]
    if more := len(label.patterns) - len(patterns):
        patterns.append(f"and {more:,} more")
    each = " each" if len(label.patterns) > 1 else ""
    return f"{'; '.join(patterns)} (in {counted(label.patterns[0][2], 'rule')}{each})"
