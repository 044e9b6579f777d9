"""What a user can say about a file. Whatever is left unsaid is detected."""

from dataclasses import dataclass
from pathlib import Path

from ..ground.errors import SettingError
from ..ground.settings import Settings, setting
from .numbers import given_cuts

LAYOUTS = {
    "basket": "One basket per row",
    "long": "One item per row",
    "onehot": "One column per item",
    "table": "Table of attributes",
}
SET_BY_NAME = ("count", "quantity", "amount", "time", "customer", "place")  # the roles
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
LIST_SEPARATORS = SEPARATORS | {"newline": "\n"}
_NAMES = {mark: name for name, mark in LIST_SEPARATORS.items()} | {"\\t": "tab", "pipe": "bar"}


@dataclass(frozen=True)
class ReadSettings(Settings):
    layout: str | None = setting(
        str, None, "Layout", "How the rows hold transactions.", choices=LAYOUTS
    )
    separator: str | None = setting(
        str,
        None,
        "Separator",
        "What divides a line into cells: comma, semicolon, tab, bar, space or one character.",
    )
    encoding: str | None = setting(
        str, None, "Encoding", "The text encoding, such as utf-8, cp1252 or shift-jis."
    )
    sheet: str | None = setting(
        str, None, "Sheet", "The sheet of a workbook, or the file in a zip. Default: the largest."
    )
    skip_rows: int | None = setting(
        int, None, "Rows to skip", "The rows above the header or the data.", bounds=(0, 10_000)
    )
    header: bool | None = setting(bool, None, "Header", "Whether the first row names the columns.")
    key_columns: tuple[str, ...] = setting(
        tuple, (), "Transaction key", "The columns that together identify a transaction."
    )
    item_columns: tuple[str, ...] = setting(
        tuple, (), "Item columns", "The columns that give items."
    )
    quantity_column: str | None = setting(
        str, None, "Quantity", "In the long layout, lines where this is 0 or less are left out."
    )
    amount_column: str | None = setting(
        str,
        None,
        "Amount",
        "What a basket or a line is worth. A price is multiplied by the quantity.",
    )
    time_column: str | None = setting(str, None, "Date", "When each basket happened.")
    ignore_columns: tuple[str, ...] = setting(
        tuple, (), "Ignored columns", "Columns that play no part in the analysis."
    )
    list_separator: str | None = setting(
        str,
        None,
        "List separator",
        "What divides several items in one cell, named like the separator, or newline; "
        "none keeps cells whole.",
    )
    decimal_mark: str | None = setting(
        str,
        None,
        "Decimal mark",
        "Whether one and a half is written 1.5 or 1,5.",
        choices={"point": "Point (1.5)", "comma": "Comma (1,5)"},
    )
    bins: int = setting(
        int, 4, "Ranges", "The most ranges that a numeric column is cut into.", bounds=(2, 100)
    )
    ranges: tuple[str, ...] = setting(
        tuple,
        (),
        "Cuts",
        "Where a numeric column's ranges begin, as in “age: 30, 45”. "
        "“calls: each” keeps every number apart.",
    )
    drop_items: tuple[str, ...] = setting(
        tuple, (), "Items to drop", "Items to leave out, such as postage or carrier bags."
    )
    match_case: bool = setting(
        bool, False, "Letter case matters", "Keep names apart that differ only in letter case."
    )
    day_first: bool | None = setting(
        bool, None, "Day before month", "Whether 03/04/2020 is the third of April."
    )
    na_is_missing: bool | None = setting(
        bool, None, "NA means missing", "Treat NA, N/A, NaN, null and ? as empty cells."
    )
    customer_column: str | None = setting(str, None, "Customer", "Who made each basket.")
    place_column: str | None = setting(
        str, None, "Place", "Each basket's store, country or the like."
    )
    count_column: str | None = setting(
        str, None, "Count", "The column that says for how many equal rows each row stands."
    )
    item_names: str | None = setting(
        Path, None, "Item names", "A second file that gives a name for each item's id."
    )
    rules_only: bool | None = setting(
        bool,
        None,
        "The file holds rules",
        "Read the file as rules from arules, mlxtend or PMML. By default that is detected.",
    )

    pivot: bool = setting(
        bool,
        True,
        "Pivot a melted frame",
        "Where each id has a row for each variable, put those rows side by side.",
    )

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that are given a role."""
        roles = (getattr(self, f"{role}_column") for role in SET_BY_NAME)
        named = (name for name in roles if name not in (None, "none"))
        return (*self.key_columns, *self.item_columns, *self.ignore_columns, *named)

    def __post_init__(self) -> None:
        super().__post_init__()
        given_cuts(self.ranges)
        self._name_mark("separator", *SEPARATORS)
        self._name_mark("list_separator", *LIST_SEPARATORS, "none")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise SettingError(
                f"encoding must name a text encoding, such as utf-8, not {self.encoding!r}."
            ) from None

    def _name_mark(self, field: str, *names: str) -> None:
        """Give each separator one spelling, so that equal settings compare equal."""
        given = getattr(self, field)
        name = _NAMES.get(given, given) or None
        if (
            name
            and name not in names
            and not (len(name) == 1 and "!" <= name <= "~" and name != '"')
        ):
            raise SettingError(
                f"{field} must be one of {', '.join(names)} or one ASCII character, not {given!r}."
            )
        object.__setattr__(self, field, name)


def mark_of(separator: str) -> str:
    return LIST_SEPARATORS.get(separator, separator)
