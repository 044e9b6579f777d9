"""The kernels that rearrange integer codes. Code 0 is the empty cell."""

import numpy as np

from ..compiled.intrinsics import large, zeroed
from ..compiled.kernels import kernel


@kernel
def filled_widths(codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each row's length without the empty cells at its end."""
    widths = large(np.empty(len(offsets) - 1, np.int32))
    for row in range(len(widths)):
        stop = offsets[row + 1]
        while stop > offsets[row] and codes[stop - 1] == 0:
            stop -= 1
        widths[row] = stop - offsets[row]
    return widths


@kernel
def encode_column(
    codes: np.ndarray, starts: np.ndarray, widths: np.ndarray, column: int, size: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A column's cells, renumbered in order of appearance; each number's former code and count."""
    numbers = zeroed(np.empty(size, np.uint32))
    cells = large(np.empty(len(starts), np.int32))
    former = large(np.empty(min(size, len(starts) + 1), np.int32))  # untouched room costs nothing
    counts = large(np.empty(len(former), np.int64))
    former[0], counts[0], known = 0, 0, 1
    for row in range(len(starts)):
        # An unsigned index spares the test for a negative one.
        code = np.uint32(codes[np.uint64(starts[row] + column)] if column < widths[row] else 0)
        number = numbers[code]
        if code and not number:
            number = numbers[code] = np.uint32(known)
            former[known], counts[known] = code, 0
            known += 1
        cells[row] = number
        counts[number] += 1
    return cells, former[:known], counts[:known]


@kernel
def filled_cells(
    codes: np.ndarray, starts: np.ndarray, widths: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The row and code of each filled cell in a wanted column; `wanted[-1]` covers the rest."""
    most = count = 0
    for width in widths:
        most += width
    rows, found = large(np.empty(most, np.int32)), large(np.empty(most, np.int32))
    for row in range(len(starts)):
        for column in range(widths[row]):
            code = codes[np.uint64(starts[row] + column)]
            rows[np.uint64(count)], found[np.uint64(count)] = row, code
            count += (code != 0) & wanted[np.uint64(min(column, len(wanted) - 1))]
    return rows[:count], found[:count]


@kernel
def group(
    owners: np.ndarray, codes: np.ndarray, recode: np.ndarray, owner_count: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """Each owner's distinct recoded codes, as offsets and values, and the number of repeats.

    Codes that `recode` maps to -1 are skipped.
    """
    offsets = zeroed(np.empty(owner_count + 1, np.int64))
    in_order = True
    for i in range(1, len(owners)):
        in_order &= owners[i - 1] <= owners[i]
    if not in_order:
        for owner in owners:
            offsets[owner + 1] += 1
        for owner in range(owner_count):
            offsets[owner + 1] += offsets[owner]
        moved_owners, moved_codes = large(np.empty_like(owners)), large(np.empty_like(codes))
        for i in range(len(owners)):
            place = offsets[owners[i]]
            moved_owners[place], moved_codes[place] = owners[i], codes[i]
            offsets[owners[i]] += 1
        owners, codes = moved_owners, moved_codes
        offsets[:] = 0

    values = large(np.empty(len(codes), np.int32))
    last_end = zeroed(np.empty(len(recode), np.int32))  # its latest owner, plus one
    count = repeats = 0
    for i in range(len(codes)):
        value, end = recode[np.uint32(codes[i])], owners[i] + 1
        if value >= 0:
            is_new = last_end[np.uint32(value)] != end
            last_end[np.uint32(value)] = end
            values[np.uint64(count)] = value
            count += is_new
            repeats += not is_new
            offsets[np.uint32(end)] = count
    for owner in range(owner_count):
        offsets[owner + 1] = max(offsets[owner], offsets[owner + 1])
    return offsets, values[:count], repeats


@kernel
def first_filled(
    owners: np.ndarray, codes: np.ndarray, owner_count: int, most: int
) -> tuple[np.ndarray, int]:
    """Each owner's first code other than 0, and how many others differ, owner 0's aside.

    It gives up once more than `most` differ.
    """
    first = zeroed(np.empty(owner_count, np.int32))
    unlike = 0
    for i in range(len(owners)):
        owner, code = np.uint32(owners[i]), codes[i]
        kept = first[owner] = first[owner] if first[owner] else code
        unlike += (owner != 0) & (code != 0) & (code != kept)
        if unlike > most:
            break
    return first, unlike


@kernel
def gather_runs(values: np.ndarray, offsets: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """The runs `values[offsets[p]:offsets[p + 1]]` of all picks, end to end."""
    size = 0
    for pick in picks:
        size += offsets[pick + 1] - offsets[pick]
    gathered = large(np.empty(size, values.dtype))
    size = 0
    for pick in picks:
        for i in range(np.uint64(offsets[pick]), np.uint64(offsets[pick + 1])):
            gathered[np.uint64(size)] = values[i]
            size += 1
    return gathered
