"""Columns of a table that restate each other, such as minutes and their charge.

λ(a → b) is the share of the errors in guessing b's commonest value that knowing a removes
(Goodman and Kruskal 1954).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..data.columns import TableColumn
from ..data.row_order import shuffled_rows
from ..data.set_aside import DETERMINES, SAME, SHARED_VALUE, SetAside
from ..data.transactions import Transactions
from ..ground.phrases import counted, listed

NEARLY_ONE, SAME_ROWS = 0.98, 0.99
_SAMPLE, _FEWEST_ERRORS, _MOST_VALUES = 10_000, 20, 100
_SHARED_BETWEEN = (0.05, 0.5)  # of the rows
# A few rows rule most pairs out, so that only the others are tested in full.
_PROBES, _RANK_PROBES, _PROBE_WORDS, _PROBE_BAR = 64, 1_000, 8, 0.75
_MOST_NAMED = 6

Pair = tuple[int, int]


def restating_columns(data: Transactions) -> list[SetAside]:
    """The columns that are the same, those that determine another, and their shared values."""
    rows = shuffled_rows(data)[:_SAMPLE]
    columns = [column.take(rows) for column in sorted(data.columns, key=_preference)]
    determining = set(_determining(columns))
    same = {(a, b) for a, b in determining if a < b and (b, a) in determining}
    twins = _groups(same | set(_rank_twins(columns)))
    dropped = {twin for group in twins.values() for twin in group}
    found = [_same(columns[kept], [columns[at] for at in twins[kept]]) for kept in twins]
    found += [
        _determines(columns[a], columns[b])
        for a, b in sorted(determining)
        if dropped.isdisjoint((a, b))
    ]
    return found + _shared_values([c for at, c in enumerate(columns) if at not in dropped])


def _preference(column: TableColumn) -> tuple[int, bool, float, str]:
    """Of equal columns we keep the fullest, then words before numbers, then the finer unit."""
    numbers = column.numbers
    is_coded = bool(len(numbers)) or "".join(column.texts).isdecimal()
    spread = float(numbers[-1] - numbers[0]) if len(numbers) else 0.0
    return int(column.counts[-1]), is_coded, -spread, column.name


def _groups(pairs: Iterable[Pair]) -> dict[int, list[int]]:
    """The first of each group of equals → the others. Each pair is in ascending order."""
    groups: dict[int, list[int]] = defaultdict(list)
    taken: set[int] = set()
    for first, other in sorted(pairs):
        if taken.isdisjoint((first, other)):
            groups[first].append(other)
            taken.add(other)
    return groups


def _determining(columns: Sequence[TableColumn]) -> Iterator[Pair]:
    """The pairs (a, b) with λ(a → b) near 1."""
    partners = np.column_stack([_next_alike(column.codes) for column in columns])
    for b, target in enumerate(columns):
        unusual = np.flatnonzero(target.codes != target.counts.argmax())
        if len(unusual) < _FEWEST_ERRORS or np.count_nonzero(target.counts) > _MOST_VALUES:
            continue
        # Where a determines b, two rows that are alike in a are alike in b.
        probes = unusual[:_PROBES, None]
        others = partners[probes[:, 0]]
        agree = (target.codes[others] == target.codes[probes]) & (others != probes)
        for a in np.flatnonzero(agree.mean(axis=0) >= _PROBE_BAR).tolist():
            if a != b and errors_removed(columns[a], target) >= NEARLY_ONE:
                yield a, b


def _next_alike(codes: np.ndarray) -> np.ndarray:
    """For each row, the next one with the same value, in a circle."""
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(np.append(True, codes[order][1:] != codes[order][:-1]))
    following = np.roll(order, -1)
    following[np.append(starts[1:], len(codes)) - 1] = order[starts]
    partners = np.empty(len(codes), np.int16)
    partners[order] = following
    return partners


def errors_removed(a: TableColumn, b: TableColumn) -> float:
    """λ(a → b). A value of a that is seen once guesses b's commonest value."""
    of_a, of_b = ((np.cumsum(c.counts > 0) - 1)[c.codes] for c in (a, b))
    width = int(of_b.max()) + 1
    joint = np.bincount(of_a * width + of_b, minlength=(of_a.max() + 1) * width).reshape(-1, width)
    totals = joint.sum(axis=0)
    right = np.where(joint.sum(axis=1) > 1, joint.max(axis=1), joint[:, totals.argmax()]).sum()
    return float((right - totals.max()) / (len(of_a) - totals.max()))


def _rank_twins(columns: Sequence[TableColumn]) -> Iterator[Pair]:
    """The numeric columns whose Spearman correlation is near 1 or -1."""
    numeric = [
        at
        for at, column in enumerate(columns)
        if len(column.numbers) > 2 and np.ptp(column.codes[:_RANK_PROBES]) > 0
    ]
    if len(numeric) < 2:
        return
    ranks = [_ranks(columns[at].codes[:_RANK_PROBES]) for at in numeric]
    # Empty cells rank last here, which can hide a falling relation but not a rising one.
    is_close = np.triu(np.abs(np.corrcoef(ranks)), 1) >= _PROBE_BAR
    for one, other in np.argwhere(is_close).tolist():
        if _rank_alike(columns[numeric[one]], columns[numeric[other]]):
            yield numeric[one], numeric[other]


def _rank_alike(a: TableColumn, b: TableColumn) -> bool:
    """Two columns that are mostly 0 in the same rows must agree in the other rows too."""
    in_a, in_b = (column.codes < len(column.numbers) for column in (a, b))
    both = in_a & in_b
    unusual = both & ((a.codes != a.counts.argmax()) | (b.codes != b.counts.argmax()))
    if both.sum() < NEARLY_ONE * (in_a | in_b).sum() or unusual.sum() < _FEWEST_ERRORS:
        return False
    with np.errstate(invalid="ignore", divide="ignore"):
        return all(
            abs(np.corrcoef(_ranks(a.codes[rows]), _ranks(b.codes[rows]))[0, 1]) >= NEARLY_ONE
            for rows in (both, unusual)
        )


def _ranks(codes: np.ndarray) -> np.ndarray:
    counts = np.bincount(codes)
    return (np.cumsum(counts) - counts / 2)[codes]


def _shared_values(columns: Sequence[TableColumn]) -> list[SetAside]:
    """Values of different columns that are in the same rows. The plainest one stands for all."""
    values = []
    for column in columns:
        places = column.item_places[column.codes]
        shares = np.bincount(places) / len(places)
        is_shared = (shares >= _SHARED_BETWEEN[0]) & (shares <= _SHARED_BETWEEN[1])
        values += [
            (column.items[at], column.conditions[at], np.packbits(places == at))
            for at in np.flatnonzero(is_shared & (shares * len(places) >= _FEWEST_ERRORS))
            if column.items[at]
        ]
    values.sort(key=lambda one: (one[1].values is None, len(one[1].predicate), one[0]))
    items, conditions, rows = zip(*values, strict=True) if values else ((), (), ())
    found = []
    for kept, others in _groups(_same_rows(rows)).items():
        names = _some([str(conditions[at]) for at in others])
        sentence = f"“{conditions[kept]}” stands for {names}, in the same rows."
        found.append(SetAside(SHARED_VALUE, sentence, tuple(items[at] for at in others)))
    return found


def _same_rows(packed: Sequence[np.ndarray]) -> Iterator[Pair]:
    if not packed:
        return
    bits = np.pad(packed, ((0, 0), (0, -len(packed[0]) % 8))).view(np.uint64)
    probes = np.ascontiguousarray(bits[:, :_PROBE_WORDS])
    for one in range(len(bits)):
        near = one + 1 + np.flatnonzero(_agree(probes[one], probes[one + 1 :], _PROBE_BAR))
        yield from ((one, other) for other in near[_agree(bits[one], bits[near], SAME_ROWS)])


def _agree(bits: np.ndarray, others: np.ndarray, jaccard: float) -> np.ndarray:
    both, either = (np.bitwise_count(x).sum(axis=1) for x in (others & bits, others | bits))
    return both >= jaccard * either


def _same(kept: TableColumn, twins: Sequence[TableColumn]) -> SetAside:
    names = tuple(twin.name for twin in twins)
    verb = "says" if len(names) == 1 else "say"
    sentence = f"“{kept.name}” stands for {_some(names)}, which {verb} the same."
    items = tuple(item for twin in twins for item in twin.items if item)
    return SetAside(SAME, sentence, items, names, kept=kept.name)


def _determines(a: TableColumn, b: TableColumn) -> SetAside:
    sentence = f"“{a.name}” settles “{b.name}”, so no rule joins the two."
    return SetAside(DETERMINES, sentence, apart=(a.name, b.name))


def _some(names: Sequence[str]) -> str:
    shown = [f"“{name}”" for name in names[:_MOST_NAMED]]
    if len(names) > _MOST_NAMED:
        shown.append(counted(len(names) - _MOST_NAMED, "other"))
    return listed(shown)
