"""Settings as an address spells them, which is also how they are stored."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qs, urlencode

from ...core.pipeline import SETTINGS

Query = Mapping[str, list[str]]  # a setting's name → its texts


def query_of(address: str) -> dict[str, list[str]]:
    """The settings of an address such as `clusters?dataset=grocery&k=8`."""
    return parse_qs(address.partition("?")[2])


def options_of(query: Query) -> dict[str, Any]:
    """The checked values of the steps' settings."""
    return {
        name: SETTINGS[name].check(name, texts if SETTINGS[name].kind is tuple else texts[-1])
        for name, texts in query.items()
        if name in SETTINGS
    }


def spelled(values: Mapping[str, Any]) -> str:
    """The query for some values or lists of texts. Those that are None or empty are left out."""
    given = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in values.items()
        if value not in (None, "")
    }
    return urlencode(given, doseq=True)


def changed(address: str, changes: Mapping[str, Any]) -> str:
    """An address after some changes; None removes a setting."""
    return f"{address.partition('?')[0]}?{spelled({**query_of(address), **changes})}"
