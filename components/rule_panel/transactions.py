"""The transactions that support or contradict the rule, a few at a time."""

from typing import Any

from dash import html

from ...core import Rules
from ...core.data.wording import noun_for
from ...core.evidence.witnesses import Witness, Witnesses, described
from ...core.finding_search.finding import side_words
from ..analysis import Analysis
from ..view import View
from ..widgets import button_link

_PER_LEAF, _FEW_ITEMS, _MOST_ITEMS = 10, 5, 500


def transactions(analysis: Analysis, rules: Rules, opened: Rules) -> list[Any]:
    view, rule, witnesses = analysis.view, opened[0], Witnesses(opened)
    is_for = view["evidence"] == "supporting"
    found = witnesses.supporting if is_for else witnesses.contradicting
    left, right = (side_words(rules.data, side) for side in (rule.antecedent, rule.consequent))
    which = f"have {left}, {'and also' if is_for else 'but not'} {right}"
    own = {*rule.antecedent, *rule.consequent}
    if opened.tolerance:
        link = "and also have" if is_for else "but do not have"
        which, own = f"meet {left} within the tolerance, {link} {right}", set()
    if not len(found):
        return [html.P(f"No {noun_for(rules.data)}s {which}.")]
    last = -(-len(found) // _PER_LEAF)
    leaf = min(view["leaf"], last)
    start = (leaf - 1) * _PER_LEAF
    shown = found[start : start + _PER_LEAF]
    place = f"{start + 1:,} to {start + len(shown):,} of {len(found):,}"
    return [
        html.P(f"These {which}.", className="note"),
        _turner(view, leaf, last, place),
        html.Ol([_entry(one, own) for one in described(rules.data, shown)], className="witnesses"),
    ]


def _turner(view: View, leaf: int, last: int, place: str) -> html.Div:
    turns = {"First": 1, "Previous": leaf - 1, "Next": leaf + 1, "Last": last}
    buttons = (
        button_link(text, view.link(leaf=to), quiet=True)
        if to != leaf and 1 <= to <= last
        else html.Span(text, className="button quiet", **dict[str, Any]({"aria-disabled": "true"}))
        for text, to in turns.items()
    )
    return html.Div([html.Span(place), *(buttons if last > 1 else ())], className="row steps")


def _entry(witness: Witness, own: set[str]) -> html.Li:
    """`own` are the items that it is known to have, which are not listed again."""
    facts = [html.Span([f"{name} ", html.B(text)]) for name, text in witness.facts.items() if text]
    others = [item for item in witness.items if item not in own]
    shown = _FEW_ITEMS if own else _MOST_ITEMS
    few, rest = others[:shown], others[shown:]
    start = "Also: " if own else ""
    parts: list[Any] = [
        html.Div(facts, className="row"),
        html.P(start + ", ".join(few) if few else "Nothing else.", className="note"),
    ]
    if rest:
        text = ", ".join(rest[:_MOST_ITEMS]) + (", …" if len(rest) > _MOST_ITEMS else "")
        parts.append(html.Details([html.Summary(f"{len(rest):,} more"), text], className="note"))
    return html.Li(parts)
