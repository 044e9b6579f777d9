"""What pages show of rules that were mined elsewhere."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from dash import html

from ..core import AtlasError, Rules
from ..core.data.wording import noun_for
from ..core.pipeline.imported import RECOUNT
from ..core.rule_import import holds_rules
from ..service.store import Store
from .controls import control, file_control
from .view import View
from .widgets import figures_row, notices, panel

_holds_rules = lru_cache(maxsize=256)(holds_rules)  # an upload never changes


def as_detected(store: Store, view: View) -> View:
    """Any link to a file of rules opens it as rules, unless it says otherwise."""
    with suppress(AtlasError):
        if "rules_only" not in view.query and _holds_rules(
            store.datasets.get(view["dataset"]).path
        ):
            return View(view.page, {**view.query, "rules_only": ["true"]})
    return view


def import_control(store: Store, view: View) -> html.Div:
    """Takes rules from a file in place of mining them."""
    name = None
    if view["rules_from"]:
        name = "the missing file"
        with suppress(AtlasError):
            name = store.datasets.get(view["rules_from"]).name
    return file_control("rules_from", view["dataset"], name, view.without(RECOUNT).link())


def imported_source(store: Store, view: View) -> list[Any]:
    """What stands in for the thresholds on the Rules page."""
    text = "They came without their transactions, so they cannot be mined anew."
    if not view["rules_only"]:
        text = "They are counted on this data. Remove the file to mine again."
    replace = None if view["rules_only"] else import_control(store, view)
    return [html.H2("Imported rules"), html.P(text, className="note"), replace]


def rules_figures(rules: Rules) -> html.Div:
    figures = figures_row(
        ("Rules", f"{len(rules):,}", f"at {rules.thresholds}"),
        ("Items", f"{len(rules.used_items):,}", "distinct products or values"),
        (f"{noun_for(rules.data)}s".capitalize(), f"{rules.n:,}", "that they were mined from"),
    )
    return html.Div([figures, notices(rules.notices)], className="stack")


def rules_file_panel(view: View) -> html.Section:
    count = control("transaction_count", view["transaction_count"], placeholder="From the file")
    as_data = view.without().keeping(rules_only="false", transaction_count=None)
    return panel(
        "This file holds rules",
        "Clusters, labels, measures and exports work on them. For findings and evidence, upload "
        "the transactions, and choose Import rules on the Rules page.",
        html.Div(count, className="fields"),
        html.A("No, read it as transactions", href=as_data),
    )
