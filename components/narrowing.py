"""The strip that names whatever narrows a page's items or rules, each with a way to undo it."""

from typing import Any

from dash import html

from ..core.pipeline import REGROUP, Step
from ..core.summaries.narrowing import filter_texts, grouping_text
from ..service.access.guests import is_fixed_for_caller
from .analysis import Analysis
from .controls import leaving_snapshot
from .display.objects import leaving_population


def narrowing(analysis: Analysis, last: Step) -> html.Div | None:
    """`last` is the step that the page shows. Settings of other steps do not touch it."""
    options = analysis.view.options
    names = (name for step in last.chain(options) for name in step.settings.declared())
    applied = {name: options[name] for name in names if options.get(name)}
    parts = _population(analysis) if "population" in applied else []
    if text := grouping_text(applied):
        undone = [name for name in REGROUP.settings.declared() if name != "taxonomy"]
        parts.append(_pill(analysis, text, undone))
    parts += [_pill(analysis, text, [name]) for name, text in filter_texts(applied).items()]
    return html.Div(parts, className="narrowing") if parts else None


def _population(analysis: Analysis) -> list[Any]:
    view, rules = analysis.view, analysis.peek(analysis.rules_step)
    if rules is None:
        return []
    back = view.on("objects").link(stage="rules", rules_of=view["population"])
    return [
        _pill(analysis, f"Rules of {rules.population}", list(leaving_population(view.query))),
        None if analysis.store.read_only else html.A("Back to Objects", href=back),
    ]


def _pill(analysis: Analysis, text: str, names: list[str]) -> html.Span:
    if any(map(is_fixed_for_caller, names)):
        return html.Span(text)
    dropped = dict.fromkeys(names) | leaving_snapshot(names)
    label: dict[str, Any] = {"aria-label": f"Undo: {text}", "title": "Undo"}
    return html.Span([text, html.A("×", href=analysis.view.without().link(**dropped), **label)])
