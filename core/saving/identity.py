"""Keys that name a rule or a cluster by its content, and so stay true under other settings.

Notes are saved under these keys: a change to them would orphan every note.
"""

import json
from collections.abc import Collection, Iterable
from hashlib import blake2b

import numpy as np

from ..clustering.clusters import Clusters
from ..data.rules import Rule, Rules
from ..ground.memo import remembered

_SIDE_FACTORS = np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


def rule_key(rule: Rule) -> str:
    return json.dumps([rule.antecedent, rule.consequent], ensure_ascii=False)


def rows_of(rules: Rules, keys: Collection[str]) -> dict[str, int]:
    """The row of each `rule_key` that is among these rules."""
    if not keys:
        return {}
    sums = [[_hashes(side).sum() for side in json.loads(key)] for key in keys]
    wanted = _joined(*np.array(sums, np.uint64).T)
    rows = np.flatnonzero(np.isin(_fingerprints(rules), wanted)).tolist()
    found = {rule_key(rules[row]): row for row in rows}
    return {key: found[key] for key in keys if key in found}


@remembered
def cluster_keys(clusters: Clusters) -> tuple[str, ...]:
    """Equal for two clusters only if they have the very same rules."""
    sums = np.zeros(len(clusters) + 1, np.uint64)
    np.add.at(sums, clusters.groups, _fingerprints(clusters.rules))
    return tuple(f"{key:016x}" for key in sums[:-1].tolist())


@remembered
def _fingerprints(rules: Rules) -> np.ndarray:
    # `used_items` is a kernel, and loading one would hold a page up.
    used = np.flatnonzero(np.bincount(rules.itemsets.ravel() + 1)[1:])
    of_item = np.zeros(len(rules.data.items) + 1, np.uint64)
    of_item[used] = _hashes(rules.data.names(used))
    sums = of_item[rules.itemsets].sum(axis=1)
    return _joined(sums[rules.antecedent], sums[rules.consequent])


def _hashes(names: Iterable[str]) -> np.ndarray:
    digests = (blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(b"".join(digests), "<u8")


def _joined(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Not linear, or two clusters with the same items on each side would add up alike."""
    key = left
    for factor in _SIDE_FACTORS:
        key = (key ^ key >> 31) * factor + right
    return key ^ key >> 31
