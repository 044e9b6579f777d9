"""Results in a line each, on a page and in the report. segments.css styles them in both."""

from collections.abc import Iterable

from dash import html

from ..core.summaries.changes import RecheckSummary
from ..core.summaries.headlines import Headline


def headline_list(lines: Iterable[Headline]) -> html.Dl:
    rows = [html.Div([html.Dt(label), html.Dd(text)]) for label, text in lines]
    return html.Dl(rows, className="headlines")


def recheck_list(checked: Iterable[RecheckSummary]) -> html.Dl:
    rows = [
        html.Div(
            [
                html.Dt(one.check.verdict, className=one.check.standing),
                html.Dd([html.B(f"{one.title}. "), one.check.sentence]),
            ]
        )
        for one in checked
    ]
    return html.Dl(rows, className="headlines")
