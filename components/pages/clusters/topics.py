"""The panel that says where the topics come from, and how good they are at each level."""

from typing import Any

from dash import html

from ....core.ground.phrases import listed
from ...widgets import FIGURE_NAMES, button_link, panel, table
from ..taxonomy import can_regroup
from .facts import Facts

_EXAMPLES = 3


def topics_panel(facts: Facts) -> html.Section | None:
    return _levels(facts) if facts.topics.levels else _families(facts)


def _levels(facts: Facts) -> html.Section:
    view, labels = facts.view, facts.labels
    rows: list[list[Any]] = [
        ["The items", f"{labels.precision:.0%}", f"{labels.repetition_frequency:.0%}"]
    ]
    for level in facts.topics.levels:
        link = html.A(level.name, href=view.link(topic_level=level.name))
        name = html.B(level.name, className="open") if level is facts.level else link
        rows.append([name, f"{level.precision:.0%}", f"{level.repetition_frequency:.0%}"])
    headings = ["Labels by", FIGURE_NAMES["precision"], FIGURE_NAMES["repetition_frequency"]]
    return panel(
        "Topics",
        "A topic is the most specific categories that cover a label. Wider ones fit more rules "
        "but tend to repeat. Click a level to title the cards by it.",
        table(headings, rows, "statistics"),
        facts.level and html.A("Back to the most specific", href=view.link(topic_level=None)),
    )


def _families(facts: Facts) -> html.Section | None:
    view, families = facts.view, facts.topics.families
    if len(families) < 2 or view["merge"] or not can_regroup(facts.analysis):
        return None
    return panel(
        "Product families",
        f"Many clusters are variants of one product, such as {listed(families[:_EXAMPLES])}. "
        "Merge each product's variants to see which families go with each other.",
        button_link(
            "Compare whole families",
            view.without().link(merge=families, only_merged="true"),
            quiet=True,
        ),
    )
