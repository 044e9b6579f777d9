"""Rates, traits and drivers as plain HTML, which pages and the report share."""

from collections.abc import Iterable, Sequence
from typing import Any

from dash import html

from ..core.data.conditions import column_words
from ..core.finding_search.finding import percent
from ..core.ground.phrases import counted
from ..core.summaries.drivers import DriversSummary, DriverSummary, interval_text
from ..core.summaries.profiles import ProfilesSummary, ProfileSummary, Share
from ..core.tables.rates import ColumnRates, Rate
from .widgets import badge, table


def card_heading(index: int, title: str) -> html.H3:
    """The number and title of a profile or an object cluster, whose card has the class profile."""
    return html.H3([badge(index), html.Span(title)])


def share_list(shares: Iterable[Share]) -> html.Ul:
    """Traits: each with its share in a group of rows, against that in the whole table."""
    lines = [
        html.Li(
            [
                html.Span(text),
                html.B(percent(share)),
                None if usual is None else html.Span(f"vs {percent(usual)}", className="note"),
            ]
        )
        for text, share, usual in shares
    ]
    return html.Ul(lines, className="share-list")


def rate_bars(rates: Sequence[tuple[str, Rate]], usual: Rate, reach: float = 1) -> html.Div:
    """A bar and its 95% interval for each rate, across a line at the usual one."""

    def span(kind: str, start: float, stop: float) -> html.Span:
        start, stop = min(start / reach, 1), min(stop / reach, 1)
        return html.Span(
            className=kind, style={"left": f"{start:.1%}", "width": f"{stop - start:.1%}"}
        )

    cells: list[Any] = []
    for name, rate in rates:
        bar = [
            span("raised" if rate.share > usual.share else "lowered", 0, rate.share),
            span("usual", usual.share, usual.share),
            span("whisker", *rate.interval),
        ]
        hint = f"From {counted(rate.rows, 'row')}; 95% interval {interval_text(rate)}"
        cells += [html.Span(name), html.Div(bar, title=hint), html.B(percent(rate.share))]
    return html.Div(cells, className="rates")


def driver_picture(summary: DriversSummary, one: DriverSummary) -> html.Div:
    reach = max(other.rate.interval[1] for other in summary.drivers)
    name = "These rows" if one.driver.held_out.rows else "As counted"
    bars = rate_bars([(name, one.rate), ("All rows", summary.overall)], summary.overall, reach)
    caption = html.P(f"95% interval {interval_text(one.rate)}", className="note")
    return html.Div([bars, caption], className="driver-picture")


def evidence_table(one: DriverSummary) -> html.Div:
    rows = (
        [name, f"{rate.rows:,}", f"{rate.hits:,}", percent(rate.share)]
        for name, rate in one.evidence
    )
    return table(["", "Rows", "Cases", "Rate"], rows, "numbers")


def column_charts(summary: DriversSummary, columns: Sequence[ColumnRates]) -> html.Div:
    """All charts have one scale, so that their bars compare."""
    reach = max((rate.share for one in summary.columns for rate in one.rates), default=1)

    def chart(one: ColumnRates) -> html.Div:
        bars = rate_bars(one.named_rates, summary.overall, reach)
        leak = html.Span("likely leak", className="leak") if one.is_leak else None
        return html.Div([html.H3([column_words(one.column), leak]), bars])

    return html.Div(list(map(chart, columns)), className="column-rates")


def profile_facts(summary: ProfilesSummary, one: ProfileSummary) -> list[Any]:
    """What a profile's card says under its title."""
    parts: list[Any] = [html.P(one.size, className="profile-size")]
    if one.rate and summary.overall:
        reach = max(other.rate.interval[1] for other in summary.profiles if other.rate)
        parts.append(rate_bars([(summary.outcome, one.rate)], summary.overall, reach))
    if one.shares:
        parts += [html.P(summary.shares_title, className="note list-title"), share_list(one.shares)]
    return [*parts, html.P(one.stability, className="note stability")]
