from collections import Counter
from math import inf, isfinite, isinf, isnan, nan

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ruleatlas.core import SettingError
from ruleatlas.core.data.formulas.catalogue import MEASURES, PAPER
from ruleatlas.core.ground.progress import listening
from ruleatlas.core.measures.best import top_rules
from ruleatlas.core.measures.best_by_cluster import best_by_cluster
from ruleatlas.core.measures.correlation import correlate
from ruleatlas.core.measures.scores import rounded
from ruleatlas.core.measures.study import SAMPLE_SIZE, study
from ruleatlas.service.storage import records
from tests.core.measures import making, naive
from tests.examples import random_rules

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module", params=[(0, 0), (1, 1), (2, 2), (3, 20), (4, None), (5, None)])
def rules(request):
    seed, size = request.param
    mined = making.random_rules(seed, items=6)
    return mined.take(np.arange(len(mined))[:size])


@pytest.fixture(scope="module")
def values(rules):
    return {key: rounded(rules.measure(key)).tolist() for key in MEASURES}


def test_rounding_keeps_12_digits_and_joins_true_ties():
    rng = np.random.default_rng(0)
    values = rng.normal(size=2000) * 10.0 ** rng.integers(-280, 280, 2000)
    assert_allclose(rounded(values), naive.rounded(values), 1e-15)
    odd = np.array([0.1 + 0.2, 1 - 1e-16, 0, inf, -inf, nan])
    assert_array_equal(rounded(odd), [0.3, 1, 0, inf, -inf, nan])


@pytest.mark.parametrize("top", [1, 10, 100])
def test_top_rules_match_naive(rules, values, top):
    listed, studied = list(rules), study(rules, top=top)
    for key, measure in MEASURES.items():
        merit = [-value if measure.lower_is_better else value for value in values[key]]
        rows = naive.best_rows(listed, merit, top)
        cut = merit[rows[-1]] if rows else None
        expected = (rows, merit.count(cut), [merit[row] for row in rows].count(cut))
        for found in filter(None, [top_rules(rules, key, top), studied.tops.get(key)]):
            assert (found.rows.tolist(), found.tied, found.tied_kept) == expected, key


def test_ranks_match_naive(rules, values):
    found = study(rules, top=3)
    rows, keys = found.top_rows[::-1], PAPER[::-1]
    expected = [[naive.rank(values[key], row) for key in keys] for row in rows]
    assert_array_equal(found.ranks(rows, keys), np.reshape(expected, (len(rows), 34)))
    assert found.ranks(rows, []).shape == (len(rows), 0)
    with pytest.raises(KeyError):
        found.ranks(np.array([len(rules)]), keys)


@pytest.mark.parametrize(
    "keys", [PAPER, ("lift",), ("confidence", "laplace", "conviction"), ("phi", "phi"), ()]
)
def test_best_rules_of_several_measures(rules, keys):
    found = study(rules)
    best = found.best(keys)
    votes = Counter(row for key in set(keys) for row in found.tops[key].rows.tolist())
    assert list(zip(best.union, best.votes, strict=True)) == [(r, votes[r]) for r in best.union]
    assert sorted(best.union) == sorted(votes)
    assert best.votes.tolist() == sorted(votes.values(), reverse=True)
    assert set(best.intersection) == {row for row in votes if votes[row] == len(set(keys))}
    for key, chosen in zip(best.measures, best.chosen.T, strict=True):
        assert set(best.union[chosen]) == set(found.tops[key].rows)


def test_the_union_of_one_measure_is_in_its_order(rules):
    found = study(rules)
    ranks = found.ranks(found.best(["laplace"]).union, ["laplace"]).ravel().tolist()
    assert ranks == sorted(ranks)


def test_distributions_match_naive(rules, values):
    for key, found in study(rules).distributions.items():
        finite = list(filter(isfinite, values[key]))
        others = (sum(map(isinf, values[key])), sum(map(isnan, values[key])))
        assert (found.finite, found.infinite, found.undefined) == (len(finite), *others)
        statistics = (found.minimum, found.maximum, found.mean, found.skewness, found.kurtosis)
        if not finite:
            assert np.isnan(statistics).all() and not len(found.edges)
            continue
        assert_allclose(statistics, (min(finite), max(finite), *naive.shape(finite)), 1e-9, 1e-9)
        assert_array_equal(found.counts, np.histogram(finite, found.edges)[0])
        assert found.counts.sum() == len(finite)
        defined = [x for x in values[key] if not isnan(x)]
        at_least = [sum(x >= edge for x in defined) for edge in found.edges]
        assert found.at_least.tolist() == at_least
        assert_allclose(found.share_at_least, np.divide(at_least, len(defined)))


def test_few_rules_are_all_in_the_sample(rules, values):
    sample = study(rules).sample
    assert sample.rows.tolist() == list(range(len(rules)))
    assert_array_equal(sample.values["conviction"], values["conviction"])


def test_the_sample_of_many_rules_is_small_repeatable_and_keeps_the_extremes():
    rules = making.random_rules(0, items=18, baskets=200, min_support=0.01)
    found = study(rules)
    rows = found.sample.rows
    assert 0.95 * SAMPLE_SIZE < len(set(rows)) == len(rows) <= SAMPLE_SIZE < len(rules) / 4
    assert_array_equal(rows, study(rules).sample.rows)
    for key, values in found.sample.values.items():
        assert_allclose(values, rules.measure(key, rows), 1e-11)
        finite, whole = values[np.isfinite(values)], found.distributions[key]
        assert (finite.min(), finite.max()) == (whole.minimum, whole.maximum)


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_a_study_survives_the_store(rules, method, tmp_path):
    found = study(rules, method)
    records.save(found, tmp_path, [rules])
    loaded = records.load(tmp_path, [rules])
    assert_array_equal(loaded.correlation.r, correlate(rules, method).r)
    assert loaded.correlation.at(0.9).clusters == found.correlation.at(0.9).clusters
    assert_array_equal(loaded.best(PAPER).union, found.best(PAPER).union)
    assert_array_equal(loaded.distributions["lift"].mean, found.distributions["lift"].mean)
    assert loaded.notices == found.notices


def test_a_study_reports_its_progress():
    rules, stages = making.random_rules(0), []
    with listening(lambda stage, share: stages.append(stage)):
        study(rules)
    assert {"Computing measures", "Correlating measures", "Finding the best rules"} <= set(stages)


@pytest.mark.parametrize(("key", "top", "words"), [("lyft", 10, "lift"), ("lift", 0, "at least")])
def test_a_bad_request_for_top_rules_is_explained(key, top, words):
    with pytest.raises(SettingError, match=words):
        top_rules(making.random_rules(0), key, top)


@pytest.mark.parametrize("seed", range(5))
def test_holders_match_naive(seed):
    _, rules = random_rules(seed)
    cluster = (np.arange(len(rules)) % 9).tolist()
    best = {row for key in ("lift", "fisher_p") for row in top_rules(rules, key, 2).rows}
    held = [cluster[row] for row in best]
    found = best_by_cluster(rules, np.array(cluster), ["lift", "fisher_p"], 2)
    assert found.best.tolist() == [held.count(one) for one in range(9)]
    assert found.saved == np.mean([one not in held for one in cluster]) > 0
