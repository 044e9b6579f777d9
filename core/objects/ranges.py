"""Value clusters of numbers and times."""

import calendar
import math
from itertools import pairwise

import numpy as np

from ..data.columns import are_whole, range_names
from ..ground.errors import SettingError
from ..reading.numbers import round_cuts
from ..reading.times import parse_times
from .feature_settings import FeatureSettings, named_lists
from .modes import natural_ranges
from .naming import DAY, HOUR, span_names
from .relation import Relation
from .star import stars_on_a_line
from .table import Feature
from .value_grouping import ValueGrouping, check_count

CALENDAR_SPLITS = ("hour", "weekday", "month")


def unit(feature: Feature) -> int:
    """What a radius or distance of 1 is among the feature's numbers."""
    return HOUR if feature.kind == "time" else 1


def number_of(feature: Feature, text: str) -> float:
    """A cut or corner that the user wrote, among the feature's numbers."""
    if feature.kind == "time" and text.lstrip("+-") != "inf":
        time = parse_times([text]).values[0]
        if np.isnat(time):
            raise SettingError(f"“{text}” is no time. Write it like 2024-03-01 or 18:30.")
        return float(time.astype(np.int64))
    return _number(text)


def _number(text: str) -> float:
    try:
        if not math.isnan(number := float(text)):
            return number
    except ValueError:
        pass
    raise SettingError(f"“{text}” is no number. Write it like 1200 or 0.5.")


def star_ranges(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    if settings.radius is None:
        return _of_runs(feature, natural_ranges(feature.numbers, feature.weights))
    found = stars_on_a_line(feature.numbers, feature.weights, settings.radius * unit(feature))
    return _of_runs(feature, list(zip(found.starts.tolist(), found.stops.tolist(), strict=True)))


def intervals(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    if settings.split in CALENDAR_SPLITS:
        return _calendar(feature, settings)
    cuts = _cuts(feature, settings)
    if feature.kind == "time":
        edges = [0, *np.searchsorted(feature.numbers, cuts).tolist(), feature.size]
        return _of_runs(feature, list(pairwise(edges)))
    places = np.searchsorted(cuts, feature.numbers, "right")
    return ValueGrouping.one_each(range_names(feature.numbers, cuts), places)


def _cuts(feature: Feature, settings: FeatureSettings) -> list[float]:
    values = feature.numbers
    if settings.cuts:
        return sorted({number_of(feature, text) for text in settings.cuts})
    if settings.split != "width" or feature.size == 1:
        return round_cuts(values, feature.weights, settings.bins)
    cuts = np.linspace(values[0], values[-1], settings.bins + 1)[1:-1]
    digits = 3 - math.floor(math.log10((values[-1] - values[0]) / settings.bins))
    return np.unique(np.ceil(cuts) if are_whole(values) else cuts.round(digits)).tolist()


def _calendar(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    if feature.kind != "time":
        raise SettingError(f"only a time can be split by {settings.split}. Choose width.")
    seconds = feature.numbers.astype(np.int64)
    if settings.split == "weekday":  # 1970 began on a Thursday
        return ValueGrouping.one_each(list(calendar.day_name), (seconds // DAY + 3) % 7)
    if settings.split == "month":
        months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
        return ValueGrouping.one_each(list(calendar.month_name)[1:], months % 12)
    given = {_number(text.removesuffix(":00")) for text in settings.cuts}
    if not given <= set(range(25)):
        raise SettingError("the cut points of hours must be whole numbers from 0 to 24.")
    edges = sorted({0, 24, *map(int, given or range(24))})
    names = [f"{start:02}:00–{stop - 1:02}:59" for start, stop in pairwise(edges)]
    return ValueGrouping.one_each(names, np.searchsorted(edges, seconds % DAY // HOUR, "right") - 1)


def fuzzy_ranges(feature: Feature, settings: FeatureSettings) -> ValueGrouping:
    runs = fuzzy_runs(feature, settings, feature.numbers)
    return _of_runs(feature, runs, list(named_lists(settings.shapes)))


def fuzzy_runs(
    feature: Feature, settings: FeatureSettings, numbers: np.ndarray
) -> list[tuple[int, int]]:
    """Per trapezoid, the run of some sorted numbers whose membership reaches the cut."""
    runs = []
    for foot, rise, fall, end in _trapezoids(feature, settings):
        with np.errstate(all="ignore"):
            up = np.where(
                numbers >= rise, 1, np.nan_to_num((numbers - foot) / (rise - foot), nan=1)
            )
            down = np.where(
                numbers <= fall, 1, np.nan_to_num((end - numbers) / (end - fall), nan=1)
            )
        membership = np.minimum(up, down)
        inside = np.flatnonzero((membership >= settings.membership - 1e-12) & (membership > 0))
        runs.append((int(inside[0]), int(inside[-1]) + 1) if len(inside) else (0, 0))
    return runs


def _trapezoids(feature: Feature, settings: FeatureSettings) -> list[list[float]]:
    """The user's, or else ranges of equal count whose slopes cross at the cuts."""
    shapes = []
    for name, texts in named_lists(settings.shapes).items():
        shapes.append([number_of(feature, text) for text in texts])
        if len(texts) != 4 or shapes[-1] != sorted(shapes[-1]):
            raise SettingError(f"“{name}” needs four rising corners, as in short: 0, 0, 60, 120.")
    if shapes:
        return shapes
    cuts = np.array(round_cuts(feature.numbers, feature.weights, settings.bins))
    widths = np.diff([feature.numbers[0], *cuts, feature.numbers[-1]])
    reach = np.minimum(widths[:-1], widths[1:]) / 2
    slopes = [[-math.inf] * 2, *np.column_stack([cuts - reach, cuts + reach]), [math.inf] * 2]
    return [[*left, *right] for left, right in pairwise(slopes)]


def _of_runs(
    feature: Feature, runs: list[tuple[int, int]], names: list[str] | None = None
) -> ValueGrouping:
    if not names:
        runs = [(start, stop) for start, stop in dict.fromkeys(runs) if start < stop]
        check_count(len(runs))
        names = span_names(feature.kind, feature.numbers, runs)
    starts, stops = np.array(runs).T
    return ValueGrouping(names, Relation.of_runs(starts, stops, feature.size).inverse)
