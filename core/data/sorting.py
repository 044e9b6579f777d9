"""The stable order of many rows of integers.

NumPy sorts plain integers several times faster than it finds an order, so each key is packed into
one integer with its row number.
"""

from functools import partial

import numpy as np

from ..compiled.kernels import at_once, in_parts, kernel, shares


def row_order(keys: np.ndarray) -> np.ndarray:
    """The stable lexicographic order of int32 rows with entries from -1 up."""
    keys = np.ascontiguousarray(keys, np.int32)
    row_bits, key_bits = len(keys).bit_length(), (int(keys.max(initial=0)) + 1).bit_length()
    order, step = np.empty(0, np.int64), (63 - row_bits) // key_bits
    for stop in range(keys.shape[1], 0, -step):
        packed = np.empty(len(keys), np.int64)
        pack = partial(_pack, keys, order, max(stop - step, 0), stop, key_bits, row_bits, packed)
        in_parts(pack, len(keys))
        at_once(partial(_sort_to_rows, row_bits, order), _split_by_size(packed))
        order = packed
    return order


def _split_by_size(keys: np.ndarray) -> list[np.ndarray]:
    """Split in place at medians, so that the parts can be sorted each on its own."""
    parts = [keys]
    while len(parts) < len(shares(len(keys))):
        at_once(lambda part: part.partition(len(part) // 2), parts)
        parts = [half for part in parts for half in np.split(part, [len(part) // 2])]
    return parts


def _sort_to_rows(row_bits: int, earlier_order: np.ndarray, packed: np.ndarray) -> None:
    packed.sort()
    packed &= (1 << row_bits) - 1
    if len(earlier_order):
        packed[:] = earlier_order[packed]


@kernel
def _pack(
    keys: np.ndarray,
    order: np.ndarray,
    first_column: int,
    last_column: int,
    key_bits: int,
    row_bits: int,
    packed: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Join some columns of the rows, taken in `order` unless that is empty, and their places."""
    for place in range(start, stop):
        row, key = np.uint64(order[place] if len(order) else place), 0
        for column in range(first_column, last_column):
            key = key << key_bits | keys[row, np.uint64(column)] + 1
        packed[np.uint64(place)] = key << row_bits | place
