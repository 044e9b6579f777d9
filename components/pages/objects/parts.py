"""Pieces that the steps share."""

from collections.abc import Sequence
from typing import Any

from dash import html

from ....core.objects.populations import population_name
from ....core.summaries.objects import ObjectClusterSummary
from ...analysis import Analysis
from ...display.objects import OWN_NAMES
from ...table_parts import share_list
from ...view import View


def trait_list(one: ObjectClusterSummary, most: int | None = None) -> list[Any]:
    title = "More often than in the whole table" if one.traits else "Nothing else sets them apart"
    return [html.P(title, className="note"), share_list(one.traits[:most])]


def rules_link(view: View, numbers: Sequence[int]) -> str:
    """A single cluster opens on all features, unless other pages use its rules as they are."""
    name, own = population_name(numbers), dict[str, str | None].fromkeys(OWN_NAMES.values())
    if len(numbers) == 1 and name != view["population"]:
        own[OWN_NAMES["all_features"]] = "true"
    return view.without().link(stage="rules", rules_of=name, **own)


def rules_anchor(
    analysis: Analysis, numbers: Sequence[int], text: str, kind: str = ""
) -> html.A | None:
    """A guest has the rules of one population only."""
    if analysis.store.read_only and population_name(numbers) != analysis.given["population"]:
        return None
    return html.A(text, href=rules_link(analysis.view, numbers), className=kind)


def page_of(view: View, count: int, step: int) -> tuple[slice, html.Div]:
    """The rows to show of a long list, and the links to the others."""
    start = view["first_row"] if view["first_row"] < count else 0
    stop = min(start + step, count)
    parts = [
        html.Span(f"{start + 1:,} to {stop:,} of {count:,}", className="note"),
        html.A("Previous", href=view.link(first_row=max(start - step, 0))) if start else None,
        html.A("Next", href=view.link(first_row=stop)) if stop < count else None,
    ]
    return slice(start, stop), html.Div(parts, className="row pager")
