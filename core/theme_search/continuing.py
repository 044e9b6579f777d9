"""Themes on newer data start from the earlier ones, and keep their numbers and places."""

import json
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import numpy as np

from ..data.transactions import Transactions
from ..ground.errors import InputError
from .grouping import LOYALTY, MOST_SUGGESTED, Search, membership, suggested_count
from .places import Places

if TYPE_CHECKING:
    from .themes import ItemThemes

_MOSTLY = 0.6
_SPLIT_PART = 0.25  # of a theme's lines, on each side
_MERGING_TIE = 0.6  # of the tie within the closer-knit of two themes


class Earlier(NamedTuple):
    item_themes: np.ndarray  # by the item codes of the newer data
    titles: list[str]
    centres: np.ndarray


class Continued(NamedTuple):
    """Groups keep the earlier themes' numbers, and further ones follow."""

    group: np.ndarray  # of each common item
    split_from: dict[int, int]  # a further group → the earlier theme that it left
    merged_into: dict[int, int]


def write_themes(themes: "ItemThemes", file: IO[bytes]) -> None:
    """Write what the setting `earlier_themes` reads: each theme's title, place and items."""
    entries = [
        {"title": title, "centre": centre, "items": list(themes.own_items(one))}
        for one, (title, centre) in enumerate(
            zip(themes.titles, themes.centres.tolist(), strict=True)
        )
    ]
    file.write(json.dumps({"clusters": entries}).encode())


def read_themes(path: str, data: Transactions) -> Earlier:
    """Read what `write_themes` or `cluster --json` wrote. Items are matched whatever their case."""
    code = {item.casefold(): place for place, item in enumerate(data.items)}
    code |= {item: place for place, item in enumerate(data.items)}
    themes = np.full(len(data.items) + 1, -1)
    try:
        entries = json.loads(Path(path).read_bytes())["clusters"]
        entries.sort(key=lambda entry: entry.get("number", 0))
        for one, entry in enumerate(entries):
            themes[[code.get(item, code.get(item.casefold(), -1)) for item in entry["items"]]] = one
        centres = np.array([entry["centre"] for entry in entries], float).reshape(len(entries), 2)
        if not (np.abs(centres) < 2).all():
            raise ValueError("a centre lies off the map")
        return Earlier(themes[:-1], [str(entry["title"]) for entry in entries], centres)
    except OSError as error:
        raise InputError(f"earlier_themes cannot be read: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            "earlier_themes holds no themes. Give what `ruleatlas cluster --json` printed for them."
        ) from error


def continued(places: Places, earlier: Earlier, may_change_count: bool) -> Continued:
    """Let the items settle from where they were. A fresh search proposes what else has changed."""
    count, start = len(earlier.titles), earlier.item_themes[places.items]
    split_from, merged_into = dict[int, int](), dict[int, int]()
    if may_change_count:
        # One more than before, so that a new theme need not displace an old one.
        fresh = Search(places, max(suggested_count(places), count + 1)).best()
        start = _with_new_themes(places, start, fresh, count)
        start, split_from = _with_splits(places, start, fresh, count)
        start, merged_into = _with_merges(places, start, count)
    present, compact = np.unique(np.append(-1, start), return_inverse=True)
    settled = Search(places, len(present) - 1).settled(compact[1:] - 1, LOYALTY)
    return Continued(present[settled.group + 1], split_from, merged_into)


def _with_new_themes(
    places: Places, start: np.ndarray, fresh: np.ndarray, count: int
) -> np.ndarray:
    """A fresh group is a new theme if most of its lines are of items that were in none."""
    start, lines = start.copy(), places.pairs.counts
    for one in np.unique(fresh):
        is_new = (fresh == one) & (start < 0)
        if lines[is_new].sum() > _MOSTLY * lines[fresh == one].sum() and count < MOST_SUGGESTED:
            start[is_new], count = count, count + 1
    return start


def _with_splits(
    places: Places, start: np.ndarray, fresh: np.ndarray, count: int
) -> tuple[np.ndarray, dict[int, int]]:
    """A theme splits if the fresh search parts it in two that no longer go together."""
    start, split_from, pairs = start.copy(), {}, places.pairs
    for one in range(count):
        items = np.flatnonzero(start == one)
        lines = np.bincount(fresh[items], pairs.counts[items], 2)
        larger, smaller = (items[fresh[items] == part] for part in np.argsort(-lines)[:2])
        further = max(start.max() + 1, count)
        is_parted = np.sort(lines)[-2] > _SPLIT_PART * lines.sum() and further < MOST_SUGGESTED
        if is_parted and pairs.excess[np.ix_(larger, smaller)].sum() < 0:
            start[smaller], split_from[further] = further, one
    return start, split_from


def _with_merges(
    places: Places, start: np.ndarray, count: int
) -> tuple[np.ndarray, dict[int, int]]:
    """Two themes merge if their items go together nearly as much as each theme's own."""
    held, pairs = membership(start, count), places.pairs
    excess, observed = (held.T @ table @ held for table in (pairs.excess, pairs.observed))
    ties = excess / (observed - excess).clip(1e-9)
    within = np.diag(ties).clip(1e-9)
    merged_into: dict[int, int] = {}
    for first, second in np.argwhere(
        np.triu(ties > _MERGING_TIE * np.maximum.outer(within, within), 1)
    ):
        merged_into.setdefault(int(second), merged_into.get(int(first), int(first)))
    for gone, kept in merged_into.items():
        start = np.where(start == gone, kept, start)
    return start, merged_into


def kept_numbers(present: np.ndarray) -> np.ndarray:
    """The groups in the order of their new numbers. The last ones fill any gaps."""
    order = np.arange(len(present))
    order[~np.isin(order, present)] = present[present >= len(present)]
    return order


def changes_said(
    earlier: Earlier, found: Continued, order: list[int], titles: tuple[str, ...]
) -> list[str]:
    """A sentence for each theme that is new, has split, merged or gone, or has another number."""
    now = {group: f"theme {one + 1}, “{titles[one]}”" for one, group in enumerate(order)}
    said = []
    for group, title in enumerate(earlier.titles):
        if (kept := found.merged_into.get(group)) in now:
            said.append(f"The earlier theme {group + 1}, “{title}”, has merged into {now[kept]}.")
        elif group not in now:
            said.append(f"The earlier theme {group + 1}, “{title}”, is gone.")
        elif order.index(group) != group:
            said.append(f"The earlier theme {group + 1} is now {now[group]}.")
    for group in sorted(now.keys() - range(len(earlier.titles))):
        parent = found.split_from.get(group)
        fate = f"has split off from {now[parent]}" if parent in now else "is new"
        said.append(f"T{now[group][1:]}, {fate}.")
    return said
