"""Small pictures of two bars. They are plain HTML, so a page of them draws at once and prints."""

from collections.abc import Sequence
from typing import Any

from dash import html

from ...core.finding_search.finding import Finding, percent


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
