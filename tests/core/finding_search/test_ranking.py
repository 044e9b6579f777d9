"""The order of findings, on lists made by hand."""

import numpy as np
import pytest

from ruleatlas.core.finding_search.finding import FindingList
from ruleatlas.core.finding_search.ranking import echoes, fresh_first, one_per_itemset, ranges_later
from tests.examples import as_data

DATA = as_data([set("abcdefgh")])


def listing(*rules, counts=None):
    """Each rule is its letters, with the right side last. Counts are n_a, n_ab and expected."""
    codes = [list(map(DATA.items.index, rule)) for rule in rules]
    left = np.array([[*row[:-1], -1][:2] for row in codes])
    right = np.array([row[-1:] for row in codes])
    n_a, n_ab, expected = np.array(counts or [(100, 50, 10)] * len(rules)).T
    return FindingList.unchecked(DATA, left, right, n_a, n_a, n_ab, expected, np.zeros(len(rules)))


def spelled(found):
    return ["".join(one.antecedent + one.consequent) for one in found]


def test_a_pair_is_said_from_its_rarer_item():
    found = listing("dc", "cd", counts=[(990, 450, 100), (900, 450, 100)])
    assert spelled(one_per_itemset(found)) == ["cd"]


def test_much_evidence_comes_before_the_ratio_of_a_few_baskets():
    found = listing("ab", "cd", counts=[(25, 24, 1), (900, 450, 200)])
    assert found.weight[1] == pytest.approx(450 * np.log(450 / 200) - 250)
    assert spelled(ranges_later(found)) == ["cd", "ab"]


def test_variants_of_a_named_product_are_repeats():
    found = listing("ab", "cb", "de")
    assert spelled(fresh_first(found, None, np.array([0, 1, 0, 3, 4]))) == ["ab", "de", "cb"]


def test_only_one_early_finding_may_name_a_known_item_again():
    found = listing("ab", "ac", "bc", "ad", "ef")
    assert spelled(fresh_first(found, None, np.arange(8))) == ["ab", "ac", "ef", "bc", "ad"]


def test_the_item_asked_about_is_no_repeat():
    found = listing("ah", "bh", "abh", "ch", "dh", "ef")
    assert spelled(fresh_first(found, 7, np.arange(8))) == ["ah", "bh", "ch", "dh", "ef", "abh"]


def test_an_echo_has_the_same_items_or_one_more():
    found = listing("ba", "acb", "ac", "acd")
    assert echoes(found, listing("ab")).tolist() == [True, True, False, False]
