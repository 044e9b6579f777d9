"""The Rules page: choose thresholds and filters, and browse what they leave."""

from dataclasses import asdict
from typing import Any

from dash import html

from ...core import Rules
from ...core.data.wording import noun_for
from ...core.figures.rules import plotted_rows, support_by_confidence
from ...core.ground.phrases import counted
from ...core.mining.settings import ITEM_CONSTRAINTS
from ...core.pipeline import MINE, SELECT
from ...core.pipeline.imported import READ_RULES, RECOUNT
from .. import download
from ..analysis import Analysis
from ..controls import conditions, control
from ..figures import graph
from ..importing import import_control, imported_source
from ..rule_table import rule_table
from ..scope import group_noun, no_rules, scope_bar, warnings
from ..status import or_status
from ..widgets import button_link, heading, notices, panel

_THRESHOLDS = ("min_support", "min_confidence", "max_length")
_SWITCHES = ("sound", "hide_redundant", "merge_mirrors", "variety")


def draw(analysis: Analysis) -> list[Any]:
    results = or_status(analysis, _results)
    rules = analysis.peek(SELECT)
    title = "Rules" if rules is None else counted(len(rules), "rule")
    noun = group_noun(analysis)
    text = "Cluster these rules" if noun == "cluster" else f"See the {noun}s"
    onward = button_link(text, analysis.view.on("clusters").link()) if rules else None
    main = html.Div([_filters(analysis), html.Div(results, className="stack")], className="stack")
    return [
        html.Div([heading(title), scope_bar(analysis), onward], className="title-row"),
        html.Div([_sidebar(analysis), main], className="with-sidebar"),
    ]


def _sidebar(analysis: Analysis) -> html.Aside:
    values = SELECT.arguments(analysis.options)
    keep = [html.H2("Keep"), *(control(name, values[name]) for name in _SWITCHES)]
    if analysis.rules_step in (READ_RULES, RECOUNT):
        parts = [*imported_source(analysis.store, analysis.view), *keep]
    else:
        parts = [*_mining(analysis, keep), import_control(analysis.store, analysis.view)]
    return html.Aside(parts, className="panel stack")


def _mining(analysis: Analysis, keep: list[Any]) -> list[Any]:
    mined: Rules | None = analysis.peek(analysis.rules_step)
    values = MINE.arguments(analysis.options)
    values |= asdict(mined.thresholds) if mined is not None else {}
    # Changing one threshold keeps the others as they stand on the screen.
    pinned = {name: values[name] for name in _THRESHOLDS}
    counts = {}
    if mined:
        counts["min_support"] = f"At least {counted(values['min_count'], noun_for(mined.data))}"
    items = analysis.data.commonest(500)
    limits = [control(name, values[name], suggestions=items) for name in ITEM_CONSTRAINTS]
    limits += [control(name, values[name]) for name in ("max_consequent", "max_rules")]
    return [
        html.H2("Thresholds"),
        *(
            control(name, values[name], also=pinned, description=counts.get(name))
            for name in pinned
        ),
        *keep,
        html.Details(
            [html.Summary("Items and limits"), html.Div(limits, className="stack")],
            open=any(values[name] for name in ITEM_CONSTRAINTS),
        ),
    ]


def _filters(analysis: Analysis) -> html.Div:
    view = analysis.view
    search = control("search", view["search"], placeholder="An item, then Enter")
    fields = [search, conditions("where", view["where"]), control("columns", view["columns"])]
    return html.Div(fields, className="table-fields")


def _results(analysis: Analysis) -> Any:
    rules: Rules = analysis.fetch(SELECT)
    if not len(rules):
        return no_rules(analysis, rules)
    plotted = len(plotted_rows(rules))
    note = "Each dot is a rule. Further right is more common; higher is more reliable."
    if plotted < len(rules):
        note += (
            f" Where dots crowd, the one of highest lift stands for them: {plotted:,} are drawn."
        )
    scatter = graph("rules", support_by_confidence(rules), "Rules by support and confidence")
    return [
        warnings(rules),
        rule_table(analysis),
        html.A(
            "Download these rules as CSV",
            href=analysis.view.on(download.PAGE).link(),
            download="rules.csv",
            className="download",
        ),
        panel("How common and how reliable", note, scatter),
        notices(analysis.fetch(analysis.rules_step).notices),
    ]
