"""The rules that a family of measures likes best, and how the other measures rank them."""

from typing import Any

import numpy as np
from dash import html

from ....core import Rules
from ....core.data.formulas.catalogue import MEASURES, USUAL
from ....core.data.wording import rule_words
from ....core.figures.ranks import rank_lines
from ....core.ground.phrases import counted
from ....core.measures.study import BestRules, Study
from ...controls import control
from ...figures import graph
from ...rule_panel.links import is_open, rule_anchor
from ...rule_table import formatted
from ...view import View
from ...widgets import notices, table

_MOST_LISTED, _MOST_TIES = 100, 3


def best_rules(view: View, study: Study, rules: Rules, keys: tuple[str, ...]) -> list[Any]:
    best = study.best(keys)
    rows, words = _chosen(best, view["best"], study.top)
    others = [key for key in study.correlation.order if key not in keys]
    axes = (
        others
        if view["axes"] == "others" and others
        else [k for k in study.correlation.order if k in keys]
    )
    opened = next((row for row in rows.tolist() if is_open(view, rules[row])), None)
    lines = rank_lines(rules, rows, axes, study.ranks(rows, axes), opened)
    return [
        html.Div(
            [control(name, view[name], segmented=True) for name in ("best", "axes")],
            className="row",
        ),
        notices([words, *_ties(study, keys)]),
        graph("ranks", lines, "Each best rule's rank on each measure"),
        _listing(view, rules, best, rows),
    ]


def _chosen(best: BestRules, kind: str, top: int) -> tuple[np.ndarray, str]:
    """The rules to draw, and in words which they are."""
    count, votes = len(best.measures), best.votes
    if not len(best.union):
        return best.union, "This measure is undefined on every rule, so it chooses none."
    if count == 1:
        rows, words = best.union, f"The {counted(len(best.union), 'rule')} that it ranks best."
    elif kind == "union":
        rows = best.union
        words = f"{counted(len(rows), 'rule')} made the best {top} of one measure or more."
    elif len(rows := best.intersection):
        words = f"{counted(len(rows), 'rule')} made the best {top} of all {count} measures."
    else:
        rows = best.union[votes == votes.max()]
        words = (
            f"No rule made the best {top} of all {count} measures: they agree overall, but not at "
            f"the very top. Shown instead: {counted(len(rows), 'rule')} "
            f"chosen by {votes.max()} of them."
        )
    if len(rows) > _MOST_LISTED:
        words += f" The {_MOST_LISTED} with most votes are drawn."
    return rows[:_MOST_LISTED], words


def _ties(study: Study, keys: tuple[str, ...]) -> list[str]:
    tops = study.tops
    tied = [key for key in keys if tops[key].tied > tops[key].tied_kept]
    if not tied:
        return []
    tied.sort(key=lambda key: -tops[key].tied)
    cases = [
        f"{MEASURES[key].label} took {tops[key].tied_kept} of {tops[key].tied:,} tied rules"
        for key in tied[:_MOST_TIES]
    ]
    if more := len(tied) - len(cases):
        cases.append(f"{more} more had ties")
    return [f"{'; '.join(cases)}. A tie goes to the rule that is furthest above chance."]


def _listing(view: View, rules: Rules, best: BestRules, rows: np.ndarray) -> html.Div:
    """`rows` is always the start of the union, which is sorted by votes."""
    values = zip(*(formatted(rules, key, rows) for key in USUAL), strict=True)
    body = (
        [
            rule_anchor(view, rules[row], rule_words(rules.data, rules[row])),
            f"{votes} of {len(best.measures)}",
            *cells,
        ]
        for row, votes, cells in zip(rows.tolist(), best.votes, values, strict=False)
    )
    return table(
        ["Rule", "Chosen by", *(MEASURES[key].label for key in USUAL)],
        body,
        "statistics long linked",
    )
