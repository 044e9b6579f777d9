"""Notices are sentences for the user. One that a page treats in its own way has a type."""

from collections.abc import Iterable


class Notice(str):
    """A notice with a type. It prints, compares and goes into JSON as its text."""


class WhyEmpty(Notice):
    """Why a result has nothing in it, and what would give something."""


class Caution(Notice):
    """What could make a reader misread a result, and so stands beside it."""


class NothingBeatsChance(WhyEmpty, Caution):
    """No rule or group is better than shuffled data would give."""


class Regrouped(Notice):
    """What a taxonomy or a merge did to the items."""


class KeptTransactions(Notice):
    """Saved rules stand on the rows that were kept with them, and not on today's reading."""


def of_type(notices: Iterable[str], kind: type[Notice]) -> list[str]:
    """The notices of one type, each once."""
    return list(dict.fromkeys(notice for notice in notices if isinstance(notice, kind)))


def why_empty(notices: Iterable[str]) -> str:
    """The explanation of an empty result, or "" if there is none."""
    return " ".join(of_type(notices, WhyEmpty))
