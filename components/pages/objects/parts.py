"""Pieces that the steps share."""

from collections.abc import Sequence

from dash import html

from ....core.finding_search.finding import percent
from ....core.objects.clusters import ObjectCluster
from ....core.objects.populations import population_name
from ...analysis import Analysis
from ...display.objects import OWN_NAMES
from ...figures.objects import briefly
from ...figures.style import cluster_colour
from ...view import View


def badge(cluster: ObjectCluster) -> html.Span:
    colour = cluster_colour(cluster.number - 1)
    return html.Span(cluster.number, className="badge", style={"background": colour})


def short_name(cluster: ObjectCluster) -> str:
    return briefly(dict(zip(cluster.features, cluster.star.values, strict=True)))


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


def trait_list(cluster: ObjectCluster, table_size: int, most: int) -> html.Ul:
    lines = [
        html.Li(
            [
                html.Span(trait.item),
                html.B(percent(trait.count / cluster.size)),
                html.Span(f"vs {percent(trait.table_count / table_size)}", className="note"),
            ],
            title="The share among the members, and among all objects.",
        )
        for trait in cluster.traits[:most]
    ]
    nothing = html.Li("Nothing else sets them apart.", className="note")
    return html.Ul(lines or nothing, className="shares")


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
