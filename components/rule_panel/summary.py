"""The rule in words, against chance, over time and beside its relatives."""

from typing import Any

from dash import html

from ...core import Rules
from ...core.data.rules import Rule
from ...core.data.wording import noun_for
from ...core.evidence.named import longer_relatives, shorter_relatives
from ...core.figures.evidence import course
from ...core.finding_search.finding import percent, rule_sentence, side_words
from ...core.ground.phrases import counted
from ...core.statistics.periods import periods
from ..analysis import Analysis
from ..figures import graph
from ..rule_facts import contingency
from ..status import or_status
from ..view import View
from ..widgets import notices, table
from .chance import chance
from .links import rule_anchor

_MOST_LONGER = 8


def summary(analysis: Analysis, rules: Rules, opened: Rules) -> list[Any]:
    rule, relatives = opened[0], _relatives(analysis.view, rules, opened[0])
    if not rules.has_transactions:
        missing = "It came without its transactions, so it cannot be tested against chance."
        return [
            html.P(rule_sentence(rules.data, rule)),
            html.P(missing, className="note"),
            _population(opened),
            contingency(rule, opened.data),
            relatives,
        ]
    tested = or_status(analysis, lambda _: chance(analysis, opened))
    counts = [_population(opened), contingency(rule, opened.data)]
    return [html.Div(tested, className="stack"), *counts, _over_time(opened), relatives]


def _population(opened: Rules) -> html.Ul:
    """What a reader must know of a rule over objects."""
    lines = [f"Counted among: {opened.population}."] if opened.population else []
    if opened.tolerance:
        lines.append("An object counts even if it misses part of the “if”, within the tolerance.")
    if whole := opened.whole_table:
        n_a, n_ab = whole.n_a[0], whole.n_ab[0]
        lines.append(
            f"Among all {whole.n:,} objects it holds for {n_ab:,} of {n_a:,} "
            f"({percent(n_ab / n_a)})."
        )
    return notices(lines)


def _over_time(opened: Rules) -> html.Div | None:
    times = opened.data.times
    if times is None or len((cut := periods(times.values)).starts) < 2:
        return None
    note = f"The band is the 95% interval. The first and last {cut.unit} may be incomplete."
    return html.Div(
        [
            html.H2(f"By {cut.unit}"),
            html.P(note, className="note"),
            graph("course", course(cut, *opened.side_masks(0)), f"The rule by {cut.unit}"),
        ]
    )


def _relatives(view: View, rules: Rules, rule: Rule) -> html.Div:
    def row(relative: Rule) -> list[Any]:
        changed = side_words(rules.data, sorted(set(rule.antecedent) ^ set(relative.antecedent)))
        is_longer = len(relative.antecedent) > len(rule.antecedent)
        link = rule_anchor(view, relative, f"{'Also with' if is_longer else 'Without'} {changed}")
        return [link, *figures(relative.n_ab, relative.n_a)]

    def figures(n_ab: int, n_a: int) -> list[str]:
        return [f"{n_ab:,} of {n_a:,}", percent(n_ab / n_a)]

    longer = longer_relatives(rules, rule)
    rows = [
        [f"All {noun_for(rules.data)}s", *figures(rule.n_b, rule.n)],
        *map(row, shorter_relatives(rules, rule)),
        [html.B("This rule", className="open"), *figures(rule.n_ab, rule.n_a)],
        *(row(rules[index]) for index in longer[:_MOST_LONGER]),
    ]
    note = "" if len(longer) else f"None of the {counted(len(rules), 'rule')} adds an item to it."
    if len(longer) > _MOST_LONGER:
        note = f"These are the {_MOST_LONGER} most reliable of {len(longer):,} longer rules."
    return html.Div(
        [
            html.H2("Shorter and longer rules"),
            table(["If", "Then", "Share"], rows, "statistics"),
            html.P(note, className="note"),
        ]
    )
