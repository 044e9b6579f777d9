"""Sums that are carried over from one clustering to the next equal those made afresh."""

import numpy as np
import pytest

from ruleatlas.core.clustering import cohesion


@pytest.mark.parametrize("seed", range(10))
def test_sums_do_not_depend_on_the_clusters_before(monkeypatch, seed):
    monkeypatch.setattr(cohesion, "_LEAST_KEPT", 0)
    rng = np.random.default_rng(seed)
    near = rng.random((60, 60), np.float32) * (rng.random((60, 60)) < 0.5)
    near, weights = np.maximum(near, near.T), rng.integers(1, 9, 60).astype(float)
    sums, cluster = cohesion.ClusterSums(near, weights), rng.integers(3, size=60)
    for share_moved, k in [(0, 3), (0.1, 4), (0, 4), (0.3, 7), (1, 2), (0.05, 3)]:
        moved = np.where(rng.random(60) < share_moved, rng.integers(k, size=60), cluster)
        cluster = np.unique(rng.permutation(9)[moved], return_inverse=True)[1]
        members = (cluster == np.arange(cluster.max() + 1)[:, None]) * weights
        to_clusters, found = members @ near.astype(float), sums.cohesion(cluster)
        np.testing.assert_allclose(found.own, to_clusters[cluster, np.arange(60)], atol=1e-9)
        np.testing.assert_allclose(found.between, to_clusters @ members.T, atol=1e-9)
