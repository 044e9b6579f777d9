"""What cells look like: flags, numbers, dates, codes or plain text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import chain

from .numbers import is_number


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NA_WORDS = word_set("na n/a nan null <na> #n/a \\n ?")
# In a column of numbers or flags, these cannot be real values either.
NO_VALUE = NA_WORDS | word_set("none nil - – — . inf -inf infinity #div/0! #value! #ref!") | {""}
YES = word_set(
    "1 1.0 1,0 true t yes y x ✓ ✔ ja wahr oui vrai si sí sim verdadero vero waar "
    "checked ticked selected tak да evet 是"
)
NO = word_set(
    "0 0.0 0,0 false f no n ✗ nein falsch non faux não falso nee onwaar "
    "unchecked unticked unselected nie nej нет hayır 否"
)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}"
    rf"|\d\d?[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_ZONE = r"(?:z|utc|[a-z]{2,3}t)?(?:[-+]\d\d?(?::?\d\d)?)?"
_TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?{_ZONE}"
_DATE = re.compile(rf"(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:[t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)
_CODE = re.compile(r"(?:[^\W\d]+ )?[\w#/-]+")
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
_DIGIT = re.compile(r"\d")


class Kind(IntEnum):
    EMPTY = auto()
    FLAG = auto()
    NUMBER = auto()
    DATE = auto()
    CODE = auto()  # such as T-1001 or 007
    TEXT = auto()


def kind_of(text: str) -> Kind:
    if not _DIGIT.search(text):
        return Kind.TEXT
    if _PLAIN.fullmatch(text):
        return Kind.NUMBER
    if _DATE.fullmatch(text):
        return Kind.DATE
    if is_number(text):
        return Kind.NUMBER
    return Kind.CODE if _CODE.fullmatch(text) else Kind.TEXT


def common_kind(texts: Iterable[str]) -> Kind:
    """The kind of four in five of the distinct texts, missing values aside."""
    values = set(map(str.lower, set(texts))) - NO_VALUE
    if not values:
        return Kind.EMPTY
    if values <= YES | NO:
        return Kind.FLAG
    if all(map(_PLAIN.fullmatch, values)):  # this and the next spare most texts a closer look
        return Kind.NUMBER
    if not _DIGIT.search("".join(values)):
        return Kind.TEXT
    kinds = Counter(map(kind_of, values))
    kinds[Kind.CODE] += kinds[Kind.NUMBER]
    typed = (Kind.NUMBER, Kind.DATE, Kind.CODE)
    return next((kind for kind in typed if kinds[kind] >= 0.8 * len(values)), Kind.TEXT)


def sharing(columns: Sequence[Iterable[str | int]]) -> list[bool]:
    """Which columns draw on one stock of values, as the slots of a basket do."""
    stocks = [set(column) - {""} for column in columns]
    shared = {value for value, uses in Counter(chain(*stocks)).items() if uses > 1}
    return [len(stock & shared) >= max(0.2 * len(stock), 1) for stock in stocks]


def share_values(columns: Sequence[Sequence[str | int]]) -> bool:
    """Whether most of the columns that have values do."""
    return sum(sharing(columns)) >= max(0.75 * sum(map(any, columns)), 2)
