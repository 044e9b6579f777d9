"""The map of themes or clusters, whole or zoomed to one theme, subtheme or item."""

from collections.abc import Mapping
from functools import lru_cache

from ..clustering.layout import frame
from ..summaries.cluster_map import ClusterMap
from .map_canvas import Canvas, Focus
from .map_overview import draw_overview
from .map_zoom import draw_zoomed, zoomed_to
from .style import Sketch, axis, sketch

WIDTH, HEIGHT = 800, 552  # theme-map.css scales a drawing of this size to its panel


def theme_map(
    drawn: ClusterMap,
    names: Mapping[int, str] | None = None,
    focus: Focus | None = None,
    width: int = WIDTH,
) -> Sketch:
    """`names` are the user's own titles. A point's `customdata` opens what lies under it."""
    return _drawing(drawn, frozenset((names or {}).items()), focus or Focus(), width)


@lru_cache(maxsize=32)  # a page is drawn again and again while its other jobs run
def _drawing(
    drawn: ClusterMap, names: frozenset[tuple[int, str]], focus: Focus, width: int
) -> Sketch:
    height = width * HEIGHT // WIDTH
    if focus.cluster is not None and (region := drawn.regions.get(focus.cluster)):
        canvas = Canvas(
            complex(width, height),
            zoomed_to(region, focus),
            0.82 if focus.item else 0.95,
            dict(names),
        )
        draw_zoomed(canvas, drawn, region, focus)
    else:
        canvas = Canvas(complex(width, height), frame(), 1, dict(names))
        draw_overview(canvas, drawn, focus)
    hidden = axis(visible=False, automargin=False)
    return sketch(
        canvas.traces(),
        height,
        width=width,
        margin=dict.fromkeys("lrtb", 0),
        xaxis=hidden | {"range": [0, width]},
        yaxis=hidden | {"range": [0, height]},
        hoverdistance=30,
    )
