import pickle
import random

import numpy as np
import pytest

from ruleatlas.core import cluster, compare, mine, read
from ruleatlas.core.clustering import similarity
from ruleatlas.core.clustering.algorithms import ALGORITHMS
from ruleatlas.core.clustering.profile import profile
from ruleatlas.service.storage.datasets import SAMPLES
from tests import naive
from tests.examples import as_data, plain, random_rules, shop


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("by", ["items", "transactions"])
@pytest.mark.parametrize("seed", range(4))
def test_figures_match_naive(seed, by, algorithm):
    baskets, rules = random_rules(seed)
    clusters = cluster(rules, by, algorithm, k=4, resolution=2)
    alike, own = naive.similarities(baskets, plain(rules), by), clusters.assignments
    assert clusters.silhouette == pytest.approx(naive.silhouette(1 - alike, own), abs=1e-6)
    assert clusters.cost == pytest.approx((1 - alike[clusters.medoids[own], range(len(own))]).sum())
    orphans = ~alike[clusters.medoids].any(axis=0)
    assert np.array_equal(clusters.unrelated, orphans & (algorithm != "communities"))
    for one, medoid in enumerate(clusters.medoids):
        members = np.flatnonzero(own == one)
        sums = alike[:, members].sum(axis=1)
        assert own[medoid] == one
        assert sums[medoid] == pytest.approx(sums[members].max())
        assert medoid == np.argmax(alike[medoid] == 1)
        related = rules.take(clusters.groups == one)
        held = set().union(*(naive.cover(baskets, naive.items_of(rule)) for rule in plain(related)))
        assert clusters.coverage[one] == len(held)
        assert clusters.mean_similarity[one, 0] == pytest.approx(alike[members][:, own == 0].mean())
    assert list(clusters.coverage) == sorted(clusters.coverage, reverse=True)


@pytest.mark.parametrize("seed", range(10))
def test_a_rule_equally_near_several_medoids_joins_the_earliest(seed):
    baskets, rules = random_rules(seed)
    clusters = cluster(rules, "items", "pam", k=4)
    medoids = np.sort(clusters.medoids)
    nearest = naive.similarities(baskets, plain(rules), "items")[medoids].argmax(axis=0)
    assert np.array_equal(clusters.medoids[clusters.assignments], medoids[nearest])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_order_of_rows_and_items_changes_nothing(algorithm):
    def run(seed):
        rng = random.Random(seed)
        baskets = [rng.sample(sorted(basket), len(basket)) for basket in shop(0, 800)]
        rng.shuffle(baskets)
        clusters = cluster(mine(read(baskets), 0.02, 0.2), algorithm=algorithm)
        return clusters.assignments.tolist(), clusters.label("distinctive")

    assert run(1) == run(2)


def test_suggested_k_is_the_fewest_that_is_balanced():
    rules = mine(as_data(shop(0)), 0.005, 0.1, 2)

    def is_balanced(clusters):
        largest = np.bincount(clusters.assignments).max()
        return largest <= 0.25 * len(rules) and clusters.unrelated.mean() <= 0.1

    k = len(cluster(rules, "items"))
    assert k > 5
    assert [is_balanced(cluster(rules, "items", k=x)) for x in range(5, k + 1)] == [False] * (
        k - 5
    ) + [True]


def test_k_is_lowered_to_the_distinguishable_rules():
    rules = mine(as_data([{"a", "b"}, {"c", "d"}, {"c", "d", "e"}]), 0, 0)
    assert [len(cluster(rules, by, k=50)) for by in ("items", "transactions")] == [5, 3]
    assert "lowered from 50 to 3" in cluster(rules, k=50).notices[0]
    assert "k is not used" in cluster(rules, algorithm="communities", k=2).notices[0]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_hardly_any_rules(count, algorithm):
    clusters = cluster(random_rules(0)[1].take(np.arange(count)), algorithm=algorithm)
    assert clusters.sizes.sum() + clusters.unrelated.sum() == count
    assert len(clusters.label("distinctive")) == len(clusters) <= count
    assert not any("weak" in text for text in clusters.cautions())


def test_cautions():
    rules = mine(as_data(shop(0)), 0.01, 0.1, 3)
    cautions = " ".join(cluster(rules, "items", "single", k=5).cautions())
    assert all(word in cautions for word in ("weak", "share no items"))
    hub = mine(as_data([{"hub", f"x{n}"} for n in range(9)] + [{"a", "b"}, {"c", "d"}]), 0, 0)
    assert "swallows 82%" in " ".join(cluster(hub, "items", "single", k=3).cautions())


@pytest.mark.parametrize("algorithm", ["pam", "average", "communities"])
def test_a_sample_is_clustered_past_the_exact_limit(algorithm, monkeypatch):
    baskets = shop(0)
    exact = cluster(mine(as_data(baskets), 0.008, 0.1, 3), "items", "pam", k=8)
    monkeypatch.setattr(similarity, "STORED_LIMIT", 500)
    monkeypatch.setattr(similarity, "COMPUTED_LIMIT", 500)
    monkeypatch.setattr(similarity, "SAMPLE_SIZE", 400)
    rules = mine(as_data(baskets), 0.008, 0.1, 3)
    rough = cluster(rules, "items", algorithm, k=8)
    assert exact.exact
    assert not rough.exact
    assert "Approximate" in rough.notices[-1]
    assert "Approximate" in rough.label("medoid").notices[0]
    assert len(rough.assignments) == len(rules)
    if algorithm == "pam":
        assert rough.to_medoid.sum() > 0.9 * exact.to_medoid.sum()


def test_profile_matches_naive():
    _, rules = random_rules(2, max_consequent=2)
    rows, listed = np.arange(0, len(rules), 3), plain(rules)
    found = profile(rules, rows, most_items=4)
    for at, item in enumerate(found.items):
        holds = [item in naive.items_of(rule) for rule in listed]
        assert (found.within[at], found.overall[at]) == (np.mean(holds[::3]), np.mean(holds))
        links = [sum(item in rule[0] and c in rule[1] for rule in listed[::3]) for c in found.items]
        assert found.links[at].tolist() == links


def test_compare_runs_the_whole_grid():
    rules = mine(as_data(shop(0, 800)), 0.02, 0.2, 3)
    comparison = compare(rules)
    assert len({(r.algorithm, r.similarity, r.k, r.labels) for r in comparison.rows}) == 200
    row = comparison.rows[137]
    labels = cluster(rules, row.similarity, row.algorithm, row.k).label(row.labels)
    assert (row.precision, row.identification) == (labels.precision, labels.identification)
    papers = [
        r.precision for r in comparison.rows if r.algorithm == "pam" and r.labels != "distinctive"
    ]
    assert comparison.means("algorithm")["pam"]["precision"] == pytest.approx(np.mean(papers))


def test_compare_on_few_rules():
    comparison = compare(random_rules(0, most=7)[1], algorithms="single")
    assert max(row.k for row in comparison.rows) <= 7
    assert "k stops at" in comparison.notices[0]


def test_results_can_be_sent_to_another_process():
    clusters = cluster(random_rules(0)[1], "items", k=3)
    assert pickle.loads(pickle.dumps(clusters)).label() == clusters.label()


def test_item_uses_count_the_rules_that_a_cluster_shows():
    clusters = cluster(mine(read(SAMPLES[0].path), 0.02), "items", k=3)
    assert clusters.unrelated.any()
    for one in range(len(clusters)):
        held = [item for rule in clusters.members(one) for item in (*rule[0], *rule[1])]
        assert clusters.item_uses(one).tolist() == list(map(held.count, clusters.rules.data.items))
