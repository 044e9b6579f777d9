"""What is in several parts counts once, as the latest part has it.

An equal key does not always mean a repeat: some systems number each month's orders from 1, and an
order can be split over two files. So the rows under the keys that two parts share decide.
"""

from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from ...data.itemsets import group_equal, scramble, tally
from ...data.wording import layout_noun
from ...ground.phrases import counted, listed
from ..arrays import gather_runs
from ..cells import Cells, Texts
from ..log import ReadingLog
from .stacking import Stack

_NEARLY_ALL = 0.9
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 1_000, 200
_LEAST_RUN = 20  # equal rows in a row, which chance does not give
_LEAST_VARIETY = 0.2  # of rows that occur once; with fewer, a sample may lie within a larger one


class _Shared(Enum):
    """What it means that a later part has some keys of an earlier one."""

    REPEATED = auto()
    CONTINUED = auto()
    REUSED = auto()


def without_repeats(stack: Stack, notes: ReadingLog) -> Cells:
    """The stack's cells, with the first part that held each row in `row_sources`."""
    key = _key_places(stack)
    cells, kept, sources = _by_key(stack, key, notes) if key else _by_rows(stack, notes)
    if not kept.all():
        rows = np.flatnonzero(kept).astype(np.int32)
        offsets = np.append(0, np.cumsum(np.diff(cells.offsets)[rows]))
        cells = replace(cells, codes=gather_runs(cells.codes, cells.offsets, rows), offsets=offsets)
    return replace(cells, row_sources=sources[kept])


def _key_places(stack: Stack) -> list[int]:
    """The key's columns; or else a column that tells apart the rows of every part."""
    account = stack.model.account
    if key := account.settings["key_columns"]:
        return [at for at, name in enumerate(stack.columns) if name in key]
    every = np.arange(len(stack.cells))
    for place in _places(stack, "attribute", "customer", "time"):
        codes = stack.cells.grid(every, np.array([place]))[:, 0]
        visits = codes.astype(np.int64) * len(stack.names) + stack.part_of_row
        if codes.all() and len(group_equal(visits)[1]) == len(every):
            return [place]
    return []


def _places(stack: Stack, *roles: str) -> list[int]:
    known = stack.model.account.columns
    return [at for at, name in enumerate(stack.columns) if known.get(name) in roles]


def _hashes(cells: Cells, rows: np.ndarray, places: list[int]) -> np.ndarray:
    """A number per row, which is equal where the cells at some places are."""
    keys = np.append(np.uint64(0), scramble(len(cells.texts)))
    return keys[cells.grid(rows, np.array(places, int))] @ (scramble(len(places), 1)[:-1] | 1)


def _by_key(
    stack: Stack, key: list[int], notes: ReadingLog
) -> tuple[Cells, np.ndarray, np.ndarray]:
    cells, parts, count = stack.cells, stack.part_of_row, len(stack.names)
    every, is_long = np.arange(len(cells)), stack.model.layout == "long"
    keys = _hashes(cells, every, key)
    if is_long:  # a key may be written on an order's first line only
        keys = keys[np.maximum.accumulate(np.where(keys > 0, every, 0))]
    else:
        keys = np.where(keys > 0, keys, every.astype(np.uint64))
    keys, _ = group_equal(keys)

    # A visit is the rows of one key in one part. Each is compared with its key's next visit.
    visit_of_row, starts = group_equal(keys * count + parts)
    order = np.argsort(keys[starts], kind="stable")
    is_followed = np.diff(keys[starts[order]]) == 0
    following = np.full(len(starts), -1)
    following[order[:-1][is_followed]] = order[1:][is_followed]
    earlier = np.flatnonzero(following >= 0)
    pairs = parts[starts[earlier]].astype(np.int64) * count + parts[starts[following[earlier]]]
    by_visit = np.argsort(visit_of_row, kind="stable")
    ends = np.append(0, np.cumsum(np.bincount(visit_of_row)))

    kept, meanings = np.ones(len(cells), bool), np.full(len(starts), None)
    for visits in _grouped(earlier, pairs):
        old, new = (
            gather_runs(by_visit, ends, side.astype(np.int32))
            for side in (visits, following[visits])
        )
        if is_long:
            meaning = _meaning_of_orders(stack, keys, old, new)
        else:
            meaning = _meaning_of_rows(stack, key, starts[visits], starts[following[visits]])
        meanings[visits] = meaning
        if meaning is _Shared.REPEATED:
            kept[old] = _are_cut_off(stack, keys, old, new) if is_long else False
        elif meaning is _Shared.CONTINUED:
            kept[old[_matched(_row_hashes(cells, old), _row_hashes(cells, new))[0]]] = False

    # An order that two parts hold between them may be repeated whole by a third.
    continued = np.flatnonzero(meanings == _Shared.CONTINUED)
    for visit in continued[::-1].tolist():
        if meanings[following[visit]] is _Shared.REPEATED:
            meanings[visit] = _Shared.REPEATED
            kept[by_visit[ends[visit] : ends[visit + 1]]] = False

    sources = parts[starts]
    for visit in earlier[meanings[earlier] != _Shared.REUSED].tolist():
        sources[following[visit]] = sources[visit]
    sources = sources[visit_of_row]
    column = listed([stack.columns[place] for place in key])
    noun = layout_noun(stack.model.layout)
    texts = {
        _Shared.REPEATED: "Counted once {} in more than one file, as the latest has it.",
        _Shared.CONTINUED: f"Joined the lines of {{}} whose {column} is in more than one file.",
        _Shared.REUSED: f"Kept apart {{}} whose {column} stands for another in a later file.",
    }
    for meaning, text in texts.items():
        if number := len(np.unique(keys[starts[meanings == meaning]])):
            notes.say(text.replace("{}", counted(number, noun), 1))
    if is_long and (meanings == _Shared.REUSED).any():
        cells = _with_numbered_keys(cells, key[0], sources)
    return cells, kept, sources


def _grouped(values: np.ndarray, keys: np.ndarray) -> list[np.ndarray]:
    order = np.argsort(keys, kind="stable")
    return np.split(values[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def _hashes_under_key(stack: Stack, keys: np.ndarray, rows: np.ndarray, *roles: str) -> np.ndarray:
    return _hashes(stack.cells, rows, _places(stack, *roles)) + keys[rows].astype(np.uint64)


def _reappear(stack: Stack, keys: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Which old lines have the key, the item and the time of a new one."""
    lines = [_hashes_under_key(stack, keys, rows, "item", "list", "time") for rows in (old, new)]
    return np.isin(lines[0], lines[1])


def _are_cut_off(stack: Stack, keys: np.ndarray, old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Which old lines the later part lacks because it begins or ends within their order."""
    part = stack.part_of_row[new[0]]
    start, stop = np.searchsorted(stack.part_of_row, [part, part + 1])
    at_edge = np.isin(keys[old], keys[[start, stop - 1]])
    at_edge[at_edge] = ~_reappear(stack, keys, old[at_edge], new)
    return at_edge


def _meaning_of_orders(stack: Stack, keys: np.ndarray, old: np.ndarray, new: np.ndarray) -> _Shared:
    """`old` and `new` are the lines of the shared keys in two parts."""
    if (reappearing := _reappear(stack, keys, old, new)).mean() >= _NEARLY_ALL:
        return _Shared.REPEATED
    shared = len(np.unique(keys[old]))
    if _places(stack, "time"):
        times = [np.unique(_hashes_under_key(stack, keys, rows, "time")) for rows in (old, new)]
        has_one_time = _NEARLY_ALL * max(map(len, times)) <= shared
        is_reused = has_one_time and np.isin(times[0], times[1]).mean() < 1 - _NEARLY_ALL
    else:  # both count from the same number, so the shorter has hardly a key of its own
        own = [keys[stack.part_of_row == stack.part_of_row[rows[0]]] for rows in (old, new)]
        fewest = min(len(np.unique(part)) for part in own)
        is_reused = own[0][0] == own[1][0] and shared >= _NEARLY_ALL * fewest
        # Two halves of one order share no item, while two orders share some by chance.
        shifted = keys + (stack.part_of_row == stack.part_of_row[new[0]])
        is_reused &= 3 * reappearing.sum() >= _reappear(stack, shifted, old, new).sum()
    return _Shared.REUSED if is_reused else _Shared.CONTINUED


def _meaning_of_rows(stack: Stack, key: list[int], old: np.ndarray, new: np.ndarray) -> _Shared:
    """Rows with one key are the same if their cells agree far more than those of other rows."""
    places = np.setdiff1d(np.arange(_SAMPLE_COLUMNS), key)
    before, after = (stack.cells.grid(rows[:_SAMPLE_ROWS], places) for rows in (old, new))

    def agreement(other: np.ndarray) -> float:
        is_equal = (before == other)[(before | other) > 0]
        return float(is_equal.mean()) if len(is_equal) else 1

    unrelated = (old[:_SAMPLE_ROWS] + len(before) // 2 + 1) % len(stack.cells)
    others = stack.cells.grid(unrelated, places)
    is_same = agreement(after) >= (1 + agreement(others)) / 2
    return _Shared.REPEATED if is_same else _Shared.REUSED


def _with_numbered_keys(cells: Cells, place: int, sources: np.ndarray) -> Cells:
    """Order 17 of the second part becomes 2-17."""
    keys = cells.grid(np.arange(len(cells)), np.array([place]))[:, 0]
    rows = np.flatnonzero(keys)
    numbers, first = group_equal(keys[rows].astype(np.int64) << 32 | sources[rows])
    olds = zip(sources[rows[first]].tolist(), cells.texts.take(keys[rows[first]]), strict=True)
    codes = cells.codes.copy()
    codes[cells.offsets[rows] + place] = numbers + len(cells.texts)
    texts = cells.texts + Texts.of(f"{source + 1}-{text}" for source, text in olds)
    return replace(cells, texts=texts, codes=codes)


def _by_rows(stack: Stack, notes: ReadingLog) -> tuple[Cells, np.ndarray, np.ndarray]:
    """Without a key, equal rows are repeats only where two parts plainly overlap."""
    cells, sources = stack.cells, stack.part_of_row.copy()
    hashes, kept = _row_hashes(cells, np.arange(len(cells))), np.ones(len(cells), bool)
    spans = list(pairwise(np.append(0, np.cumsum(tally(sources, len(stack.names)))).tolist()))
    for at, (start, stop) in enumerate(spans[:-1]):
        longest = max(spans[at + 1 :], key=lambda span: span[1] - span[0])
        for other in dict.fromkeys([spans[at + 1], longest]):
            old, new = _overlap(hashes[start:stop], hashes[slice(*other)])
            kept[start + old] = False
            new = new + other[0]
            sources[new] = np.minimum(sources[new], sources[start + old])
    if count := np.count_nonzero(~kept):
        notes.say(f"Counted once {counted(count, 'row')} that a later file repeats.")
    return cells, kept, sources


def _row_hashes(cells: Cells, rows: np.ndarray) -> np.ndarray:
    widths = np.diff(cells.offsets)[rows]
    keys = np.append(np.uint64(0), scramble(len(cells.texts)))
    keys = keys[gather_runs(cells.codes, cells.offsets, rows.astype(np.int32))]
    ends = np.cumsum(widths)
    if cells.titles is not None:  # elsewhere the order of a row's cells means nothing
        places = np.arange(len(keys)) - np.repeat(ends - widths, widths)
        keys *= (scramble(int(widths.max()), 1) | 1)[places]
    return np.diff(np.append(np.uint64(0), np.cumsum(keys))[np.append(0, ends)])


def _overlap(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of the rows that two parts have in common, or none if that may be chance."""
    for before, after, step in ((old, new, 1), (old[::-1], new[::-1], -1)):  # or newest first
        start = _run_start(before, after)
        if start is not None:
            run = np.arange(min(len(before) - start, len(after)))
            return np.arange(len(old))[::step][start + run], np.arange(len(new))[::step][run]
    matched = _matched(old, new)
    shorter = min(old, new, key=len)
    once = np.count_nonzero(np.unique(shorter, return_counts=True)[1] == 1)
    is_varied = once >= max(_LEAST_VARIETY * len(shorter), _LEAST_RUN)
    if is_varied and len(matched[0]) >= _NEARLY_ALL * len(shorter):
        return matched
    return matched[0][:0], matched[1][:0]


def _run_start(old: np.ndarray, new: np.ndarray) -> int | None:
    """Where `new` begins within `old`, if the two are equal from there on."""
    opening = new[: min(_LEAST_RUN, len(old))]
    if len(set(opening.tolist())) == 1 and not np.array_equal(old, new[: len(old)]):
        return None  # sorted rows, whose run may simply go on
    start, remainder = divmod(old.tobytes().find(opening.tobytes()), old.itemsize)
    length = min(len(old) - start, len(new))
    is_long_enough = length >= _LEAST_RUN or length == len(old) > 1
    if start < 0 or remainder or not is_long_enough:
        return None
    return start if np.array_equal(old[start : start + length], new[:length]) else None


def _matched(old: np.ndarray, new: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of equal values, paired off one to one."""

    def numbered(values: np.ndarray) -> np.ndarray:
        order = np.argsort(values, kind="stable")
        ranks = np.empty(len(values), np.uint64)
        ranks[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
        return values + ranks

    return np.intersect1d(numbered(old), numbered(new), True, return_indices=True)[1:]
