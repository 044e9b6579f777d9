"""Cells → transactions, with a question for the user where two readings come close."""

from dataclasses import replace

import numpy as np

from ..data.transactions import Answer, Question, Transactions
from ..data.wording import noun_for
from ..ground.errors import AtlasError
from ..ground.notices import Caution
from ..ground.phrases import counted, listed
from .building.assemble import assemble
from .cells import Cells
from .detection.header import find_table
from .detection.layout import decide
from .log import ReadingLog
from .settings import ReadSettings

_SHOWN_TRANSACTIONS, _SHOWN_ITEMS = 5, 12


class AmbiguousFileWarning(UserWarning):
    """The file could be read in two ways, and the likelier was taken."""


def from_cells(cells: Cells, settings: ReadSettings, notes: ReadingLog) -> Transactions:
    """The likeliest reading of the cells, with a question in its account if another comes close."""
    data = _followed(cells, settings, notes)
    if not (question := notes.question):
        return data
    try:
        other = replace(settings, **question.answers[1].settings)
        return _with_question(data, question, _followed(cells, other, ReadingLog(notes.format)))
    except AtlasError:  # the other reading does not work, which settles it
        return data


def _followed(cells: Cells, settings: ReadSettings, notes: ReadingLog) -> Transactions:
    table = find_table(cells, settings, notes)
    return assemble(table, decide(table, settings, notes), settings, notes)


def _with_question(data: Transactions, question: Question, other: Transactions) -> Transactions:
    """The data with both answers' previews in its account, and a notice of the doubt."""
    taken, rival = answers = tuple(map(_previewed, question.answers, (data, other)))
    deciding = [
        f"{name} to {_spelled(value)}"
        for name, value in rival.settings.items()
        if value != data.account.settings[name]
    ]
    notice = Caution(
        f"This file can be read in two ways, and the first was taken. (1) {taken.description}: "
        f"{taken.size}. (2) {rival.description}: {rival.size}. {question.cause} To take the "
        f"second, set {listed(deciding)}."
    )
    account = replace(data.account, question=Question(question.cause, answers))
    return replace(data, account=account, notices=(notice, *data.notices))


def _previewed(answer: Answer, data: Transactions) -> Answer:
    size = counted(len(data), noun_for(data))
    firsts = map(data.transaction, range(min(len(data), _SHOWN_TRANSACTIONS)))
    preview = tuple(items[:_SHOWN_ITEMS] for items in firsts)
    worth = f", worth {np.nansum(data.amounts.values):,.0f}" if data.amounts else ""
    size += f", {counted(len(data.items), 'item')}{worth}"
    return replace(answer, size=size, preview=preview)


def _spelled(value: object) -> str:
    return ", ".join(value) if isinstance(value, tuple) else str(value)
