"""Text on a map: how wide it is, how it breaks into lines, and where there is room for it.

Places are complex numbers, in pixels.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..clustering.layout import depth
from .style import plain

LINE_HEIGHT = 1.22
_BREAKS = re.compile(r"(?<=[ /=_])|(?<=\w\w-)|(?<=[\u3040-\u9fff])")
_BOLD = 600


class Line(NamedTuple):
    text: str
    size: float
    weight: int = 400

    @property
    def width(self) -> float:
        return _text_width(self.text) * self.size * (1.05 if self.weight >= _BOLD else 1)


@lru_cache(maxsize=4096)
def _text_width(text: str) -> float:
    return sum(map(_letter_width, text))


@cache
def _letter_width(letter: str) -> float:
    """Roughly that of Inter, as a share of the font's size."""
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    if letter in " .,:;'|!()/-fijlrtI1":
        return 0.32
    return 0.88 if letter in "mwMW%" else 0.69 if letter.isupper() else 0.59


def broken(line: Line, width: float) -> list[Line]:
    """A line broken between words. A word that is wider than `width` stays whole."""
    lines = [""]
    for word in _BREAKS.split(line.text):
        if lines[-1] and line._replace(text=(lines[-1] + word).strip()).width > width:
            lines.append("")
        lines[-1] += word
    return [line._replace(text=text.strip()) for text in lines if text.strip()]


def half_size(lines: Sequence[Line]) -> complex:
    """Half the width and half the height of a block of lines."""
    return complex(max(line.width for line in lines), LINE_HEIGHT * sum(x.size for x in lines)) / 2


def corners(lines: Sequence[Line]) -> np.ndarray:
    """Those of each line, from the middle of the block."""
    heights = LINE_HEIGHT * np.array([line.size for line in lines])
    tops = heights.sum() / 2 - np.cumsum(heights) + heights
    right = np.array([line.width for line in lines]) / 2 + 1j * np.array([tops, tops - heights])
    return np.append(right, -right.conj())


class Lettering:
    """The texts of a figure. None overlaps another, unless it is written without a check."""

    def __init__(self, window: np.ndarray) -> None:
        self._window = window
        self._middles, self._halves = np.empty(0, complex), np.empty(0, complex)
        self._written: list[tuple[complex, Line, str]] = []

    def is_free(self, middles: np.ndarray, half: complex | np.ndarray) -> np.ndarray:
        """Whether a box around each of some points stays clear of all that is there."""
        apart, reach = middles[:, None] - self._middles, np.reshape(half, (-1, 1)) + self._halves
        return ((np.abs(apart.real) >= reach.real) | (np.abs(apart.imag) >= reach.imag)).all(axis=1)

    def reserve(self, middle: Any, half: Any) -> None:
        """Keep later texts out of a box, or out of each of an array of boxes."""
        self._middles, self._halves = (
            np.append(self._middles, middle),
            np.append(self._halves, half),
        )

    def write(
        self, lines: Sequence[Line], middle: complex, colour: str, margin: complex = 0
    ) -> None:
        """Later texts keep `margin` further away than usual."""
        top = middle + 1j * half_size(lines).imag
        for line in lines:
            height = 1j * LINE_HEIGHT * line.size
            self._written.append((top - height / 2, line, colour))
            self.reserve(top - height / 2, (line.width + 6 + height) / 2 + 0.5j + margin)
            top -= height

    def fit(
        self,
        choices: Iterable[Sequence[Line]],
        middles: np.ndarray,
        outline: np.ndarray,
        colour: str,
        margin: complex = 0,
    ) -> bool:
        """Write the first choice that has room within an outline, at the first such place."""
        width = np.ptp(outline.real)
        for lines in choices:
            if 2 * (half := half_size(lines)).real > width:
                continue
            box = corners(lines)
            fits = middles[(depth(outline, middles[:, None] + box) > 2).all(axis=1)]
            if len(fits):
                is_seen = (depth(self._window, fits[:, None] + box) > 2).all(axis=1)
                fits = fits[is_seen & self.is_free(fits, half)]
            if len(fits):
                self.write(lines, fits[0], colour, margin)
                return True
        return False

    def trace(self) -> dict[str, Any]:
        places, lines, colours = zip(*self._written, strict=True) if self._written else ((),) * 3
        return {
            "type": "scatter",
            "mode": "text",
            "x": [round(place.real, 1) for place in places],
            "y": [round(place.imag, 1) for place in places],
            "text": [plain(line.text) for line in lines],
            "textfont": {
                "size": [line.size for line in lines],
                "weight": [line.weight for line in lines],
                "color": list(colours),
            },
            "hoverinfo": "skip",
        }
