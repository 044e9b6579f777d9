"""Numbers as people write them, and their grouping into named ranges."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

FEW_NUMBERS = 12  # distinct numbers that need no ranges

_SIGNS = str.maketrans("−–", "--", "$€£¥%'’")
_SPACING = re.compile(r"(?<=\d) (?=\d{3}(?!\d))|(?<!\d) | (?!\d)")
_UNIT = re.compile(r"(?<=\d) ?[^\W\d]+\.?$")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
# A leading zero or a sixteenth digit marks a code, which stays text.
_FORM = r"[-+]?(?:(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:G\d{3})+)(?:D\d+)?|D\d+)(?:[eE][-+]?\d{1,2})?"
_WRITTEN = {
    "point": re.compile(_FORM.replace("G", ",").replace("D", r"\."), re.ASCII),
    "comma": re.compile(_FORM.replace("G", r"\.").replace("D", ","), re.ASCII),
}
_BARE = r"-?+(?:0|[1-9][0-9]{0,14}+)(?:D[0-9]++)?"
_BARE_LINES = {
    mark: re.compile(rf"{_BARE}(?:\n{_BARE})*".replace("D", sign))
    for mark, sign in (("point", r"\."), ("comma", ","))
}
_BATCH = 256
_PLAIN = {"point": str.maketrans("", "", ","), "comma": str.maketrans(",", ".", ".")}


def parse_number(text: str, decimal_mark: str) -> float:
    """The number that a text spells, or NaN."""
    if not _WRITTEN[decimal_mark].fullmatch(text):
        text = _SPACING.sub("", unicodedata.normalize("NFKC", text).translate(_SIGNS))
        if negative := _NEGATIVE.fullmatch(text):
            text = "-" + (negative[1] or negative[2])
        if not _WRITTEN[decimal_mark].fullmatch(text):
            return math.nan
    return float(text.translate(_PLAIN[decimal_mark]))


def parse_numbers(texts: Sequence[str], decimal_mark: str) -> np.ndarray:
    """Texts are checked a batch at a time: most batches hold only digits and a decimal mark."""
    numbers = np.empty(len(texts))
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        lines = "\n".join(batch)
        if _BARE_LINES[decimal_mark].fullmatch(lines) and lines.count("\n") < len(batch):
            parsed = list(map(float, lines.replace(",", ".").split()))
        else:
            parsed = [parse_number(text, decimal_mark) for text in batch]
        numbers[start : start + _BATCH] = parsed
    return numbers


def without_units(texts: Sequence[str]) -> list[str]:
    """Turn "3 pcs" into "3"."""
    return [_UNIT.sub("", text) for text in texts]


def is_number(text: str) -> bool:
    return not text[:1].isalpha() and any(
        not math.isnan(parse_number(text, mark)) for mark in _WRITTEN
    )


def decimal_marks(texts: Sequence[str]) -> list[str]:
    """The marks that make numbers of most texts: both where all are like 1,234; else one."""
    marked = [text for text in texts if "," in text or "." in text][:1000]
    fits = {mark: np.isfinite(parse_numbers(marked, mark)).sum() for mark in _WRITTEN}
    best = max(fits.values())
    return [mark for mark in fits if fits[mark] == best] if best else ["point"]


def number_text(number: float) -> str:
    return f"{number + 0.0:.15g}"


def named_ranges(
    numbers: np.ndarray, weights: np.ndarray, bins: int
) -> tuple[np.ndarray, list[str]]:
    """Cut finite numbers into at most `bins` ranges of similar weight, at round values.

    Returns each number's range and the ranges' names, lowest first.
    """
    values, places = np.unique(numbers, return_inverse=True)
    cuts = round_cuts(values, np.bincount(places, weights), bins)
    return np.searchsorted(cuts, numbers, "right"), range_names(values, cuts)


def range_names(values: np.ndarray, cuts: Sequence[float]) -> list[str]:
    """The names of the ranges that ascending cuts make of sorted distinct values."""
    edges = [0, *np.searchsorted(values, cuts).tolist(), len(values)]
    whole = are_whole(values) and are_whole(np.array(cuts))
    names = []
    for index, (start, stop) in enumerate(pairwise(edges)):
        if stop - start == 1:
            names.append(number_text(values[start]))
        elif index == len(cuts):
            names.append(f"{number_text(cuts[-1] if cuts else values[0])} or more")
        elif index == 0:
            names.append(f"under {number_text(cuts[0])}")
        else:
            high = number_text(cuts[index] - 1) if whole else f"under {number_text(cuts[index])}"
            names.append(f"{number_text(cuts[index - 1])} to {high}")
    return names


def are_whole(numbers: np.ndarray) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def round_cuts(values: np.ndarray, weights: np.ndarray, bins: int) -> list[float]:
    """Where the ranges after the first begin, for sorted distinct values.

    Each range takes an even share of the weight that is left, so that one very common value,
    such as 0, does not use up several ranges.
    """
    below = np.concatenate([[0], np.cumsum(weights)])
    cuts: list[float] = []
    start = 0
    for remaining in range(bins, 1, -1):
        if start >= len(values) - 1:
            break
        share = (below[-1] - below[start]) / remaining
        miss = np.abs(below[start + 1 : -1] - below[start] - share)
        near = start + 1 + np.flatnonzero(miss <= max(miss.min(), share / 5))
        ideal = values[start + 1 + miss.argmin()]
        cuts.append(roundest(float(values[near[0] - 1]), float(values[near[-1]]), float(ideal)))
        start = int(np.searchsorted(values, cuts[-1]))
    return cuts


def roundest(above: float, at_most: float, ideal: float) -> float:
    """The number in a span that has the fewest digits, and of those the nearest to `ideal`."""
    top = math.ceil(math.log10(max(abs(above), abs(at_most))))
    whole = above.is_integer() and at_most.is_integer()
    for power in range(top, top - 15, -1):
        for step in (10.0**power, 10.0**power / 2):
            around = (round((ideal // step + up) * step, 1 - power) for up in (0, 1))
            if fits := [
                cut for cut in around if above < cut <= at_most and not (whole and cut % 1)
            ]:
                return min(fits, key=lambda cut: abs(cut - ideal))
    return ideal
