"""The address names the open rule by its items, so a link outlives any change of settings."""

from functools import lru_cache
from typing import Any, Protocol
from urllib.parse import quote_plus

from dash import html

from ..view import View

_quoted = lru_cache(maxsize=4096)(quote_plus)  # a plot spells the same items many times


class Sides(Protocol):
    @property
    def antecedent(self) -> tuple[str, ...]: ...
    @property
    def consequent(self) -> tuple[str, ...]: ...


def rule_link(view: View, rule: Sides) -> str:
    return view.link(when=rule.antecedent, then=rule.consequent, leaf=None)


def rule_anchor(view: View, rule: Sides, text: Any = None) -> html.A:
    marked = "open" if is_open(view, rule) else ""
    return html.A(text or str(rule), href=rule_link(view, rule), className=marked)


def rule_change(rule: Sides) -> str:
    """The `customdata` of a point in a plot that opens a rule."""
    parts = [f"when={_quoted(item)}" for item in rule.antecedent]
    parts += [f"then={_quoted(item)}" for item in rule.consequent]
    return "&".join([*parts, "leaf="])


def is_open(view: View, rule: Sides) -> bool:
    return (view["when"], view["then"]) == (rule.antecedent, rule.consequent)
