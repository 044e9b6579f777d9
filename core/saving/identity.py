"""Keys that name a rule or a cluster by its content, and so stay true under other settings.

Notes are saved under these keys: a change to them would orphan every note.
"""

import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple, Protocol

import numpy as np

from ..clustering.clusters import Clusters
from ..data.itemsets import JOINER
from ..data.rules import Rules
from ..ground.memo import remembered

_SIDE_FACTORS = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


class HasSides(Protocol):
    """A rule or a finding."""

    @property
    def antecedent(self) -> tuple[str, ...]: ...
    @property
    def consequent(self) -> tuple[str, ...]: ...


class Sides(NamedTuple):
    antecedent: tuple[str, ...]
    consequent: tuple[str, ...]

    def __str__(self) -> str:
        return " ⇒ ".join(map(JOINER.join, self))


def rule_key(rule: HasSides) -> str:
    return json.dumps([sorted(rule.antecedent), sorted(rule.consequent)], ensure_ascii=False)


def sides_of(key: str) -> Sides | None:
    """The rule that a `rule_key` names, or None for any other key."""
    with suppress(ValueError):
        match json.loads(key):
            case [list(left), list(right)]:
                return Sides(tuple(map(str, left)), tuple(map(str, right)))
    return None


def is_cluster_key(key: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{16}", key))


def rows_of(rules: Rules, keys: Collection[str]) -> dict[str, int]:
    """The row of each `rule_key` that is among these rules."""
    if not keys:
        return {}
    rows = np.flatnonzero(np.isin(fingerprints(rules), key_fingerprints(keys))).tolist()
    found = {rule_key(rules[row]): row for row in rows}
    return {key: found[key] for key in keys if key in found}


@remembered
def cluster_keys(clusters: Clusters) -> tuple[str, ...]:
    """Equal only for clusters of the very same rules, or themes of the very same items."""
    sums = np.zeros(len(clusters) + 1, np.uint64)
    if own_items := getattr(clusters, "own_items", None):
        sums[:-1] = [_hashes(own_items(one)).sum() for one in range(len(clusters))]
    else:
        np.add.at(sums, clusters.groups, fingerprints(clusters.rules))
    return tuple(f"{key:016x}" for key in sums[:-1].tolist())


@remembered
def fingerprints(rules: Rules) -> np.ndarray:
    """A number for each rule, made from the names on its two sides."""
    # `used_items` is a kernel, and loading one would hold a page up.
    used = np.flatnonzero(np.bincount(rules.itemsets.ravel() + 1)[1:])
    of_item = np.zeros(len(rules.data.items) + 1, np.uint64)
    of_item[used] = _hashes(rules.data.names(used))
    sums = of_item[rules.itemsets].sum(axis=1)
    return _joined(sums[rules.antecedent], sums[rules.consequent])


def key_fingerprints(keys: Iterable[str]) -> np.ndarray:
    """The `fingerprints` of the rules that some keys name."""
    sums = [[_hashes(side).sum() for side in sides_of(key) or ((), ())] for key in keys]
    return _joined(*np.array(sums, np.uint64).reshape(-1, 2).T)


def _hashes(names: Iterable[str]) -> np.ndarray:
    digests = (blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(b"".join(digests), "<u8")


def _joined(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Not linear, or two clusters with the same items on each side would add up alike."""
    key = left
    for factor in _SIDE_FACTORS:
        key = (key ^ key >> 31) * factor + right
    return key ^ key >> 31
