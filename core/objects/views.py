"""Proposing views: small sets of features that depend on each other."""

import math
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..ground.progress import report
from ..statistics.rule_search import chance_information

_MOST_FEATURES, _MOST_VIEWS, _LARGEST_VIEW = 40, 4, 4
_MOST_STATES, _MOST_SUBDESCRIPTIONS = 200, 50_000
_LEAST_DEPENDENCE = 0.02
_LEAST_Z = 4  # standard errors above chance, for the pair from which a view grows
_LOPSIDED = 0.9  # a feature with one state this common tells few objects apart
_RESTATED = 0.98


class Proposal(NamedTuple):
    views: list[tuple[str, ...]]
    restatements: list[tuple[str, str]]  # a feature, and one that says nearly the same less finely


def propose_views(states: Mapping[str, np.ndarray], values: Mapping[str, np.ndarray]) -> Proposal:
    """Grow disjoint views from the most dependent pairs.

    For each feature, `states` codes the objects by value cluster and `values` by value.
    """
    counts = {name: np.bincount(states[name]) for name in sorted(states)}
    entropy = {
        name: _entropy(seen)
        for name, seen in counts.items()
        if len(seen) <= _MOST_STATES and seen.max() <= _LOPSIDED * seen.sum()
    }
    free = sorted(entropy, key=lambda name: -entropy[name] / math.log(len(counts[name])))
    free = sorted(free[:_MOST_FEATURES])
    dependence: dict[tuple[str, str], float] = {}
    seeds, restatements = [], []
    for one, other in combinations(free, 2):
        report("Looking for features that go together", free.index(one) / len(free))
        joint = np.bincount(states[one] * len(counts[other]) + states[other])
        shared = entropy[one] + entropy[other] - _entropy(joint)
        coarser, finer = sorted((other, one), key=entropy.__getitem__)
        freedom = (np.count_nonzero(counts[one]) - 1) * (np.count_nonzero(counts[other]) - 1)
        chance, deviation = chance_information(int(freedom), len(states[one]))
        if shared - chance >= _LEAST_Z * deviation:
            seeds.append((one, other))
        strength = (shared - chance) / math.sqrt(entropy[one] * entropy[other])
        dependence[one, other] = dependence[other, one] = strength
        if shared - chance >= _RESTATED * entropy[coarser] and (
            entropy[coarser] >= entropy[finer] / 2 or _are_one_to_one(values[one], values[other])
        ):
            restatements.append((finer, coarser))
    restated = {coarser for _, coarser in restatements}
    if len(free) - len(restated) >= 2:
        free = [name for name in free if name not in restated]

    views: list[tuple[str, ...]] = []
    for seed in sorted(seeds, key=dependence.__getitem__, reverse=True):
        if {*seed} <= {*free} and dependence[seed] >= _LEAST_DEPENDENCE:
            views.append(_grown(seed, free, dependence, counts))
            free = [name for name in free if name not in views[-1]]
    return Proposal(views[:_MOST_VIEWS], restatements)


def _grown(
    view: tuple[str, ...],
    free: list[str],
    dependence: Mapping[tuple[str, str], float],
    counts: Mapping[str, np.ndarray],
) -> tuple[str, ...]:
    least = max(dependence[view[0], view[1]] / 4, _LEAST_DEPENDENCE)
    while len(view) < _LARGEST_VIEW:
        room = _MOST_SUBDESCRIPTIONS / math.prod(len(counts[name]) for name in view)
        pull = {
            name: sum(dependence[name, member] for member in view) / len(view)
            for name in free
            if name not in view and len(counts[name]) <= room
        }
        if max(pull.values(), default=0) < least:
            break
        view = (*view, max(pull, key=pull.__getitem__))
    return view


def _are_one_to_one(one: np.ndarray, other: np.ndarray) -> bool:
    pairs = np.unique(one.astype(np.int64) << 32 | other)
    return len(pairs) == len(np.unique(pairs >> 32)) == len(np.unique(pairs & 0xFFFFFFFF))


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
