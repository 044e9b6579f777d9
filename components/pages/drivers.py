"""The top of the Findings page for a table: its outcome, the drivers, and rates along columns."""

from typing import Any

from dash import html

from ...core import Transactions
from ...core.data.wording import item_words
from ...core.ground.phrases import counted
from ...core.summaries.drivers import HELD_OUT, DriversSummary, DriverSummary, summarise_drivers
from ...core.tables.drivers import Drivers, leak_warning
from ...core.tables.onehot import as_table
from ...core.tables.outcome import has_outcome, likely_outcome, possible_outcomes
from ...service.storage.notes import Subject
from ..analysis import Analysis
from ..controls import control
from ..exhibits import add_to_report
from ..table_parts import column_charts, driver_picture, evidence_table
from ..widgets import button_link, notices, panel

_COLUMNS_SHOWN, _MOST_COLUMNS, _MOST_OFFERED = 6, 60, 3_000


def outcome_sections(analysis: Analysis, found: Drivers | None) -> list[Any]:
    """Nothing for baskets. Without an outcome, the offer of one."""
    data = analysis.data
    if found is not None or likely_outcome(data):
        data = as_table(data)
    if not data.columns:
        return []
    if found is None:
        return [] if analysis.store.read_only else [_offer(analysis, data)]
    summary = summarise_drivers(found)
    return [
        None if analysis.store.read_only else _choice(analysis, data, found),
        notices([_leak(analysis, name) for name in found.leaks], kind="warning"),
        _drivers(analysis, found, summary),
        _columns(summary),
    ]


def outcome_picker(analysis: Analysis, data: Transactions, item: str | None) -> html.Div:
    offered = dict.fromkeys([*possible_outcomes(data)[:_MOST_OFFERED], *filter(None, [item])])
    return control(
        "outcome",
        item,
        also={"about": None},
        choices={one: item_words(data, one) for one in offered},
        searchable=True,
        limit=100,
        placeholder="Any column and value",
    )


def outcome_offer(analysis: Analysis, data: Transactions) -> html.A | None:
    """For the Data page: a way on to the drivers of the chosen outcome, or of the likely one."""
    likely, kept = likely_outcome(data), analysis.view["outcome"]
    item = kept if kept and has_outcome(data, kept) else likely and likely.item
    if analysis.store.read_only or not item:
        return None
    link = analysis.view.on("findings").keeping(outcome=item)
    text = f"Explain “{item_words(data, item)}”"
    return html.A(text, href=link, className="button quiet outcome-offer")


def _offer(analysis: Analysis, data: Transactions) -> html.Section:
    parts: list[Any] = [outcome_picker(analysis, data, None)]
    if likely := likely_outcome(data):
        text = f"Explain “{item_words(data, likely.item)}”"
        parts.insert(0, button_link(text, analysis.view.keeping(outcome=likely.item)))
    note = "Name the outcome that you care about, and see which rows have it most often."
    if kept := analysis.view["outcome"]:
        note = f"The data no longer has “{kept}”. {note}"
    return panel("What drives an outcome?", note, html.Div(parts, className="row outcome"))


def _choice(analysis: Analysis, data: Transactions, found: Drivers) -> html.Div:
    view, item = analysis.view, found.outcome.item
    parts: list[Any] = [outcome_picker(analysis, data, item)]
    if view["about"] and view["outcome"] != item:
        keeping = view.keeping(outcome=item, about=None)
        parts.append(button_link("Keep as the outcome", keeping, quiet=True))
    else:
        parts.append(button_link("No outcome", view.keeping(outcome=None, about=None), quiet=True))
    for name in view["ignore_columns"][:_COLUMNS_SHOWN]:
        others = [other for other in view["ignore_columns"] if other != name]
        back = html.A("Bring it back", href=view.keeping(ignore_columns=others or None))
        parts.append(html.Span([f"“{name}” is left out. ", back], className="note"))
    return html.Div(parts, className="row outcome")


def _leak(analysis: Analysis, name: str) -> list[Any]:
    view = analysis.view
    link = view.keeping(ignore_columns=[*view["ignore_columns"], name])
    leave = None if analysis.store.read_only else html.A(f"Leave out “{name}”", href=link)
    return [leak_warning(name), " ", leave]


def _drivers(analysis: Analysis, found: Drivers, summary: DriversSummary) -> html.Section:
    def entry(one: DriverSummary) -> html.Li:
        picture = driver_picture(summary, one)
        key = f"driver {found.outcome.item} {one.title}"
        subject = Subject(key, one.title, analysis.view.link())
        onward = [
            html.Details([html.Summary("See the evidence"), evidence_table(one)]),
            add_to_report(analysis, "driver", subject, one.sentence, picture),
        ]
        words = [html.H3(one.title), html.P(one.sentence), html.Div(onward, className="onward")]
        number = html.Span(one.number, className="number")
        return html.Li([number, html.Div(words), picture], className="driver")

    parts: list[Any] = [html.H2("Drivers"), html.P(summary.lead, className="lead")]
    parts.append(html.Ol(list(map(entry, summary.leading))))
    if weak := summary.weak:
        folded = [html.Summary(counted(len(weak), "weaker rule")), html.Ol(list(map(entry, weak)))]
        parts.append(html.Details(folded, open=not summary.holding))
    if summary.drivers:
        parts.append(html.P(f"{summary.rest} {HELD_OUT}", className="note"))
    return html.Section(parts, className="panel drivers")


def _columns(summary: DriversSummary) -> html.Section | None:
    if not summary.columns:
        return None
    first, more = summary.columns[:_COLUMNS_SHOWN], summary.columns[_COLUMNS_SHOWN:_MOST_COLUMNS]
    folded = [html.Summary(counted(len(more), "more column")), column_charts(summary, more)]
    return panel(
        "The rate along each column",
        f"The strongest first. The upright line is the rate of all rows. {summary.other_columns}",
        column_charts(summary, first),
        html.Details(folded) if more else None,
    )
