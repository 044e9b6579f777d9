import json
import subprocess
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from ruleatlas.core import LimitError
from ruleatlas.core.clustering import communities as louvain
from ruleatlas.core.clustering import linkage
from ruleatlas.core.clustering.cohesion import totals
from ruleatlas.core.clustering.pam import Pam
from tests import naive

ROOT = Path(__file__).parents[3]


def weighted_points(seed, count=18):
    """Similarities without ties, weights, and the distances with every copy written out."""
    rng = np.random.default_rng(seed)
    similarity = np.exp(-4 * squareform(pdist(rng.random((count, 3))))).astype(np.float32)
    weights = rng.integers(1, 4, count)
    copies = np.repeat(np.arange(count), weights)
    return (
        similarity,
        weights.astype(float),
        copies,
        1 - similarity[np.ix_(copies, copies)].astype(float),
    )


def pam(similarity, weights, k):
    return Pam(similarity, weights, totals(similarity, weights)).split(k)


def communities(similarity, weights, resolution):
    return louvain.communities(similarity, weights, totals(similarity, weights), resolution)


def groups(assignments):
    return {frozenset(np.flatnonzero(assignments == one)) for one in set(assignments)}


@pytest.mark.parametrize("seed", range(30))
def test_pam_matches_naive(seed):
    similarity, weights, _, distances = weighted_points(seed)
    k = 1 + seed % 6
    medoids, cluster = pam(similarity, weights, k)
    cost = weights @ (1 - similarity[medoids[cluster], np.arange(len(weights))].astype(float))
    assert cost == pytest.approx(naive.pam_cost(distances, naive.pam(distances, k)))


@pytest.mark.parametrize("seed", range(5))
def test_pam_does_not_depend_on_earlier_runs(seed):
    similarity, weights, *_ = weighted_points(seed, count=60)
    similarity = (similarity * 4).round() / 4  # full of ties
    shared = Pam(similarity, weights, totals(similarity, weights))
    for k in (6, 2, 9, 9, 1, 14, 7):
        assert all(map(np.array_equal, shared.split(k), pam(similarity, weights, k)))


def test_pam_matches_scikit_learn_extra(tmp_path):
    python = ROOT / ".venv-reference/bin/python"
    if not python.exists():
        pytest.skip("scripts/test sets up scikit-learn-extra, on Python 3.11 only")
    cases = {f"seed{seed}": weighted_points(seed, count=90) for seed in range(6)}
    np.savez(tmp_path / "in.npz", ks=[2, 5, 12], **{name: case[3] for name, case in cases.items()})
    oracle = ROOT / "tests/reference/kmedoids_oracle.py"
    subprocess.run([python, oracle, tmp_path / "in.npz", tmp_path / "out.json"], check=True)
    for name, answers in json.loads((tmp_path / "out.json").read_text()).items():
        similarity, weights, copies, distances = cases[name]
        for k, answer in answers.items():
            medoids = np.searchsorted(copies, pam(similarity, weights, int(k))[0])
            assert naive.pam_cost(distances, medoids) == pytest.approx(answer["cost"])


@pytest.mark.parametrize(
    ("method", "name", "combine"),
    [
        (linkage.AVERAGE, "average", np.mean),
        (linkage.COMPLETE, "complete", np.max),
        (linkage.SINGLE, "single", np.min),
    ],
)
@pytest.mark.parametrize("seed", range(6))
def test_linkage_matches_naive_and_scipy(seed, method, name, combine):
    similarity, weights, copies, distances = weighted_points(seed, count=14)
    tree, k = linkage.link(similarity, weights, method), 1 + seed
    cluster, rest = tree.cut(k)
    assert groups(cluster[copies]) == naive.linkage(distances, k, combine)
    heights = hierarchy.linkage(squareform(distances), name)[-13:, 2]
    assert tree.distances == pytest.approx(heights, abs=1e-6)
    assert len(set(rest.cut(1)[0])) == 1
    assert len(rest.pairs) == k - 1


def test_linkage_ends_when_everything_ties():
    tree = linkage.link(np.eye(40, dtype=np.float32), np.ones(40), linkage.AVERAGE)
    assert len(set(tree.cut(7)[0])) == 7


@pytest.mark.parametrize("resolution", [1, 2])
@pytest.mark.parametrize("seed", range(10))
def test_communities_are_as_modular_as_those_of_networkx(seed, resolution):
    similarity, weights, copies, distances = weighted_points(seed, count=30)
    graph = nx.from_numpy_array(1 - distances - np.eye(len(copies)))
    ours = groups(communities(similarity, weights, resolution)[copies])
    theirs = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
    scores = [
        nx.community.modularity(graph, found, resolution=resolution) for found in (ours, theirs)
    ]
    assert scores[0] >= scores[1] - 0.005


@pytest.mark.parametrize("seed", range(10))
def test_a_table_of_pulls_gives_the_same_communities(seed, monkeypatch):
    similarity, weights, *_ = weighted_points(seed, count=200)
    similarity[similarity < 0.05] = 0
    plainly = communities(similarity, weights, 1.5)
    monkeypatch.setattr(louvain, "_FEWEST_FOR_TABLE", 0)
    assert np.array_equal(communities(similarity, weights, 1.5), plainly)


def test_too_many_communities_are_refused(monkeypatch):
    monkeypatch.setattr(louvain, "_MOST_COMMUNITIES", 3)
    with pytest.raises(LimitError, match="more than 3 small groups"):
        communities(np.eye(4, dtype=np.float32), np.ones(4), 1)


def test_points_that_share_nothing_stay_apart():
    for weights in (np.ones(4), np.array([1.0, 2, 1, 3])):
        assert len(set(communities(np.eye(4, dtype=np.float32), weights, 1))) == 4
