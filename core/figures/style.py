"""The look that all figures share. Text and grid colours come from the style sheet, per scheme."""

import html
import re
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Sketch = dict[str, Any]

# Paul Tol's colour-blind-safe schemes: "light" takes black text, "vibrant" suits small marks.
# The second row extends the first, so that no two themes on a map have one colour.
_FILLS = (
    *("#77AADD", "#EE8866", "#44BB99", "#EED566", "#FFAABB", "#88D5F5", "#BBCC33"),
    *("#AA99E6", "#F5B056", "#88CC88", "#DD99D5", "#C4A484", "#8FA8B8", "#E07F8F", "#AAAA00"),
)
MARKS = ("#0077BB", "#33BBEE", "#009988", "#EE7733", "#EE3377", "#CC3311")
ACCENT, MUTED, INK = "#5C7CFA", "#ADB5BD", "#1A1B1E"


def cluster_colour(cluster: int) -> str:
    """Colours repeat, so a cluster always shows its number too. -1 is the unrelated rules."""
    return _FILLS[cluster % len(_FILLS)] if cluster >= 0 else "#DDDDDD"


def plain(text: str) -> str:
    """Users' text for plotly, which would render tags in it."""
    return html.escape(text, quote=False)


class _Wrapper(textwrap.TextWrapper):
    wordsep_re = re.compile(r"(\s+|(?<=\w[-/=_]))")  # as in bread/buns or cap-shape=flat


def wrapped(text: str, width: int = 56, most_lines: int = 6) -> str:
    lines = _Wrapper(width, max_lines=most_lines, placeholder="…").wrap(text)
    return "<br>".join(map(plain, lines))


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 13}},
        "automargin": True,
        "zeroline": False,
        "fixedrange": True,
        **more,
    }


def name_axis(names: Sequence[str], width: int = 30, across: bool = False) -> dict[str, Any]:
    """Names at positions 0, 1, …, so that none is read as a date or merged with another.

    A long name loses its middle, since names often differ only at the end.
    """
    head, tail = 2 * width // 3, width // 3
    texts = [name if len(name) <= width else f"{name[:head]}…{name[1 - tail :]}" for name in names]
    ends = [-0.5, len(names) - 0.5]
    return axis(
        tickvals=list(range(len(names))),
        ticktext=[plain(text) + " " for text in texts],
        range=ends if across else ends[::-1],
        tickangle=-40 if across else 0,
        ticklabeloverflow="allow",
        showgrid=False,
    )


def colour_scale(colours: Sequence[str]) -> list[tuple[float, str]]:
    return [(at / (len(colours) - 1), colour) for at, colour in enumerate(colours)]


def trace(kind: str, /, **properties: Any) -> dict[str, Any]:
    """Nested properties are dicts here: `marker={"color": …}`, and not `marker_color`."""
    return {"type": kind, **properties}


def sketch(traces: Sequence[Any], height: int, **layout: Any) -> Sketch:
    """A figure as plain dicts: plotly's checks take longer than a page, so the tests make them."""
    clear = "rgba(0,0,0,0)"
    shared = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "font": {"family": "Inter, system-ui, sans-serif", "size": 13},
        "showlegend": False,
        "legend": {"orientation": "h", "font": {"size": 12}, "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {
            "align": "left",
            "bgcolor": INK,
            "bordercolor": MUTED,
            "font": {"color": "white"},
        },
        "dragmode": False,
        "xaxis": axis(visible=False),
        "yaxis": axis(visible=False),
    }
    return {"data": list(traces), "layout": shared | layout}


def to_plotly(drawn: Sketch) -> "Figure":
    from plotly.graph_objects import Figure  # slow to import, and most programs draw nothing

    return Figure(drawn)
