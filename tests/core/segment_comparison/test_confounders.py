"""Segments on generated stores, in which basket size or a few customers could mislead."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from ruleatlas.core import segments, themes
from ruleatlas.core.segment_comparison.design_effects import design_effects
from ruleatlas.core.summaries.segments import segment_sections
from tests.core.segment_comparison.making import (
    ITEMS,
    as_transactions,
    name,
    orders,
    stores,
    with_item,
    with_pair,
)

EXTRA = name(ITEMS)


def compared(*parts):
    return segments(stores(*parts), by="store", segment="North")


def named(found):
    return {frozenset(one.antecedent + one.consequent) for one in found.items + found.rules}


def alike(rng):
    return orders(rng), orders(rng)


def with_bags(rng, north, south, shares=(0, 0.5)):
    pairs = zip((north, south), shares, strict=True)
    return [with_item(held, rng.random(len(held)) < share) for held, share in pairs]


def larger_in_north(rng):
    """One stock of orders, of which the larger are more often North's."""
    held = orders(rng, 8000)
    is_north = rng.random(len(held)) < 0.2 + held.sum(axis=1) / 20
    return held[is_north], held[~is_north]


def regulars(rng):
    """Every customer has tastes of their own and one store, and some come very often."""
    customers = np.sort(rng.choice(300, 6000, p=rng.dirichlet(np.full(300, 0.7))))
    held = orders(rng, 6000, tastes=rng.lognormal(0, 1, (300, ITEMS))[customers])
    return held[customers < 100], held[customers >= 100], customers


STORES = {
    "alike": alike,
    "a bag in one": lambda rng: with_bags(rng, *alike(rng)),
    "a bag in both, unequally": lambda rng: with_bags(rng, *alike(rng), (0.2, 0.9)),
    "larger baskets, and a bag in the other": lambda rng: with_bags(rng, *larger_in_north(rng)),
    "regular customers": regulars,
}


@pytest.mark.parametrize("kind", STORES)
def test_a_false_difference_is_rare(kind):
    runs = [named(compared(*STORES[kind](np.random.default_rng(seed)))) for seed in range(20)]
    true = {frozenset([EXTRA])} if "bag" in kind else set()
    assert all(found >= true for found in runs)
    assert sum(found != true for found in runs) <= 2


def test_the_same_baskets_with_a_bag_differ_in_the_bag_alone():
    rng = np.random.default_rng(0)
    held = orders(rng, 10_000)
    found = compared(*with_bags(rng, held, held))
    assert [one.consequent for one in found.items] == [(EXTRA,)]
    assert found.verdict(found.items[0]) == "seen only in South"


def test_a_theme_does_not_differ_by_one_item():
    rng = np.random.default_rng(0)
    north, south = (with_pair(rng, orders(rng), [10, 11, 12], 0.1) for _ in range(2))
    goes_along = rng.random(len(south)) < np.where(south[:, 10], 0.9, 0.2)
    data = stores(with_item(north, np.zeros(len(north), bool)), with_item(south, goes_along))
    clusters = themes(data).clusters
    assert clusters.item_themes[ITEMS] == clusters.item_themes[10] >= 0
    found = segments(clusters, by="store")
    assert (found.items[0].consequent, found.clusters) == ((EXTRA,), ())


def test_an_item_with_one_plain_share_in_both_does_not_differ():
    """At equal size it would, since it takes a place in smaller baskets in the South."""
    rng = np.random.default_rng(0)
    north, south = (orders(rng, sizes=1 + rng.poisson(mean, 5000)) for mean in (4, 2))
    assert frozenset([EXTRA]) not in named(compared(*with_bags(rng, north, south, (0.4, 0.4))))


def test_a_smaller_difference_shows_beside_a_bag():
    rng = np.random.default_rng(0)
    south = orders(rng, tastes=np.where(np.arange(ITEMS) == 5, 1.6, 1))
    found = compared(*with_bags(rng, orders(rng), south))
    assert named(found) == {frozenset([EXTRA]), frozenset([name(5)])}


def test_without_their_column_regular_customers_would_mislead():
    north, south, _ = regulars(np.random.default_rng(0))
    assert len(compared(north, south).items) > 5


def test_what_many_customers_do_still_differs():
    rng = np.random.default_rng(0)
    north, south, customers = regulars(rng)
    north, south = with_bags(rng, with_pair(rng, north, [30, 31], 0.15), south, (0.1, 0.3))
    found = compared(north, south, customers)
    assert named(found) >= {frozenset([EXTRA]), frozenset([name(30), name(31)])}
    assert "regular customers" in found.summary


def test_one_customer_with_a_standing_order_makes_no_difference():
    rng = np.random.default_rng(0)
    north, south = alike(rng)
    north[:200, [20, 21]] = True
    assert frozenset([name(20), name(21)]) in named(compared(north, south))
    assert named(compared(north, south, np.maximum(np.arange(6000), 199))) == set()


def test_where_sizes_do_not_overlap_only_what_size_cannot_explain_differs():
    rng = np.random.default_rng(0)
    kiosk, hypermarket = (
        orders(rng, sizes=rng.integers(*ends, 2000)) for ends in [(1, 4), (6, 12)]
    )
    kiosk, hypermarket = with_bags(rng, kiosk, hypermarket, (0.5, 0))  # newspapers
    found = compared(*with_bags(rng, kiosk, hypermarket, (0, 0.4)))  # and firewood
    assert named(found) == {frozenset([EXTRA]), frozenset([name(ITEMS + 1)])}
    assert {found.verdict(one) for one in found.items} == {
        "seen only in North",
        "seen only in South",
    }
    assert "overlap little or not at all" in found.summary
    assert "chance" not in found.summary
    assert (found.tested["rules"], len(found.plain)) == (0, ITEMS)
    first = found.plain[0]
    assert first.ratio == pytest.approx(first.shares[0] / first.shares[1])


def test_a_bare_number_is_named_by_its_column():
    data = as_transactions(orders(np.random.default_rng(0), 100), store=[367] * 60 + [406] * 40)
    assert segments(data, by="store", segment="406").names == ("store 406", "store 367")


@pytest.mark.parametrize("seed", range(5))
def test_design_effects_match_their_definition(seed):
    rng = np.random.default_rng(seed)
    units, bands, trials = rng.integers(0, 9, 200), rng.integers(0, 3, 200), rng.integers(1, 4, 200)
    is_second = rng.random(200) < np.where(units < 4, 0.9, 0.1)
    hits = rng.binomial(trials, rng.random(9)[units])
    scores, squares = np.zeros(9), 0
    for row, band in enumerate(bands):
        peers = bands == band
        weight = is_second[row] - trials[peers & is_second].sum() / trials[peers].sum()
        rate = hits[peers].sum() / trials[peers].sum()
        for trial in range(trials[row]):
            scores[units[row]] += (score := weight * ((trial < hits[row]) - rate))
            squares += score**2
    matrix, rows = csr_array(np.column_stack([trials, hits])), np.argsort(units)
    by_row = (values[rows] for values in (units, bands, is_second, trials))
    found = design_effects(matrix, np.array([1]), rows, *by_row)
    assert found == pytest.approx([(scores**2).sum() / squares])


def with_a_web_shop(rng, stocks):
    """A few huge orders hold each item by chance, and the extra item only if it is in stock."""
    tastes = np.where(np.arange(ITEMS) < 20, 1, 0.01)
    small = orders(rng, sizes=rng.integers(1, 6, 3000), tastes=tastes)
    held = np.vstack([small, rng.random((200, ITEMS)) < 0.6])
    shares = np.repeat([0.2, 0.8 if stocks else 0.1], [3000, 200])
    return with_item(held, rng.random(len(held)) < shares)


def test_an_item_that_joins_the_huge_orders_makes_no_rule_stronger():
    """The rare items are mostly in the huge orders, where they meet it without being tied to it."""
    runs = []
    for rng in map(np.random.default_rng, range(20)):
        north = with_pair(rng, with_a_web_shop(rng, stocks=True), [10, 11], 0.1)
        runs.append(compared(north, with_a_web_shop(rng, stocks=False)).rules)
    pairs = [{frozenset(one.antecedent + one.consequent) for one in rules} for rules in runs]
    true = {frozenset([name(10), name(11)])}
    assert all(found >= true for found in pairs)
    assert sum(found != true for found in pairs) <= 2


def test_a_gap_that_rests_on_a_few_customers_is_shown_apart():
    north, south = alike(np.random.default_rng(0))
    north[:200, 20] = True
    found = compared(north, south, np.maximum(np.arange(6000), 199))
    assert (found.items, [one.consequent for one in found.regulars]) == ((), [(name(20),)])
    assert "differ in 1 item, but with only 2,801 and 3,000 customers" in found.summary
    sections = {part.key: part.total for part in segment_sections(found, 5, [])}
    assert (sections["regulars"], sections["items"]) == (1, 0)


def test_a_pair_that_only_huge_orders_tie_is_no_stronger_rule():
    rng = np.random.default_rng(0)
    north, south = (np.pad(orders(rng, 9000), ((0, 0), (0, 60))) for _ in range(2))
    huge = rng.random((2, 500, ITEMS + 60)) < 0.6
    huge[0, :400, -1] = huge[0, :400, -2]
    assert compared(np.vstack([north, huge[0]]), np.vstack([south, huge[1]])).rules == ()


@pytest.mark.parametrize(("code", "differs"), [(0, True), (1, False)])
def test_scattered_orders_are_one_witness_only_if_their_customer_is_known(code, differs):
    north, south = alike(np.random.default_rng(0))
    north[::10, 20] = True
    data = stores(north, south, np.arange(6000))
    codes = data.customers.codes + 1
    codes[:3000:10] = code
    found = segments(replace(data, customers=replace(data.customers, codes=codes)), by="store")
    assert (frozenset([name(20)]) in named(found)) is differs
