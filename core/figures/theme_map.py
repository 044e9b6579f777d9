"""The map of themes or clusters, whole or zoomed to one theme, subtheme or item."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import numpy as np

from ..clustering.layout import centroid, depth, frame
from ..ground.phrases import shortened
from ..summaries.cluster_map import ClusterMap, Part, Region, Spot
from ..theme_search.titles import SEPARATOR, capitalised, readable, short_name
from .lettering import Lettering, Line, broken, half_size
from .style import Sketch, axis, cluster_colour, sketch, wrapped

WIDTH, HEIGHT = 800, 552
_WHITE, _BLACK, _GREY, _FOUND = "#FFFFFF", "#101114", "#868E96", "#D6336C"
_LINK = "#5F6B7A"
_TINTS = (0.3, 0.48, 0.38, 0.55)  # neighbouring subthemes differ a little


@dataclass(frozen=True)
class Focus:
    """What is open, from the widest to the narrowest, and what is marked."""

    cluster: int | None = None
    subtheme: int | None = None  # -1 is the items in none
    item: str = ""
    partners: Mapping[str, str] = field(
        default_factory=dict
    )  # item → what a click on its line does
    found: Collection[str] = ()  # items that a search names
    faded: Collection[int] = ()  # clusters


def theme_map(
    drawn: ClusterMap,
    names: Mapping[int, str] | None = None,
    focus: Focus | None = None,
    size: tuple[int, int] = (WIDTH, HEIGHT),
) -> Sketch:
    """`names` are the user's own titles. A click's `customdata` opens what lies under it."""
    canvas = _Canvas(drawn, names or {}, focus or Focus(), complex(*size))
    hidden = axis(visible=False, automargin=False)
    return sketch(
        canvas.traces(),
        size[1],
        margin=dict.fromkeys("lrtb", 0),
        xaxis=hidden | {"range": [0, size[0]]},
        yaxis=hidden | {"range": [0, size[1]]},
        hoverdistance=30,
    )


def _mixed(colour: str, other: str, share: float) -> str:
    one, two = (np.array(list(bytes.fromhex(text[1:]))) for text in (colour, other))
    return "#" + bytes(np.round(one + share * (two - one)).astype(np.uint8)).hex()


def _xy(points: Any) -> dict[str, Any]:
    points = np.asarray(points, complex)
    return {
        "type": "scatter",
        "x": points.real.round(1).tolist(),
        "y": points.imag.round(1).tolist(),
    }


def _shape(outline: np.ndarray, fill: str, edge: str, width: float, **more: Any) -> dict[str, Any]:
    line = {"color": edge, "width": width, "simplify": False}
    looks = {"mode": "lines", "fill": "toself", "fillcolor": fill, "line": line}
    return _xy(np.append(outline, outline[0])) | looks | {"hoverinfo": "skip", **more}


def _opens(cluster: int, subtheme: int | None = None, item: str = "") -> str:
    part = "" if subtheme is None else subtheme + 1
    return urlencode({"cluster": cluster + 1, "subtheme": part, "map_item": item, "find": ""})


class _Canvas:
    """One drawing, in pixels. Texts are placed in order of importance, each where there is room."""

    def __init__(self, drawn: ClusterMap, names: Mapping[int, str], focus: Focus, size: complex):
        self.drawn, self.names, self.focus, self.size = drawn, names, focus, size
        self.region = None if focus.cluster is None else drawn.regions.get(focus.cluster)
        self.part = None
        if self.region and focus.subtheme is not None:
            self.part = self.region.part(focus.subtheme)
        shown = self.part.outline if self.part else self.region.outline if self.region else frame()
        if self.region and focus.item:
            spots = (spot for part in self.region.parts for spot in part.spots)
            shown = np.append(shown, [spot.place for spot in spots if spot.item in focus.partners])
        low, high = (complex(end(shown.real), end(shown.imag)) for end in (np.min, np.max))
        self.scale = min(size.real / (high - low).real, size.imag / (high - low).imag)
        self.scale *= 0.9 if self.region else 1
        self.shift = size / 2 - self.scale * (low + high) / 2
        self.window = np.array([0, size.real, size, 1j * size.imag])
        self.letters = Lettering()
        self.shapes: list[dict[str, Any]] = []
        self.marks: list[dict[str, Any]] = []
        self.targets: list[tuple[complex, str, str]] = []  # place, hover text, what it opens

    def at(self, points: Any) -> Any:
        return self.scale * points + self.shift

    def traces(self) -> list[dict[str, Any]]:
        if self.region:
            self._draw_opened(self.region)
        else:
            for region in self.drawn.regions.values():
                self._draw_closed(region)
            self._draw_links()
        places, hovers, opens = zip(*self.targets, strict=True) if self.targets else ((),) * 3
        # Plotly reports no click on a fill, so an unseen grid of points lies over each one.
        grid = _xy(places) | {"mode": "none", "hoverinfo": "text"}
        grid |= {"hovertext": list(hovers), "customdata": list(opens)}
        return [*self.shapes, grid, *self.marks, self.letters.trace()]

    def _title(self, region: Region) -> str:
        return self.names.get(region.index) or region.title

    def _hover(self, region: Region) -> str:
        return (
            f"<b>{wrapped(f'{region.index + 1}. {self._title(region)}', 40)}</b><br>{region.note}"
        )

    def _room(self, outline: np.ndarray, spacing: float = 14) -> np.ndarray:
        """Points of an outline that are in view, the most central first."""
        x, y = np.arange(0, self.size.real, spacing), np.arange(0, self.size.imag, spacing)
        x, y = (
            own[(own > ends.min()) & (own < ends.max())]
            for own, ends in ((x, outline.real), (y, outline.imag))
        )
        points = np.append(centroid(outline), x + 1j * y[:, None])
        inside = np.minimum(depth(outline, points), depth(self.window, points))
        return points[np.argsort(-inside, kind="stable")[: np.count_nonzero(inside > 0)]]

    def _target(self, outline: np.ndarray, hover: str, opens: str) -> None:
        self.targets += [(point, hover, opens) for point in self._room(outline, 28)]

    def _fill(self, region: Region, edge: float) -> None:
        colour = cluster_colour(region.index)
        for turn, part in enumerate(region.parts):
            is_aside = self.part is not None and part is not self.part
            tint = (
                0.72
                if is_aside
                else 0.62
                if part.title and part.index < 0
                else _TINTS[turn % len(_TINTS)]
            )
            self.shapes.append(
                _shape(self.at(part.outline), _mixed(colour, _WHITE, tint), _WHITE, edge)
            )
        self.shapes.append(_shape(self.at(region.outline), "rgba(0,0,0,0)", colour, edge + 1))

    def _draw_faded(self, region: Region) -> None:
        outline, colour = self.at(region.outline), cluster_colour(region.index)
        self.shapes.append(_shape(outline, colour, colour, 0, opacity=0.2))
        self._target(outline, self._hover(region), _opens(region.index))
        line = Line(self._title(region).split(SEPARATOR)[0], 13, 500)
        for point in self._room(outline)[:1]:
            choices = (broken(line, width) for width in (170, 110, 70))
            seen = (
                one
                for one in choices
                if half_size(one).real < min(point.real, self.size.real - point.real)
                and half_size(one).imag < depth(self.window, np.array(point))
            )
            self.letters.fit(seen, np.array([point]), outline, _GREY)

    def _draw_closed(self, region: Region) -> None:
        if region.index in self.focus.faded:
            return self._draw_faded(region)
        outline, colour = self.at(region.outline), cluster_colour(region.index)
        self._fill(region, 0.8)
        self._target(outline, self._hover(region), _opens(region.index))
        ink, choices = _mixed(colour, _BLACK, 0.88), list(self._headings(region, outline))
        if not self.letters.fit(choices, self._room(outline, 8)[:12], outline, ink):
            self.letters.write(choices[-1], centroid(outline), ink)
        for part in region.parts:
            if part.index >= 0 and part.title not in self._title(region):
                self._caption(part, Line(part.title, 10, 500), _mixed(colour, _BLACK, 0.68))
        largest = max(
            spot.size
            for one in self.drawn.regions.values()
            for part in one.parts
            for spot in part.spots
        )
        spots = [spot for part in region.parts for spot in part.spots[: self._capacity(part)]]
        self._dots(region, spots, 8 / np.sqrt(largest or 1), 1.3)

    def _capacity(self, part: Part) -> int:
        """The number of dots that a part has room for."""
        outline = self.at(part.outline)
        return int(np.ptp(outline.real) * np.ptp(outline.imag) / 330) + 1

    def _headings(self, region: Region, outline: np.ndarray) -> Iterator[list[Line]]:
        """A region's title, in ever smaller forms."""
        first, *others = self._title(region).split(SEPARATOR)
        width = 0.8 * np.ptp(outline.real)
        note = Line(f"{region.index + 1}  ·  {region.note}", 10.5, 500)
        top = float(np.clip(np.sqrt(np.ptp(outline.real) * np.ptp(outline.imag)) / 10, 14, 22))
        for kept in range(len(others), -1, -1):
            for size in (top, 0.85 * top, 12.5):
                for room in (width, 0.7 * width):
                    lines = broken(Line(first, round(size, 1), 700), room)
                    for text in others[:kept]:
                        lines += broken(Line(text, round(max(0.68 * size, 11), 1), 600), room)
                    yield [*lines, note]
        for text in (first, short_name(first, 24)):
            yield broken(Line(text, 11, 700), 0.8 * width)

    def _caption(self, part: Part, line: Line, colour: str) -> bool:
        outline = self.at(part.outline)
        choices = (broken(line, line.size * letters) for letters in (14, 9, 6))
        room = self._room(outline, 8 if not self.region else 14)
        room = room[depth(self.window, room) > 4 * line.size] if self.region else room
        return self.letters.fit(choices, room[:60], outline, colour)

    def _draw_links(self) -> None:
        """A bridge from just inside one region to just inside the other."""
        steps, most = (
            np.linspace(0, 1, 60),
            max((link.rules for link in self.drawn.links), default=1),
        )
        for one, other, count in self.drawn.links:
            outlines = [self.at(self.drawn.regions[end].outline) for end in (one, other)]
            start, stop = map(centroid, outlines)
            curve = start + (stop - start) * (steps + 0.3j * steps * (1 - steps))
            curve = curve[np.maximum(*(depth(outline, curve) for outline in outlines)) < 11]
            width = round(1 + 3 * (count / most) ** 0.5, 1)
            ends = [width + 4, *[0] * (len(curve) - 2), width + 4]
            self.shapes.append(
                _xy(curve)
                | {"mode": "lines+markers", "opacity": 0.6, "hoverinfo": "skip"}
                | {"line": {"color": _LINK, "width": width}}
                | {"marker": {"color": _LINK, "size": ends, "opacity": 1, "line": {"width": 0}}}
            )

    def _draw_opened(self, region: Region) -> None:
        colour, focus = cluster_colour(region.index), self.focus
        ink = _mixed(colour, _BLACK, 0.85)
        self._fill(region, 2.5)
        spots = {spot.item: spot for part in region.parts for spot in part.spots}
        if self.part and focus.item and focus.item not in spots:
            spots[focus.item] = Spot(
                focus.item, capitalised(readable(focus.item)), 0, self.part.spare
            )
        if self.part and focus.item:
            self._draw_rules(spots, ink)
        for part in region.parts:
            if part.title:
                hover = f"<b>{wrapped(part.title, 40)}</b>"
                self._target(self.at(part.outline), hover, _opens(region.index, part.index))
                sizes = (20, 16) if part is self.part else (16, 13, 11)
                shade = ink if self.part in (None, part) else _mixed(colour, _BLACK, 0.6)
                any(self._caption(part, Line(part.title, size, 700), shade) for size in sizes)

        own = (
            self.part.spots
            if self.part
            else [
                spot
                for part in region.parts
                for spot in part.spots[: self._capacity(part) // 5 + 2]
            ]
        )
        marked = [spots[item] for item in (focus.item, *focus.partners) if item in spots]
        shown = list(dict.fromkeys([*marked, *sorted(own, key=lambda spot: -spot.size)]))
        unit = (17 if self.part else 13) / np.sqrt(max(spot.size for spot in shown) or 1)
        dots = self._dots(region, shown, unit, 3)
        for spot, radius in dots[:12]:
            self.letters.reserve(self.at(spot.place), radius * (0.8 + 0.8j))
        for spot, radius in dots:
            self._name(spot, radius, ink, self.at(region.outline))
        for other in self.drawn.regions.values():
            if other is not region:
                self._draw_faded(other)

    def _draw_rules(self, spots: Mapping[str, Spot], ink: str) -> None:
        """A line from the open item to each item that one of its rules names."""
        start = self.at(spots[self.focus.item].place)
        self.letters.reserve(start, 10 + 10j)
        for item in filter(spots.__contains__, self.focus.partners):
            line = start + (self.at(spots[item].place) - start) * np.linspace(0, 1, 9)
            self.shapes.append(
                _xy(line)
                | {
                    "mode": "lines",
                    "hoverinfo": "skip",
                    "line": {"color": _FOUND, "width": 2},
                    "opacity": 0.55,
                }
            )
            hover = f"The rule with {wrapped(spots[item].words, 40)}"
            self.targets += [(point, hover, self.focus.partners[item]) for point in line[2:-2]]

    def _name(self, spot: Spot, radius: float, colour: str, outline: np.ndarray) -> None:
        is_open = spot.item == self.focus.item
        text = spot.words if self.part else capitalised(short_name(spot.words, 30))
        line = Line(shortened(text, 60), 12 if self.part else 10.5, 700 if is_open else 400)
        for width in (130, 85):
            lines = broken(line, width)
            half = half_size(lines) + (radius + 2) * (1 + 1j)
            around = self.at(spot.place) + np.array(
                [-1j * half.imag, 1j * half.imag, half.real + 2, -half.real - 2]
            )
            around = around[depth(self.window, around) > half.real / 2]
            if self.letters.fit([lines], around, self.window if is_open else outline, colour):
                return

    def _dots(
        self, region: Region, spots: list[Spot], unit: float, least: float
    ) -> list[tuple[Spot, float]]:
        """Draw those that no text covers, or that are marked. Return them with their radii."""
        focus, places = self.focus, self.at(np.array([spot.place for spot in spots]))
        radii = np.maximum(unit * np.sqrt([spot.size for spot in spots]), least)
        is_marked = np.array(
            [spot.item == focus.item or spot.item in focus.found for spot in spots]
        )
        radii[is_marked] = np.maximum(radii[is_marked], 2.5 * least)
        is_shown = self.letters.is_free(places, radii * (0.7 + 0.7j)) | is_marked
        is_shown |= [spot.item in focus.partners for spot in spots]
        kept = np.flatnonzero(is_shown)
        usual = _mixed(cluster_colour(region.index), _BLACK, 0.22)
        marker = {
            "size": (2 * radii[kept]).round(1).tolist(),
            "color": [_FOUND if is_marked[one] else usual for one in kept]
            if is_marked.any()
            else usual,
            "opacity": 0.9 if self.region else 0.7,
            "line": {"color": _WHITE, "width": 1 if self.region else 0},
        }
        trace = _xy(places[kept]) | {"mode": "markers", "marker": marker, "hoverinfo": "skip"}
        if self.region:
            trace |= {
                "hoverinfo": "text",
                "hovertext": [wrapped(spots[one].words, 40) for one in kept],
                "customdata": [_opens(region.index, item=spots[one].item) for one in kept],
            }
        self.marks.append(trace)
        return [(spots[one], radii[one]) for one in kept]
