"""The order of findings, on lists made by hand."""

import numpy as np

from ruleatlas.core.finding_search.finding import FindingList
from ruleatlas.core.finding_search.ranking import echoes, fresh_first, strongest_per_itemset
from tests.examples import as_data

DATA = as_data([set("abcdefgh")])


def listing(*rules, counts=None):
    """Each rule is its letters, with the right side last. Counts are n_a, n_ab and expected."""
    codes = [list(map(DATA.items.index, rule)) for rule in rules]
    left = np.array([[*row[:-1], -1][:2] for row in codes])
    right = np.array([row[-1:] for row in codes])
    columns = np.array(counts or [(100, 50, 10)] * len(rules)).T
    return FindingList(DATA, left, right, *columns, np.zeros(len(rules)))


def spelled(found):
    return ["".join(one.antecedent + one.consequent) for one in found]


def test_a_sure_ratio_beats_a_higher_one_from_few_baskets():
    found = listing("ab", "cd", "dc", counts=[(200, 20, 4), (900, 450, 100), (990, 450, 110)])
    assert spelled(strongest_per_itemset(found, prefer_common=False)) == ["cd", "ab"]


def test_a_table_puts_common_rules_before_the_ratios_of_a_few_rows():
    found = listing("ab", "cd", counts=[(25, 24, 1), (900, 450, 200)])
    assert spelled(strongest_per_itemset(found, prefer_common=True)) == ["cd", "ab"]


def test_only_one_early_finding_may_name_a_known_item_again():
    found = listing("ab", "ac", "bc", "ad", "ef")
    assert spelled(fresh_first(found, None)) == ["ab", "ac", "ef", "bc", "ad"]


def test_the_item_asked_about_is_no_repeat():
    found = listing("ah", "bh", "abh", "ch", "dh", "ef")
    assert spelled(fresh_first(found, 7)) == ["ah", "bh", "ch", "dh", "ef", "abh"]


def test_an_echo_has_the_same_items_or_one_more():
    found = listing("ba", "acb", "ac", "acd")
    assert echoes(found, listing("ab")).tolist() == [True, True, False, False]
