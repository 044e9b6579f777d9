"""Numbers as people write them, and their grouping into named ranges."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from ..data.columns import TableColumn
from ..ground.errors import SettingError

FEW_NUMBERS = 12  # distinct numbers that need no ranges
MOST_RANGES = 100
EACH = "each"  # in place of cuts: every number is an item
FLOAT_ENDINGS = (".0", ",0")  # of whole numbers that were written as floats

_SIGNS = str.maketrans("−–", "--", "$€£¥₹₩₽₺₴₫₱₪₦฿円元원%'’")
_CODES = "usd|eur|gbp|chf|cad|aud|inr|jpy|cny|sek|aed|rp|rs|kr|zł|kč|руб"
# Letters beside a number are a currency only if a space or a mark tells them from a code's.
_CURRENCY = re.compile(
    rf"\b(?:[a-z]{{1,3}} ?\$|(?:{_CODES})\.?\s|(?:rp|rs|rm|kr)\.?\s?(?=\d+[.,]\d))"
    rf"|(?<=\d)\s(?:{_CODES})\.?$",
    re.IGNORECASE,
)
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
_BETWEEN_CUTS = re.compile(r"\s*(?:;|,\s|,$)\s*")
_BATCH = 256
_PLAIN = {"point": str.maketrans("", "", ","), "comma": str.maketrans(",", ".", ".")}


def parse_number(text: str, decimal_mark: str) -> float:
    """The number that a text spells, or NaN."""
    if not _WRITTEN[decimal_mark].fullmatch(text):
        text = _CURRENCY.sub("", unicodedata.normalize("NFKC", text), count=1)
        text = _SPACING.sub("", text.translate(_SIGNS))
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


def without_float_ending(text: str) -> str:
    return text[:-2] if text[-2:] in FLOAT_ENDINGS and text[:-2].isdecimal() else text


def is_number(text: str) -> bool:
    if text[:1].isalpha() and not _CURRENCY.match(text):
        return False
    return any(not math.isnan(parse_number(text, mark)) for mark in _WRITTEN)


def decimal_marks(texts: Sequence[str]) -> list[str]:
    """The marks that make numbers of most texts: both where all are like 1,234; else one."""
    marked = [text for text in texts if "," in text or "." in text][:1000]
    for mark, other in permutations(_WRITTEN):
        if _BARE_LINES[mark].fullmatch("\n".join(marked)) and any(
            math.isnan(parse_number(text, other)) for text in marked
        ):
            return [mark]  # as below, without reading every number twice
    fits = {mark: np.isfinite(parse_numbers(marked, mark)).sum() for mark in _WRITTEN}
    best = max(fits.values())
    return [mark for mark in fits if fits[mark] == best] if best else ["point"]


def given_cuts(ranges: Sequence[str]) -> dict[str, tuple[float, ...] | None]:
    """The `ranges` setting as a column's name → its cuts, or None for an item per number."""
    given = {}
    for text in ranges:
        name, _, cuts = (part.strip() for part in text.rpartition(":"))
        if not name:
            raise SettingError(
                f"Write ranges as a column and its cuts, “age: 30, 45”, not “{text}”."
            )
        given[name] = None if cuts.lower() == EACH else parse_cuts(cuts)
    return given


def parse_cuts(text: str) -> tuple[float, ...]:
    """Numbers as a person lists them. "20,000" is one number, and "10,20,30" is three."""
    cuts = set()
    for part in filter(None, _BETWEEN_CUTS.split(text.strip())):
        is_one = not math.isnan(parse_number(part, "point"))
        if not is_one and re.fullmatch(r"-?\d+,\d+", part):
            raise SettingError(
                f"“{part}” could be one number or two. "
                f"Write {part.replace(',', '.')} or {part.replace(',', ', ')}."
            )
        for word in [part] if is_one else part.split() if " " in part else part.split(","):
            if math.isnan(cut := parse_number(word, "point")):
                raise SettingError(f"“{word}” is no number. List cuts like 0.5, 30, 20,000.")
            cuts.add(cut)
    if not 0 < len(cuts) < MOST_RANGES:
        raise SettingError(f"A column takes 1 to {MOST_RANGES - 1} cuts, such as 30, 45.")
    return tuple(sorted(cuts))


def ranges_text(name: str, cuts: Sequence[float] | None) -> str:
    """One entry of the `ranges` setting."""
    listed = EACH if cuts is None else ", ".join(repr(cut).removesuffix(".0") for cut in cuts)
    return f"{name}: {listed}"


def pinned_ranges(columns: Sequence[TableColumn]) -> tuple[str, ...]:
    """The `ranges` setting that cuts other rows of a table where these columns are cut."""
    return tuple(ranges_text(c.name, c.cuts) for c in columns if len(c.numbers) and c.cuts != ())


def with_ranges(
    column: TableColumn, given: Mapping[str, Sequence[float] | None], bins: int
) -> TableColumn:
    """Cut a column's numbers as given, or else into ranges of similar size at round values."""
    if not len(numbers := column.numbers):
        return column
    for name, cuts in given.items():
        if name.casefold() == column.name.casefold():
            return column.cut(cuts)
    if len(numbers) <= max(FEW_NUMBERS, bins):
        return column.cut(None)
    return column.cut(round_cuts(numbers, column.counts[: len(numbers)], bins))


def round_cuts(values: np.ndarray, weights: np.ndarray, bins: int, leeway: int = 5) -> list[float]:
    """Where the ranges after the first begin, for sorted distinct values.

    Each range takes an even share of the weight that is left, so that one very common value,
    such as 0, does not use up several ranges. For a rounder cut it may miss by 1 / `leeway`.
    """
    below = np.concatenate([[0], np.cumsum(weights)])
    cuts: list[float] = []
    start = 0
    for remaining in range(bins, 1, -1):
        if start >= len(values) - 1 or below[start] == below[-1]:
            break
        share = (below[-1] - below[start]) / remaining
        reach = below[start] + share * np.array([1 - 1 / leeway, 1 + 1 / leeway])
        low, high = np.searchsorted(below, reach).tolist()
        first, last = min(max(low - 2, start + 1), len(values) - 1), min(high + 2, len(values))
        miss = np.abs(below[first:last] - below[start] - share)
        near = first + np.flatnonzero(miss <= max(miss.min(), share / leeway))
        ideal = values[first + miss.argmin()]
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
