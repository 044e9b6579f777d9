"""Small pieces that pages share. Users' text goes in only as plain children, never as markup."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from dash import html

from ..core.figures.style import cluster_colour
from .page_words import for_page

FIGURE_NAMES = {
    "precision": "Label fit (P)",
    "repetition_frequency": "No repeats (RF)",
    "identification": "Identification",
}


def icon(name: str) -> html.Span:
    return html.Span(className="icon", style={"maskImage": f"url(assets/icons/{name}.svg)"})


def heading(title: str, lead: Any = None) -> html.Div:
    return html.Div([html.H1(title, tabIndex=-1), html.P(lead)], className="heading")


def panel(title: str, note: str, *children: Any) -> html.Section:
    return html.Section(
        [html.H2(title), html.P(note, className="note"), *children], className="panel"
    )


def button_link(text: str, href: str, quiet: bool = False) -> html.A:
    return html.A(text, href=href, className="button quiet" if quiet else "button")


def empty_state(title: str, text: str, *actions: Any, kind: str = "empty") -> html.Div:
    return html.Div(
        [html.H2(title), html.P(for_page(text)), html.Div(list(actions), className="row")],
        className=f"state {kind}",
        role="alert" if kind == "failed" else "status",
    )


def notices(texts: Iterable[Any], kind: str = "info") -> html.Ul:
    lines = [html.Li(for_page(text) if isinstance(text, str) else text) for text in texts]
    return html.Ul(lines, className=f"notices {kind}")


def badge(cluster: int) -> html.Span:
    """A cluster's number in its colour, or a dash for the unrelated rules."""
    number = str(cluster + 1) if cluster >= 0 else "–"
    return html.Span(number, className="badge", style={"background": cluster_colour(cluster)})


def chips(items: Iterable[str], marked: Collection[str] = ()) -> html.Div:
    """Items side by side. Marked ones are those that other labels have too."""
    return html.Div(
        [
            html.Span(item, className="repeated", title="Also in another cluster's label")
            if item in marked
            else html.Span(item)
            for item in items
        ],
        className="chips",
    )


def figures_row(*entries: tuple[str, str, str]) -> html.Dl:
    """Key figures, each a name, a value and a plain explanation."""
    return html.Dl(
        [
            html.Div([html.Dt(name), html.Dd(value), html.Dd(meaning, className="note")])
            for name, value, meaning in entries
        ],
        className="key-figures",
    )


def table(headings: Sequence[Any], rows: Iterable[Sequence[Any]], kind: str = "") -> html.Div:
    head = html.Thead(html.Tr([html.Th(text) for text in headings])) if headings else None
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Div(html.Table([head, body]), className=f"table {kind}", tabIndex=0)
