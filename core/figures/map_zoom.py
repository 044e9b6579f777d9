"""The map, zoomed to one theme, subtheme or item."""

import numpy as np

from ..clustering.layout import area
from ..ground.phrases import counted
from ..summaries.cluster_map import ClusterMap, Part, Region, Spot
from ..theme_search.titles import capitalised, readable
from .lettering import Line, broken, half_size
from .map_canvas import LARGEST_DOT, MARKED, Canvas, Dots, Focus, opening, scatter, shade
from .style import wrapped

_PIXELS_PER_NAME, _PIXELS_PER_DOT = 5_500, 900
_OPEN_DOT = 11


def zoomed_to(region: Region, focus: Focus) -> np.ndarray:
    """The points that must be in view."""
    if focus.subtheme is None:
        return region.outline
    partners = (
        spot for part in region.parts for spot in part.spots if spot.item in dict(focus.partners)
    )
    return np.append(region.part(focus.subtheme).outline, [spot.place for spot in partners])


def draw_zoomed(canvas: Canvas, drawn: ClusterMap, region: Region, focus: Focus) -> None:
    opened = None if focus.subtheme is None else region.part(focus.subtheme)
    parts = [opened] if opened else region.parts
    largest = max(spot.size for part in parts for spot in part.spots)
    dots = Dots(region.index, LARGEST_DOT / np.sqrt(largest or 1), 3, takes_clicks=True)
    canvas.fill(region, 2.5, opened)
    drawn_spots = _draw_item(canvas, region, opened, focus, dots) if opened and focus.item else []
    for part in region.parts:
        if part.title:
            _write_title(canvas, region, part, opened)
    for part in parts:
        outline, spots = canvas.at(part.outline), [x for x in part.spots if x not in drawn_spots]
        names, others = (
            int(area(outline) / each) + 1 for each in (_PIXELS_PER_NAME, _PIXELS_PER_DOT)
        )
        drawn_spots += canvas.named_dots(spots, dots, outline, 12 if opened else 11, names)
        canvas.clear_dots([spot for spot in spots if spot not in drawn_spots][:others], dots)
    for other in drawn.regions.values():
        if other is not region:
            canvas.fade(other)


def _write_title(canvas: Canvas, region: Region, part: Part, opened: Part | None) -> None:
    outline, ink = (
        canvas.at(part.outline),
        shade(region.index, 0.88 if opened in (None, part) else 0.6),
    )
    canvas.target(
        outline, part.title, counted(part.count, "item"), opening(region.index, part.index)
    )
    for size in (22, 16) if part is opened else (16, 13, 11):
        if canvas.caption(outline, Line(part.title, size, 700), ink):
            return


def _draw_item(canvas: Canvas, region: Region, part: Part, focus: Focus, dots: Dots) -> list[Spot]:
    """The open item, and a line to each item that one of its rules names. Return their spots."""
    spots = {spot.item: spot for one in region.parts for spot in one.spots}
    opens = dict(focus.partners)
    own = spots.get(focus.item) or Spot(
        focus.item, capitalised(readable(focus.item)), 0, part.spare
    )
    partners = [spots[item] for item in opens if item in spots]
    start, line = canvas.at(own.place), {"color": MARKED, "width": 2}
    for spot in partners:
        points = start + (canvas.at(spot.place) - start) * np.linspace(0, 1, 25)
        canvas.shapes.append(scatter(points[[0, -1]], "lines", line=line, opacity=0.5))
        hover = f"The rule with {wrapped(spot.words, 40)}"
        canvas.targets += [(point, hover, opens[spot.item]) for point in points[4:-4:2]]
        canvas.letters.reserve(points, np.full(len(points), 1 + 1j))
    canvas.dots([own], dots._replace(unit=0, least=_OPEN_DOT, colour=MARKED))
    look = Line(own.words, 14, 700)
    if not canvas.write_beside(own, _OPEN_DOT, look, canvas.window, region.index):
        lines = broken(look, 160)
        below = start - 1j * (half_size(lines).imag + _OPEN_DOT)
        canvas.letters.write(lines, below, shade(region.index, 0.9))
    canvas.dots(partners, dots)
    for spot, radius in zip(partners, dots.radii(partners), strict=True):
        canvas.write_beside(spot, radius, Line(spot.words, 12), canvas.window, region.index)
    return [own, *partners]
