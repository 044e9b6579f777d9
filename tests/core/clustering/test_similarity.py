import numpy as np
import pytest

from ruleatlas.core import mine
from ruleatlas.core.clustering.similarity import space
from ruleatlas.core.data.sets import bitsets, covers
from tests import naive
from tests.examples import as_data, plain, random_baskets, random_rules


@pytest.mark.parametrize("by", ["items", "transactions"])
@pytest.mark.parametrize("seed", range(15))
def test_similarities_match_naive(seed, by, monkeypatch):
    monkeypatch.setattr(bitsets, "_TILE", 7)
    monkeypatch.setattr(covers, "_WORDS_PER_TASK", 40)
    baskets, rules = random_rules(seed)
    points = space(rules, by)
    of_rule = points.of_rule
    expected = naive.similarities(baskets, plain(rules), by)
    assert points.matrix[np.ix_(of_rule, of_rule)] == pytest.approx(expected, abs=1e-7)
    assert np.array_equal(points.between(of_rule[:5], of_rule), expected[:5])
    assert np.array_equal(of_rule[:, None] == of_rule, expected == 1)
    assert np.array_equal(points.weights, np.bincount(of_rule))


@pytest.mark.parametrize("seed", range(10))
def test_covers_count_repeated_transactions(seed):
    baskets = random_baskets(seed, most=3000)
    rules = mine(as_data(baskets), 0, 0, 3)
    assert np.array_equal(rules.covers.of(rules.itemsets[rules.itemset]).sizes, rules.n_ab)
    some = [naive.cover(baskets, naive.items_of(rule)) for rule in plain(rules)[::9]]
    itemsets, holders = rules.itemsets[rules.itemset[::9]], set().union(*some)
    assert rules.covers.count_any(itemsets) == len(holders)
    assert set(np.flatnonzero(rules.covers.holding_any(itemsets))) == holders


def test_item_sets_span_several_words():
    sets = bitsets.Bitsets.of_itemsets(np.array([[0, 63, 64], [64, 199, -1]]), 200)
    assert sets.shared(sets).tolist() == [[3, 1], [1, 2]]
