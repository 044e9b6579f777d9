"""Set aside the items that would only crowd out results. Rows and item codes stay the same."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from ..data.set_aside import RESTATING, WIDE, SetAside
from ..data.transactions import Transactions
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from .fees import fees
from .idle import idle_columns
from .restating import restating_columns
from .wide import MOST_COLUMNS, WIDE_FROM, surplus_columns

_MOST_SAID = 6


@dataclass(frozen=True)
class ScreenSettings(Settings):
    keep_fees: bool = setting(
        bool,
        False,
        "Count fees as products",
        "Let themes and findings use postage, fees and discounts.",
        of_dataset=True,
    )
    keep_restating: bool = setting(
        bool,
        False,
        "Keep columns that restate each other",
        "Let themes and findings use columns that say the same as another.",
        of_dataset=True,
    )


@dataclass(frozen=True)
class ScreenStepSettings(ScreenSettings):
    screen: bool = setting(
        bool,
        False,
        "Set aside what says nothing",
        "Mine without fees, and without a table's restating and idle columns. Themes do so.",
    )


@dataclass(frozen=True)
class NarrowingSettings(ScreenSettings):
    narrow: bool = setting(
        bool,
        False,
        "Narrow a wide table",
        f"Of over {WIDE_FROM} columns, set aside all but the {MOST_COLUMNS} that vary most with "
        "the others. Themes do so.",
    )


@takes(NarrowingSettings)
def screen(data: Transactions, settings: NarrowingSettings) -> Transactions:
    """Set aside what would crowd out results: fees, and a table's restating and idle columns.

    Parameters
    ----------
    data : Transactions
        What `read` gives. Data that is screened already is not screened again.

    Returns
    -------
    Transactions
        The same rows and items. No rule is mined with the items in its `aside`, and its
        `screening` says why.

    Examples
    --------
    >>> data = screen(read("assets/samples/mushroom.csv.gz"))
    >>> "veil-type=partial" in data.names(data.aside)
    True
    """
    if data.screening is None:
        data = _screened(data, settings)
    found = [one for one in data.screening or () if one.reason != WIDE]
    if len(found) < len(data.screening or ()):
        data = _barring(data, found)
    if settings.narrow and (surplus := surplus_columns(data)):
        narrowed = _barring(data, found + surplus)
        return replace(narrowed, notices=(*data.notices, surplus[0].sentence))
    return data


def screen_if_asked(data: Transactions, **settings: Any) -> Transactions:
    """The step before mining, which does nothing unless `screen` is set."""
    return screen(data, narrow=True, **settings) if settings.pop("screen") else data


def _screened(data: Transactions, settings: ScreenSettings) -> Transactions:
    found = idle_columns(data)
    if not settings.keep_fees:
        found += fees(data)
    if data.columns and not settings.keep_restating:
        found += restating_columns(data)
    return _applied(data, found)


def _barring(data: Transactions, found: list[SetAside]) -> Transactions:
    items = {item for one in found for item in one.items}
    aside = [code for code, item in enumerate(data.items if items else ()) if item in items]
    return replace(data, aside=np.array(aside, np.int32), screening=tuple(found))


def _applied(data: Transactions, found: list[SetAside]) -> Transactions:
    code = {item: place for place, item in enumerate(data.items)} if data.columns else {}
    codes_of = {c.name: [code[item] for item in c.items if item in code] for c in data.columns}
    pairs = [
        pair
        for one in found
        if one.apart
        for pair in product(*map(codes_of.__getitem__, one.apart))
    ]
    conflicts = np.sort(np.array(pairs, np.int32).reshape(-1, 2))
    return replace(
        _barring(data, found),
        conflicts=np.vstack([data.conflicts, conflicts]),
        notices=(*data.notices, *_notices(found)),
    )


def _notices(found: list[SetAside]) -> list[str]:
    """A wide table can restate itself hundreds of times, so only the first few are said."""
    restating = [one.sentence for one in found if one.reason in RESTATING]
    others = [one.sentence for one in found if one.reason not in RESTATING]
    if not restating:
        return others
    more = [f"And {len(restating) - _MOST_SAID:,} more."] if len(restating) > _MOST_SAID else []
    said = " ".join([*restating[:_MOST_SAID], *more])
    return [*others, f"Some columns restate others. {said} Set keep_restating to keep them."]
