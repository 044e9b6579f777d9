"""Groups of questions that people answer alike, where many columns share one scale."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..data.columns import TableColumn
from ..data.conditions import Condition
from .bins import Bins

_FEWEST_QUESTIONS, _POINTS, _SHORT_SCALE = 8, range(4, 12), 7
_LEAST_LOADING, _ROTATIONS = 0.3, 100
_RARE_END = 0.1  # of the answers; an end of the scale that is unused lies beside a rare point

# The questions of a group, each with whether its high answers belong to the group's commoner end.
Group = list[tuple[int, bool]]


def questions_among(columns: Sequence[TableColumn]) -> list[TableColumn]:
    """The columns on the commonest scale, if they are most of the table."""
    scales = Counter(points for points in map(_points, columns) if _is_scale(points))
    if not scales:
        return []
    scale = max(scales, key=lambda points: (scales[points], len(points)))
    found = [column for column in columns if _is_on(column, scale)]
    return found if len(found) >= max(_FEWEST_QUESTIONS, len(columns) / 2) else []


def _is_scale(points: tuple[object, ...]) -> bool:
    return len(points) in _POINTS and (len(points) <= _SHORT_SCALE or points[-1] == 10)


def _points(column: TableColumn) -> tuple[object, ...]:
    if column.is_scale:
        return column.texts[:-1]
    is_stepped = len(column.numbers) in _POINTS and (np.diff(column.numbers) == 1).all()
    return tuple(column.numbers.tolist()) if is_stepped else ()


def _is_on(column: TableColumn, scale: tuple[object, ...]) -> bool:
    points = _points(column)
    if len(points) < 3 or not set(points) <= set(scale):
        return False
    shares = column.counts[: len(points)] / column.counts[: len(points)].sum()
    return all(points[end] == scale[end] or shares[end] < _RARE_END for end in (0, -1))


def question_groups(
    questions: Sequence[TableColumn], rows: np.ndarray, k: int | None
) -> list[Group]:
    """Each question joins the factor on which it loads most. The highest loading leads.

    There are as many factors as eigenvalues above the largest that noise would give
    (Marchenko and Pastur 1967).
    """
    answers = np.array([_standardised(question, rows) for question in questions])
    values, vectors = np.linalg.eigh(answers @ answers.T)
    noise = (1 + np.sqrt(len(questions) / len(rows))) ** 2 * (1 + len(rows) ** -0.5)
    if not (count := int(np.count_nonzero(values > noise))):
        return []
    loadings = _varimax((vectors * np.sqrt(np.maximum(values, 0)))[:, -(k or count) :])
    factor, strength = np.abs(loadings).argmax(axis=1), np.abs(loadings).max(axis=1)
    order = np.argsort(-strength, kind="stable")[: np.count_nonzero(strength >= _LEAST_LOADING)]
    groups = []
    for one in np.unique(factor[order]):
        members = order[factor[order] == one]
        sign = np.sign(loadings[members, one])
        is_high = sign * (sign @ [_lean(questions[at]) for at in members] or sign[0]) > 0
        groups.append(list(zip(members.tolist(), is_high.tolist(), strict=True)))
    return groups


def _lean(question: TableColumn) -> float:
    """How far the answers lie above the middle of the scale, in all."""
    points = len(_points(question))
    return float(question.counts[:points] @ (np.arange(points) - (points - 1) / 2))


def _varimax(loadings: np.ndarray) -> np.ndarray:
    """Rotate factors so that each question loads on few of them (Kaiser 1958)."""
    rotated = loadings
    for _ in range(_ROTATIONS):
        gradient = rotated**3 - rotated * np.square(rotated).mean(axis=0)
        left, _, right = np.linalg.svd(loadings.T @ gradient)
        rotated = loadings @ left @ right
    return rotated


def _standardised(question: TableColumn, rows: np.ndarray) -> np.ndarray:
    """The answers less their mean, at length 1. A missing answer counts as the mean."""
    steps = question.codes[rows].astype(float)
    is_given = steps < len(_points(question))
    centred = np.where(is_given, steps - steps[is_given].sum() / max(is_given.sum(), 1), 0)
    return centred / max(float(np.linalg.norm(centred)), 1e-9)


def leaning(question: TableColumn, is_high: bool) -> Condition:
    """The condition that an answer lies above the middle of its scale, or below it."""
    bins = Bins.sliced(question)
    place, middle = np.arange(len(bins)), (bins.ordered - 1) / 2
    return bins.condition((place < bins.ordered) & (place > middle if is_high else place < middle))
