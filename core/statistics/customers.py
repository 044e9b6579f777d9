"""The test against chance in which a customer, not a basket, is the unit of evidence.

A customer's excess R is the sum, over their baskets with the left side, of 1 if the basket has the
right side, less that side's share among baskets of its size. Then z = ΣR / √ΣR² (Liang 1985).
"""

from typing import NamedTuple

import numpy as np

from ..compiled.intrinsics import lowest_bit
from ..compiled.kernels import in_threads, kernel, spans
from ..data.sets.covers import ItemBits
from ..data.transactions import Transactions

FEW = 3  # customers
_BITS_AT_ONCE = 1 << 30
_WORDS_PER_TASK = 1 << 16


class Excess(NamedTuple):
    """A value per test."""

    total: np.ndarray
    squares: np.ndarray
    of_few: np.ndarray  # of the `FEW` customers who have the most
    customers: np.ndarray  # how many have both sides in one basket

    @property
    def z(self) -> np.ndarray:
        return self.total / np.sqrt(np.maximum(self.squares, 1e-12))


def customer_excess(
    data: Transactions,
    items: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    shares: np.ndarray,
    band: np.ndarray,
) -> Excess:
    """`shares` has a row per test and a column per size band; `band` is each transaction's."""
    assert data.customers
    codes = data.customers.codes
    customer = np.where(codes > 0, codes, -1 - np.arange(len(data)))  # the unknown stand alone
    order = np.argsort(customer, kind="stable")
    customer, band = customer[order], band[order]
    sums = np.zeros((len(left), 3 + FEW))

    # Large data is packed in sections, each of whole customers.
    starts = np.unique(np.searchsorted(customer, customer[:: _BITS_AT_ONCE // len(items)]))
    for section in map(slice, starts, [*starts[1:], len(data)]):
        bits = ItemBits.pack(data, items, [order[section]])

        def add(part: slice, bits: ItemBits = bits, section: slice = section) -> None:
            covers = bits.holding_all(left[part]), bits.holding_all(right[part])
            _add_excess(*covers, shares[part], band[section], customer[section], sums[part])

        parts = spans(len(left), _WORDS_PER_TASK // bits.bits.shape[1])
        list(in_threads(add, parts, "Testing findings by customer"))
    return Excess(sums[:, 0], sums[:, 1], sums[:, 3:].sum(axis=1), sums[:, 2].astype(np.int64))


@kernel
def _add_excess(
    lefts: np.ndarray,
    rights: np.ndarray,
    shares: np.ndarray,
    band: np.ndarray,
    customer: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Bits are in the order of `customer`. A row of `sums` is ΣR, ΣR², a count, the largest R's."""
    one = np.uint64(1)
    excess, hits = np.empty(len(customer) + 1), np.empty(len(customer) + 1, np.int64)
    for test in range(len(lefts)):
        count, last, own, own_hits = 0, 0, 0.0, 0  # no customer has the number 0
        for word in range(lefts.shape[1]):
            rest = lefts[test, word]
            while rest:
                bit = lowest_bit(rest)
                rest &= rest - one
                at, hit = word * 64 + bit, np.int64(rights[test, word] >> np.uint64(bit) & one)
                is_same = customer[at] == last
                count, last = count + 1 - is_same, customer[at]
                own, own_hits = (
                    own * is_same + hit - shares[test, band[at]],
                    own_hits * is_same + hit,
                )
                excess[count], hits[count] = own, own_hits
        row = sums[test]
        for at in range(1, count + 1):
            value = excess[at]
            row[0] += value
            row[1] += value * value
            row[2] += hits[at] > 0
            if value > row[-1]:
                for place in range(3, len(row)):
                    row[place], value = max(row[place], value), min(row[place], value)
