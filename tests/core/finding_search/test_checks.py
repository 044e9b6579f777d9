"""Findings against a season, a place and a few customers."""

import json
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from scipy.special import kl_div

from ruleatlas.cli import main
from ruleatlas.core import findings, read
from ruleatlas.core.statistics import checks, customers
from ruleatlas.core.statistics.strata import Strata
from ruleatlas.core.summaries.findings import finding_sections
from tests.core.finding_search import naive
from tests.core.finding_search.making import baskets_of, itemsets, long_data, rule_finding
from tests.core.finding_search.orders import DECOYS, TRUE, orders, pair, read_orders
from tests.examples import as_data, random_baskets


@pytest.fixture(scope="module")
def data():
    return read_orders(orders(0))


@pytest.fixture(scope="module")
def found(data):
    return findings(data)


def summary_of(found, kind, items):
    entries = finding_sections(found, 100)[kind].entries
    return entries[itemsets(one.finding for one in entries).index(items)]


def test_true_pairs_are_found_and_decoys_are_explained():
    fooled, seasonal, reasons = 0, 0, []
    for seed in range(20):
        found = findings(read_orders(orders(seed)))
        held = itemsets(found.together)
        assert all(true in held[:10] for true in TRUE)
        fooled += any(pair(name) <= items for name in DECOYS for items in held)
        assert itemsets(found.substitutes)[0] == {"butter", "margarine"}
        seasonal += {"lemonade", "cocoa"} in itemsets(found.substitutes)
        given = {frozenset(x.antecedent + x.consequent): x.reason for x in found.explained}
        reasons += [given.get(frozenset(pair(name))) == reason for name, reason in DECOYS.items()]
    assert fooled <= 2
    assert seasonal == 0
    assert np.mean(reasons) > 0.9


def test_without_the_columns_the_decoys_pass():
    off = dict.fromkeys(("customer_column", "place_column", "time_column"), "none")
    found = findings(read_orders(orders(0), **off))
    assert found.checked_against == ("basket size",)
    assert all(pair(name) in itemsets(found.together) for name in DECOYS)
    assert {"lemonade", "cocoa"} in itemsets(found.substitutes)


def test_each_verdict_is_said_in_words(data, found):
    both = data.holding(np.array([data.items.index(item) for item in TRUE[0]]))
    assert summary_of(found, "findings", TRUE[0]).verdict == (
        "Holds after allowing for basket size, week and store, across "
        f"{len(set(data.customers.codes[both]))} customers."
    )
    winter, north, regular = (
        summary_of(found, DECOYS[x], pair(x)) for x in ("winter", "north", "regular")
    )
    assert winter.verdict.startswith("Both sell best from November to December 2023, with 100% ")
    assert winter.breakdown.marked == (False,) * 10 + (True, True)
    assert north.verdict.startswith("Both sell best in Cork, with 100% of these baskets and 17%")
    assert [heights[1:] for _, heights in north.breakdown.series] == [(0,) * 5] * 2
    assert regular.verdict == f"One customer has 50 of these {regular.finding.n_ab} baskets."


def test_many_small_stores_do_not_explain_a_true_pair_away():
    lines = orders(0)
    rare = lines.drop_duplicates("order")
    rare = rare[rare.order.isin(lines.order.value_counts().index[:200:8])]  # in the largest orders
    lines = pd.concat([lines, rare.assign(product="cigars"), rare.assign(product="brandy")])
    found = findings(read_orders(lines.assign(store=lines.order % 70)))
    assert rule_finding(found, ["cigars"], ["brandy"]).reason in ("", "too few baskets")


def test_a_pair_of_a_few_loyal_customers_is_in_doubt_and_not_explained():
    lines = orders(0)
    loyal = lines[lines.customer.between(10, 16)].drop_duplicates("order")
    lines = pd.concat([lines, loyal.assign(product="cigars"), loyal.assign(product="brandy")])
    one = summary_of(findings(read_orders(lines)), "doubtful", {"cigars", "brandy"})
    assert one.finding.reason == "too few customers"
    assert one.verdict.startswith("Too few customers to tell: 7 have both")


def test_any_rule_gets_the_verdict_of_its_finding_either_way_round(found):
    for finding in (*found.together[:12], *found.explained, *found.substitutes):
        assert rule_finding(found, *finding[:2]) == finding
        if len(finding.antecedent) == 1:
            assert rule_finding(found, *finding[1::-1]).verdict == finding.verdict
    assert rule_finding(found, ["item 1"], ["item 2"]).reason == "chance"
    assert rule_finding(found, ["lemonade"], ["cocoa"]).reason == "no substitute"


def test_the_weight_is_what_is_left_after_the_strictest_check(found):
    for one in found.together:
        largest = max(one.expected, one.by_period, one.by_place)
        if len(one.antecedent) == 1:
            assert one.weight == pytest.approx(kl_div(one.n_ab, largest))


def test_a_pair_is_tested_by_customers_from_its_rarer_item(data, monkeypatch):
    asked, excess = [], checks.customer_excess

    def noting(data, items, left, *rest):
        asked.append(data.names(left[0]))
        return excess(data, items, left, *rest)

    found = findings(data)
    monkeypatch.setattr(checks, "customer_excess", noting)
    rule_finding(found, ["flour"], ["butter"])
    assert asked == [("butter",)]


@pytest.mark.parametrize("seed", range(6))
def test_the_ratio_of_shares_matches_naive(seed):
    baskets = random_baskets(seed)
    data, (a, b) = as_data(baskets), sorted(set().union(*baskets))[:2]
    above = below = 0.5
    for size in set(map(len, baskets)):
        own = [basket for basket in baskets if len(basket) == size]
        n_a, n_b, n_ab = (len(naive.holders(own, side)) for side in ([a], [b], [a, b]))
        above, below = above + n_ab * (1 - n_a / len(own)), below + (n_b - n_ab) * n_a / len(own)
    one, other = np.array([[0]]), np.array([[1]])
    ratios = Strata(data, np.arange(2), data.sizes).share_ratios(one[:, :0], one, other)
    assert ratios == pytest.approx([above / below], rel=1e-5)


def test_a_third_item_that_only_shares_a_season_does_not_hold(found):
    held = itemsets(found.together)
    assert not any({"summer1", "lemonade"} <= items for items in held)
    assert rule_finding(found, ["cups", "summer1"], ["lemonade"]).reason == "season"


def test_what_is_at_stake_is_the_missing_items_value(data):
    lines, found = orders(0), findings(data, order_by="stake")
    first = found.together[0]
    value = lines.amount[lines["product"] == first.consequent[0]].mean()
    assert first.at_stake == pytest.approx((first.n_a - first.n_ab) * value / 100)
    assert first.at_stake == max(one.at_stake for one in found.together)
    assert (
        f"the other {first.n_a - first.n_ab} baskets"
        in finding_sections(found, 1)["findings"].entries[0].stake
    )
    unpriced = findings(as_data(baskets_of(data)), order_by="stake")
    assert (unpriced.order_by, unpriced.together[0].at_stake) == ("evidence", None)
    assert "no price" in unpriced.notices[0]


def test_the_command_lists_what_fails_under_its_reason(tmp_path, capsys):
    orders(0).to_csv(file := tmp_path / "orders.csv", index=False)
    main(["findings", str(file), "--json", "--top", "100"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["checked_against"] == ["basket size", "week", "store", "customer"]
    assert {one["reason"] for one in answer["findings"]} == {""}
    assert {one["reason"] for one in answer["explained"]} >= {"season", "place", "customers"}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("bits", [40, 1 << 30])
def test_the_excess_by_customer_matches_naive(seed, bits, monkeypatch):
    monkeypatch.setattr(customers, "_BITS_AT_ONCE", bits)
    rng, baskets = np.random.default_rng(seed), random_baskets(seed)
    buyers = rng.choice([None, *"pqrstuvw"], len(baskets))
    data = long_data(baskets, {"customer_column": "buyer"}, buyer=buyers)
    band, shares = rng.integers(3, size=len(data)), rng.random((1, 3))
    sides = np.array([[0]]), np.array([[1]])
    excess = customers.customer_excess(data, np.arange(2), *sides, shares, band)

    own, with_both = defaultdict(float), set()
    for number in naive.holders(baskets, data.items[:1]):
        buyer, has_other = buyers[number] or number, data.items[1] in baskets[number]
        own[buyer] += has_other - shares[0, band[number]]
        with_both |= {buyer} if has_other else set()
    values = np.array(list(own.values()))
    largest = np.sort(values.clip(0))[-3:].sum()
    assert np.ravel(excess) == pytest.approx(
        [values.sum(), values @ values, largest, len(with_both)]
    )


def cafe(seed, pairs=0):
    """Orders of one item, orders of tea with cake, and orders of any two items."""
    rng, menu = np.random.default_rng(seed), ["tea", "cake", "soup", "juice", "pie", "roll"]
    others = [list(rng.choice(menu, 2, replace=False)) for _ in range(pairs)]
    return [[item] for item in rng.choice(menu, 1500)] + [["tea", "cake"]] * 300 + others


@pytest.mark.parametrize("pairs", [0, 10, 600])
def test_a_cafes_pair_is_found_and_the_panel_agrees(pairs):
    baskets = cafe(0, pairs)
    found = findings(read(baskets, layout="basket"))
    (finding,) = found.together
    assert itemsets([finding]) == [{"tea", "cake"}]
    sets = list(map(set, baskets))
    ways = [
        naive.expected(sets, [a], [b], lambda x, a=a: len(x - {a}))
        for a, b in (("tea", "cake"), ("cake", "tea"))
    ]
    assert finding.expected == pytest.approx(max(ways))
    assert rule_finding(found, *finding[:2]).sentence == finding.sentence


def test_a_cafe_may_have_a_pair_and_a_triple():
    rng, extras = np.random.default_rng(0), ["ham", "egg", "bun", "fig", "jam", "nut"]
    triples = [list(rng.choice(extras, 3, replace=False)) for _ in range(600)]
    baskets = cafe(0) + triples + [["ham", "egg", "bun"]] * 200
    found = itemsets(findings(read(baskets, layout="basket")).together)
    assert {"tea", "cake"} in found
    assert {"ham", "egg", "bun"} in found


def test_a_cafe_in_which_drinks_come_alone_or_with_any_food_has_no_finding():
    wrong = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        drinks = rng.choice(["tea", "coffee", "juice"], 2000, p=[0.3, 0.6, 0.1])
        foods = [
            rng.choice(["cake", "pie", "roll", "soup"], n, replace=False)
            for n in rng.integers(3, size=2000)
        ]
        baskets = [[drink, *food] for drink, food in zip(drinks, foods, strict=True)]
        wrong += bool(len(findings(read(baskets, layout="basket")).together))
    assert wrong <= 2


def test_foods_that_never_come_alone_do_not_go_together_for_that():
    rng, foods = np.random.default_rng(0), ["cake", "pie", "roll", "soup", "salad"]
    pairs = [list(rng.choice(foods, 2, replace=False)) for _ in range(800)]
    drinks = [[drink] for drink in rng.choice(["tea", "coffee", "juice"], 1500)]
    assert len(findings(read(pairs + drinks, layout="basket")).together) == 0
