"""The menu, the chip that says which dataset is open, and the way to save."""

from contextlib import suppress
from itertools import groupby
from typing import Any

from dash import html

from ..core import AtlasError, Transactions
from ..core.ground.phrases import counted
from ..core.pipeline import READ
from ..core.pipeline.imported import READ_RULES
from ..core.pipeline.objects import READ_OBJECTS
from ..core.summaries.reading import reading_summary
from .analysis import Analysis
from .guest_scope import guest_pages
from .pages import PAGES
from .pages.library.saving import save_button
from .scope import group_noun
from .widgets import icon


def navigation(analysis: Analysis) -> list[Any]:
    page = PAGES.get(analysis.view.page)
    if shared := analysis.store.shared:
        return [
            _menu(analysis, [key for key in _pages(analysis) if key in guest_pages(shared)]),
            html.A(html.B(shared.name), href=shared.address, className="dataset"),
            html.Span("Read-only", className="read-only"),
        ]
    dataset = _dataset(analysis)
    can_save = dataset is not None and page is not None and page.group != "Server"
    return [_menu(analysis, _pages(analysis)), dataset, save_button(analysis) if can_save else None]


def _pages(analysis: Analysis) -> list[str]:
    """The open page, and those that have something to show of the dataset."""
    view, data = analysis.view, None
    with suppress(AtlasError):
        data = _as_read(analysis) if view["dataset"] else None

    def is_offered(key: str) -> bool:
        if not view["dataset"]:
            return not PAGES[key].needs_data
        return data is None or PAGES[key].applies(data)

    return [key for key in PAGES if key == view.page or is_offered(key)]


def _menu(analysis: Analysis, pages: list[str]) -> html.Nav:
    groups = [
        html.Div([html.Span(group, className="group"), *(_link(analysis, key) for key in keys)])
        for group, keys in groupby(pages, key=lambda key: PAGES[key].group)
    ]
    return html.Nav(groups)


def _link(analysis: Analysis, key: str) -> html.A:
    view = analysis.view
    title = f"{group_noun(analysis)}s".capitalize() if key == "clusters" else PAGES[key].title
    current: dict[str, Any] = {"aria-current": "page"} if key == view.page else {}
    return html.A([icon(key), title], href=view.on(key).link(), **current)


def _dataset(analysis: Analysis) -> html.A | None:
    view = analysis.view
    try:
        dataset, data = analysis.store.datasets.get(view["dataset"]), _as_read(analysis)
        is_about_objects = view.page == "objects" or view["population"]
        objects = analysis.peek(READ_OBJECTS) if is_about_objects else None
    except AtlasError:
        return None
    reading = "" if data is None else reading_summary(data)
    if objects:
        reading = f"{counted(len(objects), 'object')}, {counted(len(objects.features), 'feature')}"
    parts: list[Any] = [html.B(dataset.name), html.Span(reading)]
    if data is not None and data.account.question:
        parts.insert(0, html.B("Read correctly?", className="doubt"))
    return html.A(parts, href=view.on("data").link(), className="dataset", title=reading)


def _as_read(analysis: Analysis) -> Transactions | None:
    if analysis.rules_step is not READ_RULES:
        return analysis.peek(READ)
    rules = analysis.peek(READ_RULES)
    return None if rules is None else rules.data
