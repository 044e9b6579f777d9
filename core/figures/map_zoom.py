"""The map, zoomed to one theme, subtheme or item."""

from collections.abc import Sequence

import numpy as np

from ..clustering.layout import area
from ..ground.phrases import counted
from ..summaries.cluster_map import ClusterMap, Part, Region, Spot
from ..theme_search.titles import capitalised, readable, short_name
from .lettering import Line, broken, half_size
from .map_canvas import MARKED, Canvas, Focus, opening, scatter, shade
from .style import wrapped

_PIXELS_PER_NAME, _PIXELS_PER_DOT = 5_500, 900
_LARGEST_DOT, _LONGEST_NAME = 15, 60


def zoomed_to(region: Region, focus: Focus) -> np.ndarray:
    """The points that must be in view."""
    if focus.subtheme is None:
        return region.outline
    partners = (spot for part in region.parts for spot in part.spots if spot.item in focus.partners)
    return np.append(region.part(focus.subtheme).outline, [spot.place for spot in partners])


def draw_zoomed(canvas: Canvas, drawn: ClusterMap, region: Region, focus: Focus) -> None:
    opened = None if focus.subtheme is None else region.part(focus.subtheme)
    parts = [opened] if opened else region.parts
    unit = _LARGEST_DOT / np.sqrt(max(part.spots[0].size for part in parts) or 1)
    canvas.fill(region, 2.5, opened)
    named = _draw_item(canvas, region, opened, focus, unit) if opened and focus.item else []
    for part in region.parts:
        if part.title:
            _write_title(canvas, region, part, opened)
    for part in parts:
        outline = canvas.at(part.outline)
        spots = [spot for spot in part.spots if spot not in named]
        most = int(area(outline) / _PIXELS_PER_NAME) + 1
        named += _name(canvas, region, spots, unit, outline, 12 if opened else 11, most)
    for part in region.parts:
        spots = [spot for spot in part.spots if spot not in named]
        room = int(area(canvas.at(part.outline)) / _PIXELS_PER_DOT) if part in parts else 0
        canvas.clear_dots(region.index, spots[:room], 0.6 * unit, 2.5, is_open=True)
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


def _draw_item(canvas: Canvas, region: Region, part: Part, focus: Focus, unit: float) -> list[Spot]:
    """The open item, and a line to each item that one of its rules names. Return their spots."""
    spots = {spot.item: spot for one in region.parts for spot in one.spots}
    own = spots.get(focus.item) or Spot(
        focus.item, capitalised(readable(focus.item)), 0, part.spare
    )
    partners = [spots[item] for item in focus.partners if item in spots]
    start, line = canvas.at(own.place), {"color": MARKED, "width": 2}
    for spot in partners:
        points = start + (canvas.at(spot.place) - start) * np.linspace(0, 1, 25)
        canvas.shapes.append(scatter(points[[0, -1]], "lines", line=line, opacity=0.5))
        hover = f"The rule with {wrapped(spot.words, 40)}"
        canvas.targets += [(point, hover, focus.partners[spot.item]) for point in points[4:-4:2]]
        for point in points:
            canvas.letters.reserve(point, 1 + 1j)
    canvas.letters.reserve(start, 10 + 10j)
    canvas.dots(region.index, [own], np.array([11]), True, MARKED)
    look = Line(own.words, 14, 700)
    if not _write_name(canvas, region, own, 11, canvas.window, look):
        lines = broken(look, 160)
        canvas.letters.write(
            lines, start - 1j * (half_size(lines).imag + 12), shade(region.index, 0.9)
        )
    return [
        own,
        *_name(canvas, region, partners, unit, canvas.window, 12, len(partners), is_forced=True),
    ]


def _name(
    canvas: Canvas,
    region: Region,
    spots: Sequence[Spot],
    unit: float,
    outline: np.ndarray,
    size: float,
    most: int,
    is_forced: bool = False,
) -> list[Spot]:
    """Draw and name the first spots that have room for it, and return them."""
    named, radii = [], []
    for spot in spots:
        place, radius = (
            canvas.at(spot.place),
            float(np.clip(unit * spot.size**0.5, 3.5, _LARGEST_DOT)),
        )
        is_free = is_forced or (
            len(named) < most and canvas.letters.is_free(np.array([place]), radius * (1 + 1j))[0]
        )
        if (
            is_free and _write_name(canvas, region, spot, radius, outline, Line("", size))
        ) or is_forced:
            canvas.letters.reserve(place, radius * (1 + 1j))
            named.append(spot)
            radii.append(radius)
    canvas.dots(region.index, named, np.array(radii), is_open=True)
    return named


def _write_name(
    canvas: Canvas, region: Region, spot: Spot, radius: float, outline: np.ndarray, look: Line
) -> bool:
    """Below the dot, or else above or beside it."""
    line = look._replace(text=capitalised(short_name(spot.words, _LONGEST_NAME)))
    for letters in (11, 7.5):
        lines = broken(line, letters * line.size)
        half = half_size(lines) + (radius + 1) * (1 + 1j)
        around = np.array([-1j * half.imag, 1j * half.imag, half.real + 3, -half.real - 3])
        places = canvas.at(spot.place) + around
        if canvas.letters.fit([lines], places, outline, shade(region.index, 0.82)):
            return True
    return False
