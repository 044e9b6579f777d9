"""The panel that says how good the labels are at each level of categories."""

from typing import Any

from dash import html

from ...widgets import FIGURE_NAMES, panel, table
from .facts import Facts


def levels_panel(facts: Facts) -> html.Section | None:
    if not facts.topics.levels:
        return None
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
        "Categories",
        "A card names the most specific categories that cover its label. Wider ones fit "
        "more rules but tend to repeat. Click a level to title the cards by it.",
        table(headings, rows, "statistics"),
        facts.level and html.A("Title them by their items", href=view.link(topic_level=None)),
    )
