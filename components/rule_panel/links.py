"""The address names the open rule by its items, so a link outlives any change of settings."""

from typing import Any, Protocol
from urllib.parse import urlencode

from dash import html

from ..view import View


class Sides(Protocol):
    @property
    def antecedent(self) -> tuple[str, ...]: ...
    @property
    def consequent(self) -> tuple[str, ...]: ...


def rule_link(view: View, rule: Sides) -> str:
    return view.link(when=rule.antecedent, then=rule.consequent, leaf=None)


def rule_anchor(view: View, rule: Sides, text: Any = None) -> html.A:
    marked = "open" * is_open(view, rule)
    return html.A(text or str(rule), href=rule_link(view, rule), className=marked)


def rule_change(rule: Sides) -> str:
    """The `customdata` of a point in a plot that opens a rule."""
    return urlencode({"when": rule.antecedent, "then": rule.consequent, "leaf": ""}, doseq=True)


def is_open(view: View, rule: Sides) -> bool:
    return (view["when"], view["then"]) == (rule.antecedent, rule.consequent)
