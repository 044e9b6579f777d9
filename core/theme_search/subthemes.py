"""Subthemes: communities of the pairs within a theme that are well above chance."""

import numpy as np

from ..clustering.communities import communities
from .grouping import membership
from .pairs import Pairs

_CLEAR_PAIR, _CLEAR_TIE = 3.5, 2.0  # standard deviations
_TRIES = 2


def subthemes_of(pairs: Pairs, items: np.ndarray) -> np.ndarray:
    """The subtheme of each of a theme's common items, or -1. The most lines come first."""
    excess, variance = pairs.excess[np.ix_(items, items)], pairs.variance(items)
    links = np.where(excess > _CLEAR_PAIR * np.sqrt(variance), excess, 0)
    linked, subtheme = np.flatnonzero(links.any(axis=1)), np.full(len(items), -1)
    if not len(linked):
        return subtheme
    similarity = links[np.ix_(linked, linked)] / links.max() + np.eye(len(linked), dtype=np.float32)
    totals = similarity.sum(axis=1, dtype=float)
    subtheme[linked] = communities(similarity, np.ones(len(linked)), totals, 1.0, _TRIES)

    # An item with no clear pair can still be clearly tied to a subtheme as a whole.
    held = membership(subtheme, subtheme.max() + 1)
    deviations = excess @ held / np.sqrt(variance @ held).clip(1e-9)
    joins = (subtheme < 0) & (deviations.max(axis=1) > _CLEAR_TIE)
    subtheme[joins] = deviations.argmax(axis=1)[joins]
    lines = np.bincount(subtheme + 1, pairs.counts[items])[1:]
    return np.append(np.argsort(np.argsort(-lines, kind="stable")), -1)[subtheme]
