"""From pairs of variants to the products that they belong to."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.transactions import Transactions
from ..ground.phrases import listed
from .finding import FindingList
from .variants import LINKS, WORD, folded_words


@dataclass(frozen=True)
class Product:
    name: str
    variants: tuple[str, ...]  # commonest first


class Products(NamedTuple):
    products: tuple[Product, ...]
    best: FindingList  # each one's best pair
    stands_for: np.ndarray  # per item: the code of one variant of its product, or its own


class _Group(NamedTuple):
    words: frozenset[str]  # that all its items have
    first_row: int
    items: set[int]


def products(pairs: FindingList) -> Products:
    """Group pairs of variants, given best first, by the words that they share.

    A chain of pairs would not do: a red bag and a red cup would join all bags and all cups.
    """
    data, groups, group_of = pairs.data, list[_Group](), dict[int, _Group]()
    words = {at: frozenset(folded_words(data.items[at])) for at in np.unique(pairs.items).tolist()}
    by_word = defaultdict[str, list[_Group]](list)  # each group under one of its words
    for row, pair in enumerate(np.column_stack([pairs.left[:, 0], pairs.right[:, 0]]).tolist()):
        known = [group_of[item] for item in pair if item in group_of]
        if len(known) == len(pair):
            continue
        shared = words[pair[0]] & words[pair[1]]
        alike = known or [group for word in sorted(shared) for group in by_word[word]]
        group = next((one for one in alike if one.words and one.words <= shared), None)
        if not (group or known):
            groups.append(group := _Group(shared, row, set()))
            by_word[min(shared, default="")].append(group)
        if group:
            group.items.update(pair)
            group_of |= dict.fromkeys(pair, group)
    stands_for = np.arange(len(data.items))
    for group in groups:
        stands_for[list(group.items)] = min(group.items)
    best = pairs[np.array([group.first_row for group in groups], np.int64)]
    return Products(tuple(_product(data, group) for group in groups), best, stands_for)


def _product(data: Transactions, group: _Group) -> Product:
    """It is named by the shared words, as its commonest variant spells them."""
    names = data.names(np.array(sorted(group.items, key=lambda x: (-data.item_counts[x], x))))
    spelled = WORD.findall(names[0])
    is_shared = [not group.words.isdisjoint(folded_words(word)) for word in spelled]
    beside = zip([False, *is_shared], is_shared, [*is_shared[1:], False], strict=False)
    kept = (
        word
        for word, (before, own, after) in zip(spelled, beside, strict=False)
        if own or (before and after and word.casefold() in LINKS)
    )
    return Product(" ".join(kept) or listed(names[:2]), names)
