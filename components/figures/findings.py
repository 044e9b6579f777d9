"""A finding's small pictures. They are plain HTML, so a page of them draws at once and prints."""

from collections.abc import Sequence
from typing import Any

from dash import html

from ...core.finding_search.finding import Finding, percent
from ...core.summaries.findings import FindingSummary
from ...core.summaries.reasons import Breakdown


def finding_picture(one: FindingSummary) -> html.Div:
    """What explains the finding, where that can be shown, or else its counts against chance."""
    return breakdown(one.breakdown) if one.breakdown else observed_and_expected(one.finding)


def finding_remarks(one: FindingSummary) -> list[html.P]:
    """The lines under its sentence."""
    kind = "fails" if one.finding.verdict else "holds"
    lines = {kind: one.verdict, "stake": one.stake, "variants": one.variants}
    return [html.P(text, className=f"finding-line {key}") for key, text in lines.items() if text]


def breakdown(figures: Breakdown) -> html.Div:
    """Each chart has its own scale, since only its shape matters."""
    parts: list[Any] = [html.P(figures.caption)]
    for name, heights in figures.series:
        reach = max(heights) or 1
        columns = [
            html.Span(
                className="seen" if is_marked else "chance",
                style={"height": f"{height / reach:.1%}"},
                title=f"{label}: {percent(height) if figures.are_shares else height}",
            )
            for label, height, is_marked in zip(
                figures.labels, heights, figures.marked, strict=True
            )
        ]
        parts += [html.B(name, title=name) if name else None, html.Div(columns)]
    ends = html.P([html.Span(text) for text in figures.ends], className="ends")
    return html.Div([*parts, ends], className="breakdown")


def observed_and_expected(finding: Finding) -> html.Div:
    """A bar for each count, and a whisker for the interval of the one observed."""
    low, high = finding.low * finding.expected, finding.high * finding.expected
    reach = max(high, finding.expected)
    seen = [_span("seen", finding.n_ab / reach), _span("whisker", high / reach, low / reach)]
    expected = format(finding.expected, ",.1f" if finding.expected < 10 else ",.0f")
    ratio, interval = finding.estimate
    return _picture(
        ("Seen", seen, f"{finding.n_ab:,}"),
        ("By chance", _span("chance", finding.expected / reach), expected),
        caption=[html.B(f"{ratio}×"), f" (95% interval {interval})"],
    )


def share_bars(
    names: Sequence[str], shares: Sequence[float], reach: float = 1, caption: str = ""
) -> html.Div:
    """`reach` is the share of a bar at full length."""
    bars = (
        (name, _span(kind, share / reach), percent(share))
        for name, kind, share in zip(names, ("seen", "chance"), shares, strict=True)
    )
    return _picture(*bars, caption=caption)


def _span(kind: str, stop: float, start: float = 0) -> html.Span:
    return html.Span(className=kind, style={"left": f"{start:.1%}", "width": f"{stop - start:.1%}"})


def _picture(*rows: tuple[str, Any, str], caption: Any) -> html.Div:
    cells = ([html.Span(name), html.Div(bar), html.B(value)] for name, bar, value in rows)
    return html.Div([*(cell for row in cells for cell in row), html.P(caption)], className="versus")
