"""Titles of themes and subthemes, from the words that their items' names share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ..data.transactions import Transactions
from ..data.wording import item_words
from ..ground.phrases import shortened
from ..reading.kinds import word_set
from ..taxonomy.families import name_words, phrases_of
from ..taxonomy.levels import levels_of

SEPARATOR = " · "  # names have commas and "and" of their own
LONGEST_TITLE, _LONGEST_NAME, _MOST_PARTS = 60, 26, 3
_LEEWAY = 14  # letters; a name that is a little long reads better than one that is cut
_MOST = 0.5
_COMMON_WORD, _COMMON_PHRASE = 0.3, 0.15  # of a group's weight, for one word and for several
_LEADING = 4
_MANY_NAMES = 10
_ASIDE = re.compile(r"\s*[(\[][^)\]]*[)\]]?")
_QUANTITY = re.compile(r"(?i)^(?:(?:set|pack|box)[ /](?:of )?)?\d+ (?=\D)")
_QUALIFIER = re.compile(r"(?: - |: |, ).*")
_LAST_LINK = re.compile(r"(?i)(?: (?:and|of|the|with|for|in|[-&+/:,]))+$")
_ABBREVIATION = re.compile(r"(?i)\b[b-df-hj-np-tv-xz]{2,}\b")  # a word without vowels
_ABBREVIATED = 0.2  # such a name counts for this much in a title
_EMPTY_WORDS = word_set(
    "assorted bulk design dry finish item items misc miscellaneous other pack product products "
    "large medium mini small black blue green ivory pink red white"
)

Phrase = tuple[str, ...]


class Name(NamedTuple):
    text: str
    weight: float  # of the items that it is true of


def readable(name: str) -> str:
    """A name as a sentence would have it. Exports often shout, but a code keeps its capitals."""
    is_shouted = name.isupper() and re.search(r"[^\W\d]{4}|[^\W\d]{3} ", name)
    return " ".join(name.lower().split()) if is_shouted else name


def is_abbreviated(name: str) -> bool:
    return bool(_ABBREVIATION.search(name))


def capitalised(text: str) -> str:
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first.islower() else text


def short_name(name: str, width: int = _LONGEST_NAME) -> str:
    """A readable name. A long one loses its brackets, its pack size, and then its last words."""
    name = readable(name)
    for needless in (_ASIDE, _QUANTITY, _QUALIFIER):
        if len(name) > width:
            name = needless.sub("", name).strip() or name
    if len(name) > width:
        first, *others = name.split()
        name = " ".join([first, *takewhile(lambda word: not word[0].isdigit(), others)])
    if len(name) <= width + _LEEWAY:
        return name
    words = re.match(rf".{{3,{width}}}(?=[ /])", name)
    return _LAST_LINK.sub("", words[0]) + "…" if words else shortened(name, width)


class Namer:
    """Names groups of a dataset's common items, which are given with the leading ones first."""

    def __init__(self, data: Transactions, common: np.ndarray, ties: np.ndarray) -> None:
        # An item weighs by how often it sells and by how much it holds its theme together.
        self._data, self._weights = data, np.sqrt(ties.clip(1e-9) * data.item_counts)
        self._names = {item: _ASIDE.sub("", data.items[item]) for item in common.tolist()}
        if data.layout == "table":  # a value means nothing without its column
            self._names = dict.fromkeys(self._names, "")
        self._words = {
            item: f" {' '.join(name_words(name)).casefold()} " for item, name in self._names.items()
        }
        self._with_word: dict[str, set[int]] = defaultdict(set)
        for item, words in self._words.items():
            for word in words.split():
                self._with_word[word].add(item)

    def titles(self, items: list[int], parts: Sequence[list[int]]) -> tuple[str, tuple[str, ...]]:
        """The title of a theme, and those of its subthemes, which all differ."""
        names = list[Name]()
        for part in parts:
            taken = {"", *(name.text for name in names)}
            choices = [self._phrase(part, items), self._category(part)]
            choices += [Name(self._item(one, items), self._weights[one]) for one in part[:_LEADING]]
            whole_name = Name(self._data.items[part[0]], 0)
            names.append(next((one for one in choices if one.text not in taken), whole_name))

        merits = [
            self._weights[part].sum()
            * name.weight
            * (_ABBREVIATED if is_abbreviated(name.text) else 1)
            for part, name in zip(parts, names, strict=True)
        ]
        leading = [names[one].text for one in np.argsort(np.negative(merits), kind="stable")]
        whole = self._category(items).text or self._phrase(items, items, _COMMON_WORD).text
        if whole not in leading:  # "metal sign" says more than "sign"
            whole = next((name for name in leading if name.endswith(f" {whole}")), whole)
        if len(leading) < 2 and not whole:
            leading += [self._item(item, items) for item in items[:_LEADING]]
        return _joined([whole, *leading]), tuple(capitalised(name.text) for name in names)

    def _holding(self, phrase: Phrase, items: Iterable[int]) -> list[int]:
        words = f" {' '.join(phrase)} "
        found = filter(self._with_word[phrase[-1]].__contains__, items)
        return [item for item in found if words in self._words[item]]

    def _phrase(self, items: list[int], theme: list[int], least: float = _COMMON_PHRASE) -> Name:
        """Words that the leading items share with others, and that are rare in other themes."""
        total, counts, spellings = (
            self._weights[items].sum(),
            self._data.item_counts,
            dict[Phrase, str](),
        )
        for item in items[_LEADING - 1 :: -1]:
            spellings |= phrases_of(readable(self._names[item]))
        candidates = []
        for phrase, text in spellings.items():
            own = self._holding(phrase, items)
            if len(own) > 1 and not (
                _EMPTY_WORDS & {phrase[0], phrase[-1]} or is_abbreviated(text)
            ):
                share = self._weights[own].sum() / total
                if share > least if len(phrase) > 1 else self._is_naming(phrase[0], own, share):
                    candidates.append((share * (1 + len(phrase)), phrase, text, share))
        for _, phrase, text, share in sorted(candidates, reverse=True):
            here, everywhere = (self._holding(phrase, among) for among in (theme, self._words))
            if counts[here].sum() > _MOST * counts[everywhere].sum():
                return Name(short_name(text), share * total)
        return Name("", 0)

    def _is_naming(self, word: str, items: list[int], share: float) -> bool:
        """One word must be in many names, or come last in them and so say what the things are."""
        is_wide = len(items) >= _MANY_NAMES or (share > _MOST and len(items) > _LEADING)
        is_last = all(self._words[item].endswith(f" {word} ") for item in items)
        return share > _COMMON_WORD and (is_wide or is_last)

    def _category(self, items: list[int]) -> Name:
        """The narrowest one that holds most of the lines, and has most of its own lines here."""
        counts = self._data.item_counts
        for level in levels_of(self._data):
            here = np.bincount(level.codes[items], counts[items])
            best = here.argmax()
            if best and here[best] > _MOST * max(here.sum(), counts[level.codes == best].sum()):
                weight = self._weights[items] @ (level.codes[items] == best)
                return Name(short_name(level.values[best]), weight)
        return Name("", 0)

    def _item(self, item: int, theme: list[int]) -> str:
        """An item's name, or its category if the name is abbreviated or a grade: “economy”."""
        if self._data.layout == "table":
            return item_words(self._data, self._data.items[item])
        name, counts = short_name(self._data.items[item]), self._data.item_counts
        for level in levels_of(self._data)[:1]:
            category, is_kin = level.values[level.codes[item]], level.codes == level.codes[item]
            is_bare = name.isalpha() and not name.endswith("s") and name not in category.lower()
            is_here = counts[theme] @ is_kin[theme] > _MOST * counts @ is_kin
            is_grade = is_bare and counts[item] < _MOST * counts @ is_kin
            if category and is_here and (is_grade or is_abbreviated(name)):
                return short_name(category)
        return name


def _joined(names: Sequence[str]) -> str:
    """The first few names that fit on two lines, without one that repeats another."""
    kept: list[str] = []
    for name in filter(None, names[: 2 * _MOST_PARTS]):
        words, others = set(name.casefold().split()), (set(x.casefold().split()) for x in kept)
        if any(words <= other or other <= words for other in others):
            continue
        if not kept or len(SEPARATOR.join([*kept, name])) <= LONGEST_TITLE:
            kept.append(capitalised(name))
    return SEPARATOR.join(kept[:_MOST_PARTS])
