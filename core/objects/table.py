"""Objects with typed features, from any file that the reader knows."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.conditions import number_text
from ..data.transactions import TEXT_END, Attribute
from ..ground.errors import InputError
from ..ground.phrases import counted, quoted
from ..ground.progress import report
from ..ground.signatures import takes
from ..reading import ReadSettings
from ..reading.building.entries import Gatherer
from ..reading.building.items import name_items
from ..reading.cells import Cells
from ..reading.detection.header import find_table
from ..reading.detection.layout import decide
from ..reading.detection.table import Column, Table
from ..reading.kinds import NO_VALUE, Kind
from ..reading.lists import split_list
from ..reading.log import ReadingLog
from ..reading.numbers import FEW_NUMBERS
from ..reading.several import cells_of_all
from ..reading.times import parse_times
from .naming import value_texts
from .relation import Relation

_ZONED = re.compile(r":\d\d[.\d]* ?[-+]\d\d(:?\d\d)?$")
_LINE_COLUMNS = 4  # where a file could be order lines or a table, more columns make it a table


@dataclass(frozen=True, eq=False)
class Feature:
    """Object o has value `codes[o]`. Values are distinct and sorted; code `size` is missing."""

    name: str
    kind: str  # category, set, number, time, or flag, which has no value where it is absent
    codes: np.ndarray  # int32
    numbers: np.ndarray  # the values of a number, or of a time in seconds since 1970
    texts: tuple[str, ...] = ()  # the values of a category, or the members of a set
    members: Relation | None = None  # from each value of a set to `texts`

    @property
    def is_ordered(self) -> bool:
        return self.kind in ("number", "time")

    @property
    def size(self) -> int:
        return len(self.members or self.texts or self.numbers)

    @cached_property
    def counts(self) -> np.ndarray:
        """The objects with each value, and last those with none."""
        return np.bincount(self.codes, minlength=self.size + 1)

    @property
    def weights(self) -> np.ndarray:
        return self.counts[:-1]

    def spell(self, values: np.ndarray) -> list[str]:
        if self.is_ordered:
            return value_texts(self.kind, self.numbers, self.numbers[values])
        if self.members:
            return [", ".join(self.texts[at] for at in self.members[value]) for value in values]
        return [self.texts[value] for value in values]

    def cells(self, objects: np.ndarray) -> list[str]:
        codes = self.codes[objects]
        known = iter(self.spell(codes[codes < self.size]))
        return [next(known) if code < self.size else "" for code in codes]


@dataclass(frozen=True, eq=False)
class ObjectTable:
    """It has no features where the file holds transactions; `layout` then says which kind."""

    features: tuple[Feature, ...]
    rows: np.ndarray  # each object's place among the file's data rows, from 0
    layout: str = "table"
    ids: Attribute | None = None
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def labels(self) -> tuple[Attribute, ...]:
        """What leads from an object back to the file: its row number, and any id."""
        numbers = np.strings.add((self.rows + 1).astype(bytes), TEXT_END)
        packed = np.frombuffer(
            bytearray(TEXT_END + numbers.tobytes().replace(b"\0", b"")), np.uint8
        )
        row = Attribute("Row", np.arange(1, len(self) + 1, dtype=np.int32), packed)
        return (row, self.ids) if self.ids else (row,)

    def need_features(self) -> None:
        if self.layout == "long":
            raise InputError(
                "This file holds the lines of transactions, not a table of objects. Mine it as it "
                "is, or set layout to table to take each line as an object."
            )
        if not self.features:
            raise InputError(
                "This file holds baskets of items, not objects with named features. Mine it as it "
                "is, or set layout to table if its columns are features."
            )


@takes(ReadSettings)
def read_objects(source: Any, settings: ReadSettings) -> ObjectTable:
    """Read a path, a DataFrame or a list of dicts as a table of typed features."""
    notes = ReadingLog()
    cells, settings = cells_of_all(source, settings, notes)
    table = find_table(cells, settings, notes)
    if (layout := _layout(table, settings)) not in ("table", "onehot"):
        return ObjectTable((), np.arange(0), layout)
    plan = decide(table, replace(settings, layout=layout), notes)
    if plan.flags:
        notes.say("A flag counts only where it is present. Set layout to table to count both.")
    unwanted = {*table.named(settings.ignore_columns), *plan.keys}
    others = [c for c in table.columns if c.distinct and c not in {*plan.items, *unwanted}]
    times = [] if settings.item_columns else [column for column in others if column.is_time]
    gatherer, features = Gatherer(table, plan, settings, notes), []
    for column in sorted([*plan.items, *times], key=lambda column: column.place):
        report("Reading features", column.place / len(table.columns))
        features.append(_feature(column, gatherer))
    gatherer.report_na()
    if settings.drop_items or settings.bins != ReadSettings.bins:
        notes.say("drop_items and bins do not apply to objects. Use each feature's own settings.")

    features = [feature for feature in features if feature.weights.any()]
    if not features:
        raise InputError("No feature has a value. Check item_columns and na_is_missing.")
    has_value = np.logical_or.reduce([feature.codes < feature.size for feature in features])
    rows = np.flatnonzero(has_value | bool(plan.flags))  # an absent flag says something too
    notes.left_out(len(table) - len(rows), "row", " with no value")
    ids = [*plan.keys, *(c for c in others if c not in times and c.is_identifier)]
    notes.left_out(len(ids), "column", f" of names or ids: {quoted((c.name for c in ids), 8)}")
    label = None
    if ids:
        packed = table.rows.cells.texts.pack(ids[0].text_codes)
        label = Attribute(ids[0].name, ids[0].codes[rows], packed)
    kept = tuple(replace(feature, codes=feature.codes[rows]) for feature in features)
    return ObjectTable(kept, rows, "table", label, tuple(notes.notices))


def _layout(table: Table, settings: ReadSettings) -> str:
    """The layout that was detected, or "table" if the file can pass for one of objects."""
    notes = ReadingLog()
    layout = decide(table, settings, notes).layout
    may_be_table = any(other.settings == {"layout": "table"} for other in notes.alternatives)
    is_wide = table.has_header and (layout != "long" or len(table.columns) > _LINE_COLUMNS)
    return "table" if layout != "onehot" and may_be_table and is_wide else layout


def _feature(column: Column, gatherer: Gatherer) -> Feature:
    if column in gatherer.plan.flags:
        codes = np.where(gatherer.measures(column) > 0, np.int32(0), np.int32(1))[column.codes]
        return Feature(column.name, "flag", codes, np.empty(0), ("yes",))
    if column in gatherer.plan.lists:
        return _set(column, gatherer)
    if column.is_time:
        return _ordered(column, "time", _seconds(column, gatherer), gatherer)
    if column.kind is Kind.NUMBER:
        return _ordered(column, "number", gatherer.numbers(column), gatherer)
    return _category(column, column.values, gatherer)


def _seconds(column: Column, gatherer: Gatherer) -> np.ndarray:
    times = parse_times(column.values, gatherer.settings.day_first)
    example = column.values[np.isnat(times.values).argmin()]
    gatherer.notes.doubt_dates(column.name, example, times)
    if _ZONED.search(example):
        gatherer.notes.say(f"The times of {column.name} have a zone, and are shown in UTC.")
    return np.where(np.isnat(times.values), np.nan, times.values.astype(np.int64))


def _category(column: Column, values: list[str], gatherer: Gatherer) -> Feature:
    texts, recode = _distinct_texts(values, column.counts, gatherer)
    codes = np.where(recode < 0, np.int32(len(texts)), recode)[column.codes]
    return Feature(column.name, "category", codes, np.empty(0), texts)


def _ordered(column: Column, kind: str, numbers: np.ndarray, gatherer: Gatherer) -> Feature:
    is_valid = np.isfinite(numbers)
    odd = [at for at in np.flatnonzero(~is_valid) if column.values[at].lower() not in NO_VALUE]
    distinct, places = np.unique(numbers[is_valid] + 0.0, return_inverse=True)
    if odd and kind == "number" and len(distinct) <= FEW_NUMBERS:  # a scale such as 1, 2, 3+
        values = np.where(is_valid, list(map(number_text, numbers)), "").astype(object)
        values[odd] = [column.values[at] for at in odd]
        return _category(column, values.tolist(), gatherer)
    if odd:
        gatherer.notes.say(
            f"Took {counted(column.counts[odd].sum(), 'cell')} of {column.name} as missing, "
            f"being no {kind}: {quoted(sorted(column.values[at] for at in odd))}."
        )
    recode = np.full(len(numbers), len(distinct), np.int32)
    recode[is_valid] = places
    return Feature(column.name, kind, recode[column.codes], distinct)


def _set(column: Column, gatherer: Gatherer) -> Feature:
    separator = gatherer.plan.lists[column]
    cells = Cells.from_rows(split_list(text, separator) for text in column.values)
    written = Relation(cells.offsets, cells.codes, len(cells.texts))
    names = cells.texts.take(np.arange(written.width))
    texts, recode = _distinct_texts(names, written.totals(column.counts).astype(int), gatherer)
    members = recode[written.targets]
    lists = Relation.of_pairs(
        written.sources[members >= 0], members[members >= 0], len(written), len(texts)
    )
    number, first = lists.alike()
    filled = sorted(first[lists.sizes[first] > 0], key=lambda at: lists[at].tolist())
    value = np.full(len(first), len(filled), np.int32)
    value[number[filled]] = np.arange(len(filled))
    sets = lists.take(np.array(filled, np.int32))
    return Feature(column.name, "set", value[number][column.codes], np.empty(0), texts, sets)


def _distinct_texts(
    texts: list[str], counts: np.ndarray, gatherer: Gatherer
) -> tuple[tuple[str, ...], np.ndarray]:
    """Values are spelled and merged as the reader's items are."""
    settings = replace(gatherer.settings, drop_items=())
    return name_items(gatherer.without_na(texts, counts), counts, settings, gatherer.notes)
