import numpy as np
import pytest
from scipy import stats

from ruleatlas.core import mine, read
from ruleatlas.core.finding_search import substitutes, testing
from ruleatlas.core.statistics.likelihood import group_ratio, ratio_p_value
from ruleatlas.core.statistics.soundness import evidence_below


def test_substitutes_allow_for_every_pair_that_was_looked_at(monkeypatch):
    data = read([["a", "x"], ["b", "x"], ["x", "y"], ["a", "y"], ["b", "y"]] * 40)
    pair = np.array([[0, 1]], np.int32)
    (p_value,) = substitutes.avoiding(data, pair[:, :1], pair[:, 1:]).p_value
    for examined, count in (0.04 / p_value, 1), (0.06 / p_value, 0):
        monkeypatch.setattr(substitutes, "_candidates", lambda *_, n=examined: (pair, n))
        assert len(substitutes.substitutes(data, None)) == count


def test_a_pair_of_small_baskets_pays_for_its_two_tests(monkeypatch):
    rules = mine([["a", "b"], ["c", "d"], ["a", "c"], ["a", "b"], ["e"]] * 10, 0.3, 0.1)
    useless = np.ones(len(rules)), np.ones(len(rules))
    monkeypatch.setattr(testing, "_in_small_baskets", lambda *_: useless)
    first = evidence_below(rules, 0.5).p_value
    assert testing.beating_chance(rules, 0.5).p_value == pytest.approx(2 * first)
    assert len(first) == 2


@pytest.mark.parametrize("seed", range(3))
def test_the_ratio_of_groups_is_the_g_test(seed):
    hits, misses = np.random.default_rng(seed).integers(5, 40, (2, 4))
    expected = stats.chi2_contingency([hits, misses], lambda_="log-likelihood")
    assert ratio_p_value(group_ratio(hits, hits + misses), 3) == pytest.approx(expected.pvalue)
