"""The question that comes before any result, where a file can be read in two ways."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dash import html

from ....core import AtlasError
from ....core.data.transactions import Answer, Question
from ....core.pipeline import READ
from ....core.pipeline.imported import READ_RULES
from ...analysis import Analysis
from ...view import View
from ...widgets import button_link, heading, panel, table


def after_question(analysis: Analysis, draw: Callable[[], Any]) -> Any:
    """What `draw` gives, unless the user must first choose a reading."""
    drawn = None if _open_question(analysis) else draw()
    # Drawing may have read the file.
    if not (question := _open_question(analysis)):
        return drawn
    neither = html.A("give the columns their roles", href=analysis.view.on("data").link())
    return html.Div(
        [
            heading("Which reading of this file is right?", f"Both fit. {question.cause}"),
            answers(analysis.view, question),
            html.P(["If neither is, ", neither, "."], className="note"),
        ],
        className="question",
    )


def answers(view: View, question: Question) -> html.Div:
    return html.Div([_answer(view, answer) for answer in question.answers], className="halves")


def _answer(view: View, answer: Answer) -> html.Section:
    preview = table([], ([", ".join(items)] for items in answer.preview), "raw")
    choose = button_link("Read it this way", view.without().keeping(**answer.settings))
    return panel(answer.description, f"{answer.size}. The first are:", preview, choose)


def _open_question(analysis: Analysis) -> Question | None:
    """A guest cannot answer, and saved rules no longer depend on the answer."""
    view = analysis.view
    if analysis.store.read_only or view["snapshot"] or view["saved"]:
        return None
    with suppress(AtlasError):  # the page says what is wrong
        if analysis.rules_step is not READ_RULES and (data := analysis.peek(READ)) is not None:
            return data.account.question
    return None
