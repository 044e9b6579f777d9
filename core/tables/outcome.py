"""The outcome of a table: one value of one column, such as churn=Yes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition, column_words, number_text
from ..data.lookup import item_codes
from ..data.transactions import Transactions
from ..data.wording import item_conditions
from ..ground.errors import AtlasError, SettingError
from ..ground.phrases import quoted
from ..ground.settings import Settings, setting
from ..reading.detection.titles import words_of
from ..reading.kinds import YES, word_set
from ..reading.numbers import parse_number
from .onehot import as_table
from .rows import column_named, need_table

_OUTCOME_TITLES = word_set(
    "approved attrition bought cancel canceled cancelled churn churned class converted death "
    "default defaulted denied deny diagnosis died exited failed failure fraud label left outcome "
    "passed purchase purchased readmitted responded response result spam subscribed success "
    "survived target won y"
)
_VERDICTS = word_set("bad malignant positive")
_NOTABLE_VALUES = YES | _VERDICTS
_BY_VALUE = 0.25  # as if a quarter of the title's words named an outcome


@dataclass(frozen=True)
class OutcomeSettings(Settings):
    outcome: str | None = setting(
        str,
        None,
        "Outcome",
        "The value of a table's column that you want to explain, such as churn=Yes.",
        of_dataset=True,
    )


class Offer(NamedTuple):
    item: str
    is_evident: bool  # from the column's title, and not only from its place


@dataclass(frozen=True)
class Outcome:
    item: str
    condition: Condition
    empty_is_unknown: bool  # as it is wherever the column spells out "no" too

    def __str__(self) -> str:
        return str(self.condition)

    @property
    def name(self) -> str:
        """For a title: churn, where the value says yes, and otherwise “class is poisonous”."""
        says_yes = self.condition.label.lower() in YES and self.condition.only is None
        return column_words(self.condition.column) if says_yes else f"“{self}”"

    def masks(self, data: Transactions) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose outcome is known, and those that have it."""
        column = column_named(data, self.condition.column)
        is_unknown = (column.codes == column.levels - 1) & self.empty_is_unknown
        return ~is_unknown, column.rows_meeting(self.condition) & ~is_unknown


def outcome_of(data: Transactions, text: str) -> Outcome:
    """The outcome that an item or a column's number names. A column of two may be named alone."""
    need_table(data := as_table(data))
    if columns := [c for c in data.columns if c.name.casefold() == text.strip().casefold()]:
        values = present_items(columns[0])
        if not 0 < len(values) <= 2:
            raise SettingError(f"Name one value of “{columns[0].name}”: {quoted(values, 6)}.")
        text = _notable(columns[0])
    if (condition := _number_named(data, text)) and condition.values:
        item = f"{condition.column}={condition.values[0]}"
    else:
        item = data.items[item_codes(data, [text])[0]]
        if not (condition := item_conditions(data).get(item)):
            raise SettingError(f"“{item}” cannot be an outcome: it is not the value of one column.")
    return Outcome(item, condition, len(present_items(column_named(data, condition.column))) > 1)


def _number_named(data: Transactions, text: str) -> Condition | None:
    """For column=number, where that is no item: the number lies in a range, or 1 is spelled 1.0."""
    name, _, value = (part.strip() for part in text.rpartition("="))
    if text in item_conditions(data) or np.isnan(number := parse_number(value, "point")):
        return None
    for column in data.columns:
        if column.name.casefold() == name.casefold():
            spelled = Condition(column.name, (number_text(number),), only=number)
            levels = np.flatnonzero(column.levels_meeting(spelled) & (column.counts > 0))
            if len(levels):
                is_text = levels[0] >= len(column.numbers)
                return column.conditions[column.item_places[levels[0]]] if is_text else spelled
    return None


def data_about(data: Transactions, text: str) -> tuple[Transactions, int]:
    """The data in which to seek findings about an item or an outcome, and that item's code.

    A number that is no item stands for its range.
    """
    try:
        return data, item_codes(data, [text])[0]
    except SettingError:
        if not (table := as_table(data)).columns or "=" not in text:
            raise
    condition = outcome_of(table, text).condition
    column = column_named(table, condition.column)
    item = column.items[column.item_places[column.levels_meeting(condition).argmax()]]
    return table, item_codes(table, [item])[0]


def has_outcome(data: Transactions, text: str) -> bool:
    """False once other ranges or another reading have taken a kept outcome away."""
    try:
        outcome_of(data, text)
    except AtlasError:
        return False
    return True


def likely_outcome(data: Transactions) -> Offer | None:
    """A column of two values whose title or value names an outcome, or else that comes last.

    Among the many items of a one-hot file, only a title that is nothing else counts.
    """
    places, columns = {}, data.columns or data.onehot_columns
    for place, column in enumerate(columns):
        if len(present_items(column)) == 2:
            words = words_of(column.name)
            named = sum(word in _OUTCOME_TITLES for word in words) / max(len(words), 1)
            is_verdict = not _VERDICTS.isdisjoint(text.lower() for text in column.texts)
            if named == 1 or (data.columns and (named or is_verdict or column is columns[-1])):
                places[place] = max(named, _BY_VALUE if is_verdict else 0)
    if not places:
        return None
    best = max(places, key=lambda place: (places[place], place))
    return Offer(_notable(columns[best]), places[best] >= 0.5)


def possible_outcomes(data: Transactions) -> list[str]:
    """Every value of every column, those of columns with few values first."""
    return [item for items in sorted(map(present_items, data.columns), key=len) for item in items]


def present_items(column: TableColumn) -> dict[str, int]:
    """A column's items in their order, each with its number of rows."""
    counts = np.bincount(column.item_places, column.counts, len(column.items)).tolist()
    return {item: int(n) for item, n in zip(column.items, counts, strict=True) if item and n}


def _notable(column: TableColumn) -> str:
    """The value that says yes, or else the rarer one."""
    counts = present_items(column)
    return min(
        counts, key=lambda i: (i.rpartition("=")[2].lower() not in _NOTABLE_VALUES, counts[i])
    )
