"""The address names the open rule by its items, so a link outlives any change of settings."""

from typing import Any

from dash import html

from ...core.figures.links import Sides
from ..view import View


def rule_link(view: View, rule: Sides) -> str:
    return view.link(when=rule.antecedent, then=rule.consequent, leaf=None)


def rule_anchor(view: View, rule: Sides, text: Any) -> html.A:
    marked = "open" if is_open(view, rule) else ""
    return html.A(text, href=rule_link(view, rule), className=marked)


def is_open(view: View, rule: Sides) -> bool:
    return (view["when"], view["then"]) == (rule.antecedent, rule.consequent)
