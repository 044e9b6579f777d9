"""What a click on a point changes in the dashboard's address: the point's `customdata`."""

from functools import lru_cache
from typing import Protocol
from urllib.parse import quote_plus

_quoted = lru_cache(maxsize=4096)(quote_plus)  # a plot spells the same items many times


class Sides(Protocol):
    @property
    def antecedent(self) -> tuple[str, ...]: ...
    @property
    def consequent(self) -> tuple[str, ...]: ...


def rule_change(rule: Sides) -> str:
    parts = [f"when={_quoted(item)}" for item in rule.antecedent]
    parts += [f"then={_quoted(item)}" for item in rule.consequent]
    return "&".join([*parts, "leaf="])


def pair_change(first: str, second: str) -> str:
    return f"pair={first}&pair={second}"
