"""Items that their names show to be variants of one product."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..ground.errors import SettingError
from ..reading.kinds import word_set
from .files import name_key

_NAMES_IT, _MERGED = "->", " (any)"
_LETTER = r"[\w\u0300-\u036f\u0900-\u0eff]"  # \w lacks accents and the vowel signs of Asian scripts
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]")  # Thai, Lao, Japanese and Chinese
_WORD = re.compile(rf"{_LETTER}+(?:['-]{_LETTER}+)*")
_NAMING = re.compile(rf"(?:(?!\d){_LETTER}){{3}}")
_LINKS = word_set("and for set the with")
_LONGEST_PHRASE = 5


class Merge(NamedTuple):
    """Items that hold all of some words, in any order, become one item."""

    words: tuple[str, ...]  # one that ends in * matches any word that starts so
    name: str

    @classmethod
    def parse(cls, text: str) -> "Merge":
        search, _, name = text.partition(_NAMES_IT)
        words = tuple(re.findall(rf"{_LETTER}+\*?", name_key(search)))
        if not words:
            raise SettingError(
                "merge takes words from the items' names, as in “lunch bag” or "
                f"“lunch bag -> Lunch bags”, not {text!r}."
            )
        return cls(words, name.strip() or search.strip() + _MERGED)

    def matches(self, keys: Sequence[str]) -> list[int]:
        """The places of the matching names, which are given by their `name_key`."""
        places: Sequence[int] = range(len(keys))
        for word in self.words:
            stem = word.removesuffix("*")
            whole = f"(?<!{_LETTER}){stem}" + (f"(?!{_LETTER})" if stem == word else "")
            pattern = re.compile(stem if _UNSPACED.search(stem) else whole)
            places = [at for at in places if stem in keys[at] and pattern.search(keys[at])]
        return list(places)


def shared_phrase(names: Sequence[str]) -> str:
    """The longest run of words that most of these names have, as the first of them spells it."""
    if any("=" in name for name in names):  # a table's column is no product
        return ""
    phrases = [phrases_of(name) for name in names]
    uses = Counter(key for own in phrases for key in own)
    most = [key for key, count in uses.items() if count > max(len(names) / 2, 1)]
    best = max(most, key=lambda key: (uses[key] * len(key), uses[key]), default=None)
    return next((own[best] for own in phrases if best in own), "")


def name_words(name: str) -> list[str]:
    return _WORD.findall(name.removesuffix(_MERGED))


def phrases_of(name: str) -> dict[tuple[str, ...], str]:
    """Each run of words that could name a product: its folded words → its spelling."""
    words = name_words(name)
    keys = [word.casefold() for word in words]
    ends = [at for at, key in enumerate(keys) if _NAMING.search(key) and key not in _LINKS]
    return {
        tuple(keys[first : last + 1]): " ".join(words[first : last + 1])
        for place, first in enumerate(ends)
        for last in ends[place : place + _LONGEST_PHRASE]
    }
