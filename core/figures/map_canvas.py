"""What both views of the map draw on: shapes, dots, texts, and the places that take a click."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from ..clustering.layout import centroid, depth
from ..summaries.cluster_map import Part, Region, Spot
from ..theme_search.titles import SEPARATOR, capitalised, short_name
from .lettering import Lettering, Line, broken, half_size
from .style import cluster_colour, wrapped

WHITE, MARKED = "#FFFFFF", "#D6336C"
LARGEST_DOT, _LONGEST_NAME = 15, 60
_BLACK, _GREY = "#101114", "#8A929C"
_TINTS = (0.3, 0.48, 0.38, 0.55)  # neighbouring subthemes differ a little
_MOST_STRETCH = 1.5  # a zoomed region is stretched to leave more room for its texts
_OTHERS_TINT, _ASIDE_TINT = 0.62, 0.74


@dataclass(frozen=True)
class Focus:
    """What is open, from the widest to the narrowest, and what is marked."""

    cluster: int | None = None
    subtheme: int | None = None  # -1 is the items in none
    item: str = ""
    partners: tuple[tuple[str, str], ...] = ()  # items of its rules, and what their lines open
    found: frozenset[str] = frozenset()  # the items that a search names
    faded: frozenset[int] = frozenset()  # clusters


class Dots(NamedTuple):
    """How the items of a cluster are drawn. A dot's area grows with its item's size."""

    cluster: int
    unit: float  # the radius for a size of 1
    least: float
    takes_clicks: bool = False
    colour: str = ""

    def radii(self, spots: Sequence[Spot]) -> np.ndarray:
        return np.clip(self.unit * np.sqrt([spot.size for spot in spots]), self.least, LARGEST_DOT)


class Mark(NamedTuple):
    place: complex
    radius: float
    colour: str
    words: str = ""
    opens: str = ""


def _markers(marks: list[Mark], edge: float) -> dict[str, Any]:
    marker = {
        "size": [round(2 * mark.radius, 1) for mark in marks],
        "color": [mark.colour for mark in marks],
        "opacity": 1,
        "line": {"color": WHITE, "width": edge},
    }
    return scatter([mark.place for mark in marks], "markers", marker=marker)


@cache
def shade(cluster: int, darker: float) -> str:
    """A cluster's colour mixed with black or, below 0, with white."""
    texts = (cluster_colour(cluster), _BLACK if darker > 0 else WHITE)
    own, other = (np.array(list(bytes.fromhex(text[1:]))) for text in texts)
    return "#" + bytes(np.round(own + abs(darker) * (other - own)).astype(np.uint8)).hex()


def opening(cluster: int, subtheme: int | None = None, item: str = "") -> str:
    """The change of address that opens something, and closes what lies within it."""
    part = "" if subtheme is None else subtheme + 1
    return urlencode({"cluster": cluster + 1, "subtheme": part, "map_item": item, "find": ""})


def scatter(points: Any, mode: str, **more: Any) -> dict[str, Any]:
    points = np.asarray(points, complex).round(1)
    places = {"x": points.real.tolist(), "y": points.imag.tolist()}
    return {"type": "scatter", "mode": mode, "hoverinfo": "skip", **places, **more}


class Canvas:
    """One drawing, in pixels. Texts are placed in order of importance, each where there is room."""

    def __init__(
        self, size: complex, shown: np.ndarray, fill: float, names: Mapping[int, str]
    ) -> None:
        """The points `shown` take up the share `fill` of its width and height."""
        low, high = (complex(end(shown.real), end(shown.imag)) for end in (np.min, np.max))
        across, up = fill * size.real / (high - low).real, fill * size.imag / (high - low).imag
        self._scales = min(across, _MOST_STRETCH * up), min(up, _MOST_STRETCH * across)
        self._middle, self._size, self._names = (low + high) / 2, size, names
        self.window = np.array([0, size.real, size, 1j * size.imag])
        self.letters = Lettering(self.window)
        self.shapes: list[dict[str, Any]] = []
        self.marks: list[Mark] = []
        self.targets: list[tuple[complex, str, str]] = []  # place, hover text, what it opens

    def at(self, points: Any) -> Any:
        """From the map's units to pixels."""
        offsets, (across, up) = points - self._middle, self._scales
        return self._size / 2 + across * offsets.real + 1j * up * offsets.imag

    def traces(self) -> list[dict[str, Any]]:
        places, hovers, opens = zip(*self.targets, strict=True) if self.targets else ((),) * 3
        grid = scatter(places, "none", hoverinfo="text", hovertext=hovers, customdata=opens)
        # Plotly's time goes with the number of traces, so the marks share two.
        plain = [mark for mark in self.marks if not mark.opens]
        live = [mark for mark in self.marks if mark.opens]
        clicks = {"hoverinfo": "text", "customdata": [mark.opens for mark in live]}
        clicks["hovertext"] = [wrapped(mark.words, 40) for mark in live]
        return [
            *self.shapes,
            grid,
            _markers(plain, 0),
            _markers(live, 1) | clicks,
            self.letters.trace(),
        ]

    def title(self, region: Region) -> list[str]:
        """The parts of a region's title."""
        return (self._names.get(region.index) or region.title).split(SEPARATOR)

    def room(self, outline: np.ndarray, spacing: float) -> np.ndarray:
        """Points of an outline that are in view, the most central first."""
        corner = self.window[2]
        x, y = (
            np.arange(max(own.min(), 0), min(own.max(), end), spacing) + spacing / 2
            for own, end in ((outline.real, corner.real), (outline.imag, corner.imag))
        )
        points = np.append(centroid(outline), x + 1j * y[:, None])
        inside = np.minimum(depth(outline, points), depth(self.window, points))
        return points[np.argsort(-inside, kind="stable")[: np.count_nonzero(inside > 0)]]

    def target(self, outline: np.ndarray, title: str, note: str, opens: str) -> None:
        """Plotly reports no click on a fill, so an unseen grid of points lies over it."""
        hover = f"<b>{wrapped(title, 40)}</b><br>{note}"
        self.targets += [(point, hover, opens) for point in self.room(outline, 26)]

    def target_region(self, region: Region) -> None:
        title = f"{region.index + 1}. {SEPARATOR.join(self.title(region))}"
        self.target(self.at(region.outline), title, region.note, opening(region.index))

    def fill(self, region: Region, edge: float, opened: Part | None = None) -> None:
        for turn, part in enumerate(region.parts):
            tint = _OTHERS_TINT if part.title and part.index < 0 else _TINTS[turn % len(_TINTS)]
            if opened:
                tint = _TINTS[0] if part is opened else _ASIDE_TINT
            self._shape(part.outline, shade(region.index, -tint), WHITE, edge)
        self._shape(region.outline, "rgba(0,0,0,0)", cluster_colour(region.index), edge + 1)

    def fade(self, region: Region) -> None:
        """Draw a region that is not in focus, in tones that suit a light and a dark page."""
        outline, colour = self.at(region.outline), cluster_colour(region.index)
        self._shape(region.outline, colour, colour, 0, opacity=0.2)
        self.target_region(region)
        self.caption(outline, Line(self.title(region)[0], 13, 500), _GREY)

    def caption(self, outline: np.ndarray, line: Line, colour: str) -> bool:
        """Write a line within an outline, if there is room."""
        choices = (broken(line, line.size * letters) for letters in (13, 9, 6))
        return self.letters.fit(choices, self.room(outline, 0.8 * line.size)[:80], outline, colour)

    def dots(self, spots: Sequence[Spot], looks: Dots) -> None:
        """Draw items. Later texts keep clear of those that take clicks."""
        radii, places = looks.radii(spots), [self.at(spot.place) for spot in spots]
        colour = looks.colour or shade(looks.cluster, 0.22 if looks.takes_clicks else 0.12)
        for spot, place, radius in zip(spots, places, radii.tolist(), strict=True):
            opens = opening(looks.cluster, item=spot.item) if looks.takes_clicks else ""
            self.marks.append(Mark(place, radius, colour, spot.words, opens))
        if looks.takes_clicks:
            self.letters.reserve(np.array(places), radii * (0.9 + 0.9j))

    def clear_dots(self, spots: Sequence[Spot], looks: Dots) -> None:
        """Draw the items that no text covers."""
        places = self.at(np.array([spot.place for spot in spots], complex))
        is_free = self.letters.is_free(places, looks.radii(spots) * (0.8 + 0.8j))
        self.dots(list(compress(spots, is_free)), looks)

    def named_dots(
        self, spots: Sequence[Spot], looks: Dots, outline: np.ndarray, size: float, most: int
    ) -> list[Spot]:
        """Draw and name the first few items that have room for it, and return them."""
        named: list[Spot] = []
        for spot, radius in zip(spots[: 3 * most], looks.radii(spots), strict=False):
            place, half = np.array([self.at(spot.place)]), radius * (1 + 1j)
            is_free = len(named) < most and self.letters.is_free(place, half)[0]
            line = Line(spot.words, size)
            if is_free and self.write_beside(spot, radius, line, outline, looks.cluster):
                self.letters.reserve(place, half)
                named.append(spot)
        self.dots(named, looks)
        return named

    def write_beside(
        self, spot: Spot, radius: float, line: Line, outline: np.ndarray, cluster: int
    ) -> bool:
        """Write below a dot, or else above or beside it, if there is room."""
        line = line._replace(text=capitalised(short_name(line.text, _LONGEST_NAME)))
        for letters in (11, 7.5):
            lines = broken(line, letters * line.size)
            half = half_size(lines) + (radius + 1) * (1 + 1j)
            around = np.array([-1j * half.imag, 1j * half.imag, half.real + 3, -half.real - 3])
            if self.letters.fit(
                [lines], self.at(spot.place) + around, outline, shade(cluster, 0.78)
            ):
                return True
        return False

    def _shape(self, outline: np.ndarray, fill: str, edge: str, width: float, **more: Any) -> None:
        line, ring = {"color": edge, "width": width}, self.at(np.append(outline, outline[0]))
        self.shapes.append(scatter(ring, "lines", fill="toself", fillcolor=fill, line=line, **more))
