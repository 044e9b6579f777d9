"""The whole map: every region with its title, and bridges between them."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from ..clustering.layout import area, centroid, depth
from ..summaries.cluster_map import ClusterMap, Region
from ..theme_search.titles import is_abbreviated, short_name
from .lettering import Line, broken
from .map_canvas import MARKED, Canvas, Dots, Focus, Mark, scatter, shade

_LARGEST_DOT, _PIXELS_PER_DOT, _PIXELS_PER_NAME = 11, 260, 11_000
_LARGE_PART, _LEADING, _NAMED_DOT = 0.11, 4, 4
_BRIDGE, _BRIDGE_INSET, _LONGEST_BRIDGE = "#66707D", 11, 300
_BENDS = (0, 0.35, -0.35)


def draw_overview(canvas: Canvas, drawn: ClusterMap, focus: Focus) -> None:
    regions = [region for one, region in drawn.regions.items() if one not in focus.faded]
    for one in drawn.regions.keys() & focus.faded:
        canvas.fade(drawn.regions[one])
    for region in regions:
        canvas.fill(region, 0.8)
        canvas.target_region(region)
        _write_title(canvas, region)
    most = max((link.rules for link in drawn.links), default=1)
    for one, other, count in drawn.links:
        _bridge(canvas, drawn.regions[one], drawn.regions[other], 1.2 + 3 * (count / most) ** 0.5)
    sizes = (spot.size for region in regions for part in region.parts for spot in part.spots)
    unit = _LARGEST_DOT / np.sqrt(max(sizes, default=0) or 1)
    for region in regions:
        _draw_inside(canvas, region, focus, unit)


def _write_title(canvas: Canvas, region: Region) -> None:
    outline, ink = canvas.at(region.outline), shade(region.index, 0.88)
    places = canvas.room(outline, 7)[:16]
    if not canvas.letters.fit(_titles(canvas, region), places, outline, ink, margin=5 + 4j):
        first = Line(short_name(canvas.title(region)[0], 32), 11, 700)
        canvas.letters.write(broken(first, 0.8 * np.ptp(outline.real)), centroid(outline), ink)

    # The number goes near the top, where it ties the region to its card.
    room = canvas.room(outline, 6)
    room = room[(depth(outline, room) > 13) & canvas.letters.is_free(room, 9 + 9j)]
    for place in room[np.argsort(-room.imag + 0.4 * abs(room.real - centroid(outline).real))[:1]]:
        canvas.marks.append(Mark(place, 9, shade(region.index, -0.88)))
        canvas.letters.write([Line(str(region.index + 1), 10.5, 700)], place, ink)
        canvas.letters.reserve(place, 10 + 10j)


def _titles(canvas: Canvas, region: Region) -> Iterator[list[Line]]:
    """A region's title in ever smaller forms. Its later parts go before it gets too small."""
    (first, *others), outline = canvas.title(region), canvas.at(region.outline)
    top, width = float(np.clip(np.sqrt(area(outline)) / 8.5, 14, 23)), np.ptp(outline.real)
    for kept in range(len(others), -1, -1):
        for size in (top, max(0.85 * top, 13)):
            for room in (0.8 * width, 0.55 * width):
                lines = broken(Line(first, round(size, 1), 700), room)
                for text in others[:kept]:
                    own = broken(Line(text, round(max(0.66 * size, 11), 1), 500), room)
                    lines += own if len(own) == 1 or not kept - 1 else [Line(text, 11, 500)]
                yield [*lines, Line(region.note, 10.5)]
    yield broken(Line(first, 12, 700), 0.7 * width)


def _bridge(canvas: Canvas, one: Region, other: Region, width: float) -> None:
    """The shortest line from just inside one region to just inside the other that meets no text."""
    starts, stops = (_near_edge(canvas, *pair) for pair in ((one, other), (other, one)))
    starts, spans = np.repeat(starts, len(stops)), (stops - starts[:, None]).ravel()
    steps = np.linspace(0, 1, 25)
    for choice in np.argsort(abs(spans))[: np.count_nonzero(abs(spans) < _LONGEST_BRIDGE)]:
        for bend in _BENDS if abs(spans[choice]) < 60 else _BENDS[1:]:
            curve = starts[choice] + spans[choice] * (steps + 1j * bend * steps * (1 - steps))
            if canvas.letters.is_free(curve, 2 + 2j).all():
                looks = {"line": {"color": _BRIDGE, "width": round(width, 1)}, "opacity": 0.7}
                canvas.shapes.append(scatter(curve, "lines", **looks))
                canvas.marks += [Mark(end, width / 2 + 2, _BRIDGE) for end in curve[[0, -1]]]
                canvas.letters.reserve(curve[::2], np.full(len(curve[::2]), 3 + 3j))
                return


def _near_edge(canvas: Canvas, region: Region, towards: Region) -> np.ndarray:
    """A few points just inside a region, on the side of another."""
    outline = canvas.at(region.outline)
    room = canvas.room(outline, 6)
    room = room[abs(depth(outline, room) - _BRIDGE_INSET) < 2]
    return room[np.argsort(abs(room - canvas.at(centroid(towards.outline))))[:18:3]]


def _draw_inside(canvas: Canvas, region: Region, focus: Focus, unit: float) -> None:
    """The leading items and the larger subthemes, as far as the title leaves room."""
    outline, said, dots = (
        canvas.at(region.outline),
        canvas.title(region),
        Dots(region.index, unit, 1.3),
    )
    spots = [spot for part in region.parts for spot in part.spots]
    found = [spot for spot in spots if spot.item in focus.found]
    canvas.dots(found, Dots(region.index, 0, 4, takes_clicks=True, colour=MARKED))
    for part in region.parts:
        is_large = part.index >= 0 and area(part.outline) > _LARGE_PART * area(region.outline)
        if is_large and part.title not in said:
            line = Line(part.title, 10.5, 600)
            if canvas.caption(canvas.at(part.outline), line, shade(region.index, 0.62)):
                said.append(part.title)
    leading = [spot for part in region.parts for spot in part.spots[:_LEADING]]
    large = compress(leading, dots.radii(leading) > _NAMED_DOT)
    others = sorted(
        (spot for spot in large if spot.words not in said and not is_abbreviated(spot.words)),
        key=lambda spot: -spot.size,
    )
    named = canvas.named_dots(others, dots, outline, 9.5, int(area(outline) / _PIXELS_PER_NAME))
    rooms = (int(area(canvas.at(part.outline)) / _PIXELS_PER_DOT) + 1 for part in region.parts)
    spots = [x for part, room in zip(region.parts, rooms, strict=True) for x in part.spots[:room]]
    canvas.clear_dots([spot for spot in spots if spot not in named], dots)
