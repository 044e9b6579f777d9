import numpy as np
import pytest

from ruleatlas.core import cluster, compare, mine, read, select
from ruleatlas.core.clustering.comparison import Comparison, Trial
from ruleatlas.service.storage.datasets import SAMPLES


@pytest.fixture(scope="module")
def rules():
    return select(mine(read(SAMPLES[0].path)), sound=True, merge_mirrors=True, variety=True)


@pytest.fixture(scope="module")
def comparison(rules):
    return compare(rules)


def test_no_best_row_is_one_cluster_with_nearly_all_rules(comparison):
    assert max(trial.largest_share for trial in comparison.rows) > 0.9
    assert max(trial.largest_share for trial in comparison.best_by_k) < 0.5


def test_more_clusters_are_chosen_only_for_a_point_each():
    def trial(k, score):
        return Trial("pam", "items", k, "medoid", 1, 1, 1, 0.1, score)

    rows = (trial(5, 0.5), trial(10, 0.6), trial(10, 0.7), trial(20, 0.79))
    assert Comparison(rows).choice == trial(10, 0.7)
    assert Comparison(()).choice is None


def test_the_largest_share_is_that_of_the_clusters_shown(rules, comparison):
    for trial in comparison.best_by_k[:3]:
        groups = cluster(rules, trial.similarity, trial.algorithm, trial.k).groups
        assert trial.largest_share == np.bincount(groups[groups >= 0]).max() / len(rules)
