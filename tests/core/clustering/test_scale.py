"""What only large inputs reach, reached here by lowering the limits."""

from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.core import Transactions, cluster, compare, mine
from ruleatlas.core.clustering import cohesion, distinctive, linkage, matrix, similarity
from ruleatlas.core.clustering.algorithms import ALGORITHMS
from ruleatlas.core.clustering.inverted import InvertedIndex
from ruleatlas.core.clustering.labels import METHODS
from ruleatlas.core.data.sets import covers, group_bits
from ruleatlas.core.data.sets.bitsets import Bitsets
from tests import naive
from tests.examples import as_data, plain, random_rules, shop


def outcome(by, algorithm):
    clusters = cluster(mine(as_data(shop(0, 600)), 0.015, 0.1, 3), by, algorithm)
    columns = ("assignments", "to_medoid", "unrelated", "medoids", "coverage", "mean_similarity")
    return (
        [getattr(clusters, name).tolist() for name in columns],
        (clusters.exact, clusters.silhouette),
        [clusters.label(method) for method in METHODS],
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("by", ["items", "transactions"])
@pytest.mark.parametrize("stored_limit", [0, 10**4])
def test_working_in_pieces_changes_nothing(stored_limit, by, algorithm, monkeypatch):
    whole = outcome(by, algorithm)
    for module, limits in {
        similarity: {"STORED_LIMIT": stored_limit, "_CELLS_AT_ONCE": 500},
        covers: {"_SECTION": 128, "_BITS_KEPT": stored_limit * 10**3},
        matrix: {"_CELLS_PER_BLOCK": 20_000, "_CELLS_PER_THREAD": 9_000},
        cohesion: {"_SUMS_AT_ONCE": 2_000},
        distinctive: {"_ITEMSETS_PER_TASK": 300},
        linkage: {"_NEW_ROWS": 2},
    }.items():
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(matrix, "_MOST_STEPS", np.inf)
    assert outcome(by, algorithm) == whole


@pytest.mark.parametrize("seed", range(10))
def test_an_inverted_index_counts_shared_elements(seed):
    rng = np.random.default_rng(seed)
    holds, shifts = rng.random((20, 192)) < rng.random() / 4, rng.integers(0, 4, 3)
    expected = [
        [sum(1 << shifts[e // 64] for e in np.flatnonzero(a & b)) for b in holds] for a in holds
    ]
    sets = Bitsets(np.packbits(holds, axis=1, bitorder="little").view(np.uint64), shifts)
    index, (whole, lower) = InvertedIndex.of(sets), np.zeros((2, 20, 20), np.int32)
    index.add_rows(np.arange(20), whole)
    index.add_lower_triangle(lower)
    assert whole.tolist() == sets.shared(sets).tolist() == expected
    assert np.array_equal(lower, np.tril(expected))


@pytest.mark.parametrize("limit", ["_MOST_STEPS", "_MOST_ENTRIES"])
def test_points_that_share_too_much_are_sampled(limit, monkeypatch):
    monkeypatch.setattr(similarity, "STORED_LIMIT", 10)
    monkeypatch.setattr(similarity, "SAMPLE_SIZE", 10)
    monkeypatch.setattr(matrix, limit, 0)
    baskets = shop(0, 300)
    clusters = cluster(mine(as_data(baskets), 0.03, 0.1, 3), k=3)
    alike = naive.similarities(baskets, plain(clusters.rules), "transactions")
    assert not clusters.exact
    assert np.array_equal(clusters.to_medoid, alike[clusters.medoids].max(axis=0))


def test_rules_without_transactions_go_by_their_items():
    _, mined = random_rules(1, max_consequent=2)
    nothing = Transactions(mined.data.items, np.zeros(1, np.int64), np.empty(0, np.int32))
    rules = replace(mined, data=nothing, stated_n=mined.n)
    clusters = cluster(rules, k=3)
    assert set(clusters.medoids) == set(cluster(mined, "items", k=3).medoids)
    assert list(clusters.sizes) == sorted(clusters.sizes, reverse=True)
    assert not clusters.coverage.any()
    assert [label.rule for label in clusters.label("medoid")] == list(clusters.medoids)
    assert {row.similarity for row in compare(rules).rows} == {"items"}


@pytest.mark.parametrize("bits_kept", [0, 10**9])
def test_counts_by_group_match_naive(bits_kept, monkeypatch):
    monkeypatch.setattr(group_bits, "_BITS_KEPT", bits_kept)
    monkeypatch.setattr(group_bits, "_BITS_AT_ONCE", 0)
    baskets = shop(0, 3000)
    rules, groups = mine(as_data(baskets), 0.03, 0.1, 3), np.split(np.arange(3000), [70, 70])
    bits = group_bits.GroupBits(rules.data, rules.used_items, groups)
    holders = [naive.cover(baskets, naive.items_of(rule)) for rule in plain(rules)[:20]]
    assert bits.count_by_group(rules.itemsets[rules.itemset[:20]]).tolist() == [
        [len(own & set(group)) for group in groups] for own in holders
    ]
