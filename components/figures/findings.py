"""A finding's picture. It is plain HTML, so a page of them draws at once and prints well."""

from dash import html

from ...core.findings.finding import Finding, times


def observed_and_expected(finding: Finding) -> html.Div:
    """A bar for each count, and a whisker for the interval of the one observed."""
    low, high = finding.low * finding.expected, finding.high * finding.expected
    reach = max(high, finding.expected)

    def span(kind: str, start: float, stop: float) -> html.Span:
        place = {"left": f"{start / reach:.1%}", "width": f"{(stop - start) / reach:.1%}"}
        return html.Span(className=kind, style=place)

    expected = format(finding.expected, ",.1f" if finding.expected < 10 else ",.0f")
    interval = f"95% interval {times(finding.low)} to {times(finding.high)}"
    return html.Div(
        [
            html.Span("Seen"),
            html.Div([span("seen", 0, finding.n_ab), span("whisker", low, high)]),
            html.B(f"{finding.n_ab:,}"),
            html.Span("By chance"),
            html.Div(span("chance", 0, finding.expected)),
            html.B(expected),
            html.P([html.B(f"{times(finding.ratio)}×"), f" ({interval})"]),
        ],
        className="versus",
    )
