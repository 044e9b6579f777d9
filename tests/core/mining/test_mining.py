import inspect
import random
import re
from dataclasses import replace
from fractions import Fraction

import numba
import numpy as np
import pytest

from ruleatlas.core import InputError, LimitError, SettingError, mine, select
from ruleatlas.core.compiled import kernels
from ruleatlas.core.mining import eclat, generation, search, tails, thresholds
from tests import naive
from tests.examples import as_data, plain, random_baskets, shop


@pytest.mark.parametrize("seed", range(60))
def test_rules_match_naive(seed):
    rng, baskets = random.Random(seed), random_baskets(seed)
    settings = (
        rng.choice([0, 0.05, 0.2]),
        rng.choice([0, 0.5, 0.8]),
        rng.randint(2, 7),
        rng.randint(1, 3),
    )
    assert plain(mine(as_data(baskets), *settings)) == naive.rules(baskets, *settings)


@pytest.mark.parametrize("seed", range(40))
def test_required_and_barred_items_match_naive(seed):
    rng, baskets = random.Random(seed), random_baskets(seed)
    data = as_data(baskets)
    names = ("require_left", "require_right", "bar_left", "bar_right")
    limits = {name: rng.sample(data.items, rng.randint(0, 2)) for name in names}
    settings = (0.02, 0.3, 4, rng.randint(1, 2))
    assert plain(mine(data, *settings, **limits)) == naive.rules(baskets, *settings, **limits)


@pytest.mark.parametrize("seed", range(40))
def test_conflicting_items_never_meet(seed):
    rng, baskets = np.random.default_rng(seed), random_baskets(seed)
    data = as_data(baskets)
    pairs = [rng.choice(len(data.items), 2, replace=False) for _ in range(1 + seed % 12)]
    apart = [set(data.names(pair)) for pair in pairs]
    settings = (0.02 * (seed % 8), 0.2, 5, 2)
    assert plain(mine(replace(data, conflicts=np.array(pairs, np.int32)), *settings)) == [
        rule
        for rule in naive.rules(baskets, *settings)
        if not any(pair <= naive.items_of(rule) for pair in apart)
    ]


def test_conflicts_shorten_the_search():
    data = as_data([{f"part {number}" for number in range(60)}] * 3)
    pairs = np.argwhere(np.triu(np.arange(60) % 2 == np.arange(60)[:, None] % 2, 1))
    rules = mine(replace(data, conflicts=pairs.astype(np.int32)), 0.5, 0.5, max_length=1000)
    assert (len(rules), rules.notices) == (2 * 30 * 30, ())


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_many_tasks_on_any_number_of_threads_match_naive(threads, monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr(generation, "_NODES_PER_TASK", 50)
    monkeypatch.setattr(tails, "_CELLS_PER_BLOCK", 100)
    monkeypatch.setattr(eclat, "_CELLS_PER_TASK", 100)
    monkeypatch.setattr(kernels, "_LEAST_SHARE", 10)
    baskets = shop(1, count=600)
    assert plain(mine(as_data(baskets), 0.01, 0.4, 3)) == naive.rules(baskets, 0.01, 0.4, 3)


@pytest.mark.parametrize("seed", range(4))
def test_sparse_baskets_of_many_items_match_naive(seed):
    rng, shelf = random.Random(seed), [f"item {number}" for number in range(900)]
    weights = [1 / (5 + place) for place in range(900)]
    sizes = [rng.randint(1, 8) for _ in range(1500)] + [40, 60]
    baskets = [set(rng.choices(shelf, weights, k=size)) for size in sizes]
    baskets += [{"item 899", *rng.sample(shelf, 1)} for _ in range(100 * seed)]
    data, settings = as_data(baskets), (0.001, 0.1, 2 + seed % 2)
    assert np.count_nonzero(data.item_counts >= 2) > 2 * eclat._FEW_ITEMS
    assert plain(mine(data, *settings)) == naive.rules(baskets, *settings)


@pytest.mark.parametrize("seed", range(4))
def test_counting_in_place_of_bitsets_matches_naive(seed):
    """Among 150 equally common items, a pair has few transactions and many siblings."""
    rng, shelf = random.Random(seed), [f"item {number}" for number in range(150)]
    baskets = [{"rare", *rng.sample(shelf, 3)} for _ in range(400)]
    baskets += [{"rare", *rng.sample(shelf[:7], 4)} for _ in range(10)]
    baskets += [{item} for item in shelf] * 420
    settings = (0.00003, 0.01, 2 + seed % 4)
    assert plain(mine(as_data(baskets), *settings)) == naive.rules(baskets, *settings)


def test_every_split_of_long_itemsets_is_a_rule(monkeypatch):
    monkeypatch.setattr(generation, "_NODES_PER_TASK", 20)
    baskets = [set("abcdefgh"), set("abcdefg"), set("cdefgh"), set("ah")]
    for confidence in (0, 0.6):
        settings = (0, confidence, 8, 7)
        assert plain(mine(as_data(baskets), *settings)) == naive.rules(baskets, *settings)


def test_default_thresholds_take_one_search(monkeypatch):
    searches = []

    def recorded(*arguments):
        searches.append(arguments)
        return eclat.frequent_itemsets(*arguments)

    data = as_data(shop(0))
    expected = plain(mine(data, 20 / len(data), 0.1, 3))
    monkeypatch.setattr(search, "frequent_itemsets", recorded)
    assert (plain(mine(data)), len(searches)) == (expected, 1)


@pytest.mark.parametrize("seed", range(30))
def test_a_run_says_exactly_when_longer_rules_were_cut_off(seed):
    baskets, length = random_baskets(seed), 2 + seed % 4
    longer = len(naive.rules(baskets, 0.1, 0, length + 1)) > len(
        naive.rules(baskets, 0.1, 0, length)
    )
    assert any("cut" in text for text in mine(as_data(baskets), 0.1, 0, length).notices) == longer


def test_thresholds_are_inclusive_and_exact():
    for n in (3, 6, 7, 100, 9835):
        for count in range(1, min(n, 300) + 1):
            assert thresholds.count_for(count / n, n) == count
            assert thresholds.count_for(thresholds.support_for(count, n), n) == count
    assert thresholds.count_for(0.07, 100) == 7
    assert thresholds.count_for(0, 100) == 1
    assert thresholds.support_for(20, 9835) == 0.002


def test_defaults_for_baskets_and_tables():
    rules = mine(as_data(shop(0)))
    assert (rules.thresholds.min_count, rules.thresholds.min_confidence) == (20, 0.1)
    assert rules.thresholds.max_length == 3
    assert "seen at least 20 times" in rules.notices[0]
    rng = random.Random(0)
    table = [{f"{column}={rng.randint(0, 1)}" for column in range(14)} for _ in range(2000)]
    assert str(mine(as_data(table)).thresholds).startswith(
        "support 2% (seen at least 40 times), confidence 50%"
    )
    assert mine(as_data(table), min_support=0.2).thresholds.max_length == 5


@pytest.mark.parametrize("most", [40, 700, 1500])
def test_default_support_is_the_lowest_within_the_candidate_limit(most, monkeypatch):
    monkeypatch.setattr(thresholds, "MAX_CANDIDATES", most)
    data = as_data(shop(0))
    count = mine(data).thresholds.min_count
    assert (
        len(mine(data, count / len(data), 0, 3))
        <= most
        < len(mine(data, (count - 1) / len(data), 0, 3))
    )


def test_default_support_goes_down_on_sparse_data():
    baskets = [{f"x{pair}", f"y{pair}"} for pair in range(300)] * 6 + [{"z"}] * 3000
    rules = mine(as_data(baskets))
    assert (rules.thresholds.min_count, len(rules)) == (5, 600)


def test_a_refusal_names_a_support_that_fits():
    data = as_data(shop(0))
    with pytest.raises(LimitError, match="max_rules=500") as refusal:
        mine(data, 0, 0, 5, max_rules=500)
    support = float(re.search(r"min_support=([\d.]+) fits", str(refusal.value))[1])
    assert 50 <= len(mine(data, support, 0, 5, max_rules=500)) <= 500


def test_the_limit_itself_is_allowed():
    data = as_data(random_baskets(3))
    count = len(mine(data, 0.1, 0))
    assert len(mine(data, 0.1, 0, max_rules=count)) == count
    with pytest.raises(LimitError):
        mine(data, 0.1, 0, max_rules=count - 1)


def test_an_endless_search_is_refused():
    data = as_data([{f"part {number}" for number in range(60)}] * 3)
    with pytest.raises(LimitError, match="No support is high enough"):
        mine(data, 0.5, 0.5, max_length=1000)


@pytest.mark.parametrize(
    ("support", "confidence", "cause"), [(0.9, 0.1, "no pair"), (0.02, 1, "none is right")]
)
def test_no_rules_comes_with_thresholds_that_give_some(support, confidence, cause):
    data = as_data(shop(0))
    rules = mine(data, support, confidence)
    assert len(rules) == len(rules.to_frame()) == 0
    assert cause in rules.notices[-1]
    better = re.search(r"min_support=(\S+) with min_confidence=(\S+) gives", rules.notices[-1])
    assert len(mine(data, *better.groups())) > 0


def test_single_items_give_no_rules():
    assert "no basket holds two items" in mine(as_data([{"a"}, {"b"}])).notices[-1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_support": 20}, "min_support must be a share"),
        ({"min_confidence": float("nan")}, "min_confidence must be a share"),
        ({"max_length": 2.5}, "max_length must be a whole number"),
        ({"require_right": "tea z"}, "no item “tea z”. Did you mean “tea"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(SettingError, match=message):
        mine(as_data(shop(0, 100)), **settings)


def test_frame():
    rules = mine(as_data([{"a", "b"}, {"a", "b"}, {"a"}, {"c"}]), 0.5, 0.9)
    assert rules.to_frame().to_dict("records") == [
        {"antecedent": ("b",), "consequent": ("a",), "n": 4, "n_a": 2, "n_b": 3, "n_ab": 2}
        | {"support": 0.5, "confidence": 1.0, "lift": 4 / 3}
    ]


def test_help_shows_the_settings():
    assert list(inspect.signature(mine).parameters)[:3] == ["data", "min_support", "min_confidence"]


@pytest.mark.parametrize("support", [np.float32(0.07), Fraction(7, 100), "0.07"])
def test_a_threshold_is_exact_in_any_number_type(support):
    assert len(mine(as_data([{"a", "b"}] * 7 + [{"c"}] * 93), support, 0.5)) == 2


def test_rules_are_a_sequence():
    rules = mine(as_data(random_baskets(0)), 0, 0, 2)
    assert list(rules[:3]) == [rules[0], rules[1], rules[2]]
    assert len(rules[rules.n_ab > 5]) == (rules.n_ab > 5).sum()
    assert list(rules.measures("lift")) == ["lift"]


def test_a_skipped_step_is_named():
    with pytest.raises(InputError, match="select takes Rules"):
        select([["a", "b"]])
