"""Variants of one product: its colours, sizes and designs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np

from ..data.transactions import Transactions
from ..ground.memo import remembered
from ..reading.kinds import word_set
from .candidates import MIN_COUNT
from .finding import FindingList

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
LINKS = word_set("and for in of on the to with")
_IGNORED = LINKS | word_set("design item product")
_ENDINGS = re.compile(r"['’]s\b|(?<=\w{3})s\b")
_STOCK_CODE = re.compile(r"(\d{4,})[A-Za-z]{0,2}")  # 85099B and 85099C are one product
_COLOURS_AND_SIZES = word_set(
    "black white grey gray red pink orange yellow green blue purple brown beige ivory navy silver "
    "gold mini small medium large big extra xs xl xxl"
)
_MOST_WORDS = 10
_LEAST_CATALOGUE, _EVERYWHERE = 20, 0.3  # a word in so many of the names tells none apart
_LEAST_RANGE, _LEAST_RANGE_BY_START = 8, 3  # items with one word
_NEIGHBOURING_CODES = 5
_MOST_IN_CATEGORY = 100  # items; a wider category says little of any two


def has_variants(found: FindingList) -> np.ndarray:
    """Which findings name two variants of one product."""
    return _any_pair(found, _Pairs.are_variants)


def has_variant_among(data: Transactions, items: Iterable[int], others: Iterable[int]) -> bool:
    """Whether one of some items is a variant of one of the others."""
    pairs = np.array(list(product(items, others))).T
    return not data.is_tabular and bool(_Pairs(_catalogue(data), pairs).are_variants().any())


def is_of_one_range(found: FindingList) -> np.ndarray:
    """Which findings name two pieces of one range, such as a Regency jug and a Regency teapot."""
    return _any_pair(found, _Pairs.are_of_one_range)


def folded_words(name: str) -> list[str]:
    """The different words of a name, folded so that CHILDREN'S and Childrens are one."""
    words = dict.fromkeys(WORD.findall(_ENDINGS.sub("", name.casefold())))
    return [word for word in words if word not in _IGNORED][:_MOST_WORDS]


@dataclass(frozen=True, eq=False)
class _Catalogue:
    """Words are numbers. The columns per item have -1 for none, and those per word a last entry."""

    words: np.ndarray  # items × words
    thing: np.ndarray  # per item: the last word that is no colour or size
    stock_number: np.ndarray  # per item
    category: np.ndarray  # per item
    is_naming: np.ndarray  # per word: no number, single letter or word that most names have
    is_style: np.ndarray  # per word: a colour or a size
    uses: np.ndarray  # per word: the names that have it
    uses_as_thing: np.ndarray  # per word


@dataclass(frozen=True, eq=False)
class _Pairs:
    catalogue: _Catalogue
    items: np.ndarray  # two rows

    def are_variants(self) -> np.ndarray:
        """Any of these signs will do, unless the data puts the two in different categories."""
        known, words = self.catalogue, self._words
        is_naming = known.is_naming[words]
        shared, lengths = (self._is_shared & is_naming)[0].sum(axis=1), is_naming.sum(axis=2)
        thing, other_thing = known.thing[self.items]
        same_thing = (thing == other_thing) & (thing >= 0)
        numbers = known.stock_number[self.items]
        code_gap = np.where(numbers.min(axis=0) >= 0, np.ptp(numbers, axis=0), np.inf)
        categories = known.category[self.items]
        same_category = (categories[0] == categories[1]) & (categories[0] >= 0)
        signs = {
            "two words and half of the shorter name": (shared >= 2)
            & (2 * shared >= lengths.min(0)),
            "the first two words": ((words[0] == words[1]) & is_naming[0])[:, :2].all(axis=1),
            "all but colours and sizes": same_thing
            & (self._is_shared | known.is_style[words]).all(axis=(0, 2)),
            "a thing that comes in many designs": same_thing
            & (known.uses_as_thing[thing] >= _LEAST_RANGE),
            "one stock number": (code_gap == 0) & (shared > 0),
            "near stock numbers": (code_gap <= _NEIGHBOURING_CODES) & (same_thing | (shared >= 2)),
            "one category, half of each name": same_category
            & (lengths.min(0) >= 2)
            & (2 * shared >= lengths.max(0)),
        }
        return np.any(list(signs.values()), axis=0) & ~self._are_in_different_categories

    def are_of_one_range(self) -> np.ndarray:
        known, words = self.catalogue, self._words[0]
        can_name = (known.is_naming & ~known.is_style)[words]
        is_range = known.uses[words] >= _LEAST_RANGE
        starts_both = words[:, 0] == self._words[1, :, 0]
        is_range[:, 0] |= starts_both & (known.uses[words[:, 0]] >= _LEAST_RANGE_BY_START)
        shares_one = (self._is_shared[0] & can_name & is_range).any(axis=1)
        return shares_one & ~self._are_in_different_categories

    @cached_property
    def _words(self) -> np.ndarray:
        return self.catalogue.words[self.items]

    @cached_property
    def _is_shared(self) -> np.ndarray:
        one, other = self._words
        meets = (one[:, :, None] == other[:, None, :]) & (one >= 0)[:, :, None]
        return np.array([meets.any(axis=2), meets.any(axis=1)])

    @property
    def _are_in_different_categories(self) -> np.ndarray:
        one, other = self.catalogue.category[self.items]
        return (one != other) & (one >= 0) & (other >= 0)


def _any_pair(found: FindingList, test: Callable[[_Pairs], np.ndarray]) -> np.ndarray:
    result = np.zeros(len(found), bool)
    if found.data.is_tabular or not len(found):
        return result
    for one, other in combinations(found.items.T, 2):
        rows = np.flatnonzero((one >= 0) & (other >= 0))
        result[rows] |= test(_Pairs(_catalogue(found.data), np.array([one[rows], other[rows]])))
    return result


@remembered
def _catalogue(data: Transactions) -> _Catalogue:
    """Only items that are common enough to be in a finding are described."""
    common = np.setdiff1d(np.flatnonzero(data.item_counts >= MIN_COUNT), data.added)
    names = {
        at: folded_words(data.items[at]) for at in common.tolist() if "=" not in data.items[at]
    }
    uses = Counter(word for own in names.values() for word in own)
    number = {word: place for place, word in enumerate(uses)}
    most = _EVERYWHERE * len(names) if len(names) >= _LEAST_CATALOGUE else np.inf
    naming = {x for x, count in uses.items() if len(x) > 1 and x.isalpha() and count <= most}
    things = naming - _COLOURS_AND_SIZES

    words = np.full((len(data.items), max([2, *map(len, names.values())])), -1, np.int32)
    thing = np.full(len(data.items), -1)
    for item, own in names.items():
        words[item, : len(own)] = [number[word] for word in own]
        last = next((word for word in reversed(own) if word not in _COLOURS_AND_SIZES), "")
        thing[item] = number[last] if last in things else -1
    return _Catalogue(
        words,
        thing,
        _stock_numbers(data, common),
        _narrow_categories(data),
        np.array([*(word in naming for word in uses), False]),
        np.array([*(word in _COLOURS_AND_SIZES for word in uses), True]),
        np.array([*uses.values(), 0]),
        np.bincount(thing[thing >= 0], minlength=len(uses) + 1),
    )


def _stock_numbers(data: Transactions, items: np.ndarray) -> np.ndarray:
    numbers = np.full(len(data.items), -1.0)
    if codes := data.stock_codes:
        matches = (_STOCK_CODE.fullmatch(codes.values[at]) for at in codes.codes[items].tolist())
        numbers[items] = [float(match[1]) if match else -1 for match in matches]
    return numbers


def _narrow_categories(data: Transactions) -> np.ndarray:
    if not data.categories:
        return np.full(len(data.items), -1)
    codes = data.categories[0].codes
    most = min(_MOST_IN_CATEGORY, _EVERYWHERE * len(data.items))
    return np.where((codes > 0) & (np.bincount(codes)[codes] <= most), codes, -1)
