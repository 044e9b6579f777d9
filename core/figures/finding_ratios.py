"""Findings against chance. The dashboard draws the same bars in HTML, one finding at a time."""

from ..finding_search.finding import FindingList
from .style import ACCENT, MUTED, Sketch, axis, name_axis, sketch, trace, wrapped


def seen_and_expected(found: FindingList, most: int = 10) -> Sketch:
    """A bar for each count, and a whisker for the interval of the one observed."""
    shown = list(found[:most])
    sentences = [wrapped(one.sentence) for one in shown]
    bars = {"orientation": "h", "hovertext": sentences, "hoverinfo": "text"}
    seen = trace(
        "bar",
        name="Seen",
        x=[one.n_ab for one in shown],
        error_x={
            "array": [one.high * one.expected - one.n_ab for one in shown],
            "arrayminus": [one.n_ab - one.low * one.expected for one in shown],
            "thickness": 1,
        },
        marker={"color": ACCENT},
        **bars,
    )
    expected = [one.expected for one in shown]
    by_chance = trace("bar", name="By chance", x=expected, marker={"color": MUTED}, **bars)
    across = axis(f"{shown[0].noun.capitalize()}s with all its items")
    down = name_axis([one.title for one in shown], 60)
    return sketch(
        [seen, by_chance], 90 + 40 * len(shown), showlegend=True, xaxis=across, yaxis=down
    )
