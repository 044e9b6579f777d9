import numpy as np
import pytest
from scipy.stats import false_discovery_control, poisson

from ruleatlas.core import SettingError, mine, select, themes
from ruleatlas.core.data.redundancy import best_shorter_confidence
from ruleatlas.core.selection import variety
from ruleatlas.core.selection.filters import Filter
from ruleatlas.core.selection.ordering import ordered
from ruleatlas.core.statistics import soundness, strata
from tests import naive
from tests.examples import BUNDLES, as_data, plain, random_baskets, random_rules, shop, shuffled


def naive_test(baskets, observed, *sides):
    moments = np.array(naive.moments(naive.chance_distribution(baskets, *sides))).round(12)
    return moments[0], float(soundness.upper_tail(observed, *moments))


@pytest.mark.parametrize("seed", range(8))
def test_evidence_matches_naive(seed, monkeypatch):
    monkeypatch.setattr(strata, "_RULES_PER_TASK", 17)
    monkeypatch.setattr(soundness, "FALSE_DISCOVERY_RATE", 1.0)  # so that every item is tested
    baskets = random_baskets(seed)
    rules = mine(as_data(baskets), 0.02, 0, 4, max_consequent=2)
    rules = rules.take(np.random.default_rng(seed).permutation(len(rules))[:50])
    found = soundness.evidence(rules)
    for (left, right, _, _, n_ab), expected, p_value in zip(plain(rules), *found[1:], strict=True):
        mean, whole = naive_test(baskets, n_ab, left, right)
        parts = [naive_test(baskets, n_ab, [item], right, set(left) - {item})[1] for item in left]
        assert (expected, p_value) == pytest.approx((mean, max(whole, *parts)), rel=1e-6)


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.5, 0.9])
def test_the_tail_is_never_far_below_the_exact_one(rate):
    rng = np.random.default_rng(0)
    baskets = [
        {*[name for name in "ab" if rng.random() < rate], *range(rng.integers(3))}
        for _ in range(900)
    ]
    chances = naive.chance_distribution(baskets, "a", "b")
    exact = chances[::-1].cumsum()[::-1]
    counts = np.flatnonzero((exact < 0.05) & (exact > 1e-6))
    ratio = soundness.upper_tail(counts, *naive.moments(chances)) / exact[counts]
    assert ratio.min() > 0.5
    assert ratio[0] < 10


def test_false_discovery_control_matches_scipy():
    rules = mine(as_data(shop(0)))
    adjusted = false_discovery_control(soundness.evidence(rules).p_value)
    assert np.array_equal(soundness.is_sound(rules), adjusted <= 0.05)


def test_ratio_floor_is_the_poisson_bound():
    observed = np.array([5, 20, 400])
    floor = soundness.Evidence(observed, np.full(3, 2.0), np.zeros(3)).ratio_floor
    assert poisson.sf(observed - 1, 2 * floor) == pytest.approx(0.025, abs=0.001)


def test_themes_are_the_planted_bundles():
    clusters, labels = themes(as_data(shop(0)), algorithm="communities")
    assert sorted(label.items for label in labels) == sorted(tuple(sorted(b)) for b in BUNDLES)
    assert [stage.name for stage in clusters.rules.funnel] == [
        "candidates",
        "sound",
        "distinct",
        "varied",
    ]
    assert clusters.rules.beat_chance


@pytest.mark.parametrize("seed", range(3))
def test_big_baskets_alone_make_nothing_sound(seed):
    rules = mine(as_data(shuffled(shop(seed), seed)))
    assert np.median(rules.measure("lift")) > 1.3
    assert len(select(rules, sound=True)) == 0
    shown = themes(rules.data, algorithm="communities").clusters.rules
    assert len(shown) > 0
    assert shown.beat_chance is False
    assert "no better than chance" in shown.notices[-1]


@pytest.mark.parametrize("seed", range(20))
def test_redundancy_matches_naive(seed):
    rules = mine(as_data(random_baskets(seed)), 0.08, 0.45, 5, max_consequent=1 + seed % 2)
    everyone = plain(rules)
    kept = [rule for rule in everyone if not naive.is_redundant(rule, everyone)]
    assert plain(select(rules, hide_redundant=True)) == kept


@pytest.mark.parametrize("seed", range(3))
def test_redundancy_by_bisection_matches_naive(seed):
    rng = np.random.default_rng(seed)
    baskets = [{"a", "b", *map(str, rng.choice(60, 2))} for _ in range(200)]
    baskets += [{rng.choice(["a", "b"]), str(rng.integers(60))} for _ in range(300)]
    rules = mine(as_data(baskets), 0, 0.005, 3)
    everyone = plain(rules)
    some = range(seed, len(rules), 10)
    improves = rules.measure("confidence") > rules.shorter_confidence
    assert [not improves[at] for at in some] == [
        naive.is_redundant(everyone[at], everyone) for at in some
    ]


def test_redundancy_of_very_long_rules():
    sides = [range(1, 70), range(1, 71), [*range(2, 70), 71], [5], [0]]
    itemsets = np.array([[*side, *[-1] * (71 - len(side))] for side in sides], np.int32)
    left, right = np.arange(4, dtype=np.int32), np.full(4, 4, np.int32)
    best = best_shorter_confidence(itemsets, left, right, np.array([0.6, 0.7, 0.8, 0.2]))
    assert best.tolist() == [0.2, 0.6, 0.2, 0]


@pytest.mark.parametrize("key", ["antecedent", "consequent", "lift", "confidence", "improvement"])
def test_rules_are_ordered_either_way_with_frequent_ones_first_on_a_tie(key):
    rules = mine(as_data([basket | {"x"} for basket in random_baskets(5)]), 0, 0, 3)
    texts = [" & ".join(getattr(rule, key, "")) for rule in rules]
    values, rows = texts, range(len(rules))
    if not any(texts):
        values, rows = rules.measure(key), sorted(rows, key=lambda row: -rules.n_ab[row])
    assert ordered(rules, key).tolist() == sorted(rows, key=values.__getitem__)
    assert ordered(rules, f"-{key}").tolist() == sorted(rows, key=values.__getitem__, reverse=True)


def test_a_filtered_rule_is_still_compared_with_all_mined_ones():
    rules = mine(as_data(random_baskets(1)), 0.05, 0.2, 4)
    rows = np.arange(0, len(rules), 3)
    twice = rules.take(rows).take(np.arange(0, len(rows), 2))
    assert np.array_equal(twice.shorter_confidence, rules.shorter_confidence[::6])


@pytest.mark.parametrize("seed", range(10))
def test_mirrors_merge_into_the_most_confident(seed):
    _, rules = random_rules(seed, most=200)
    best = {}
    for rule in sorted(plain(rules), key=lambda rule: -rule[4] / rule[2]):
        best.setdefault(frozenset(naive.items_of(rule)), rule)
    assert set(plain(select(rules, merge_mirrors=True))) == set(best.values())


@pytest.mark.parametrize("seed", range(10))
def test_variety_matches_naive(seed, monkeypatch):
    monkeypatch.setattr(variety, "MOST_SHOWN", 9)
    _, rules = random_rules(seed)
    strength, listed = soundness.evidence(rules).ratio_floor, plain(rules)
    ranked = sorted(range(len(rules)), key=lambda row: -strength[row])
    best = {
        row
        for item in rules.data.items
        for row in [row for row in ranked if item in naive.items_of(listed[row])][:3]
    }
    kept = sorted(sorted(best, key=lambda row: (-listed[row][4], row))[:9])
    assert plain(select(rules, variety=True)) == [listed[row] for row in kept]


def test_search_and_conditions():
    rules = mine(as_data(shop(0)))
    found = select(rules, search="TEA, a b", where=["lift >= 2", "Count<60"])
    assert len(found) > 0
    assert list(found) == [
        rule
        for rule in rules
        if all(term in "|".join(rule.antecedent + rule.consequent) for term in ("tea", "a b"))
        and rule.n * rule.n_ab >= 2 * rule.n_a * rule.n_b
        and rule.n_ab < 60
    ]
    assert "No rule passes" in select(rules, search="caviar").notices[-1]


@pytest.mark.parametrize("condition", ["lift", "lfit>2", "lift>=two", "lift=2"])
def test_a_bad_condition_shows_a_good_one(condition):
    with pytest.raises(SettingError, match=r"lift>=2|Did you mean lift"):
        select(random_rules(0)[1], where=condition)


def test_themes_refuses_unknown_settings():
    with pytest.raises(SettingError, match="no setting suport"):
        themes(as_data(shop(0, 50)), suport=0.1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("confidence>=60%", ("confidence", ">=", 0.6)),
        ("Support ≥ 7 %", ("support", ">=", 0.07)),
        ("lift>=2,5", ("lift", ">=", 2.5)),
        ("lift<0,125", ("lift", "<", 0.125)),
        ("count>1,000", ("count", ">", 1000)),
        ("chi_squared>1,234.5", ("chi_squared", ">", 1234.5)),
        ("Entropic implication intensity (α=1)>=.5", ("eii_1", ">=", 0.5)),
        ("fisher_p<1E-3", ("fisher_p", "<", 0.001)),
    ],
)
def test_a_filter_takes_the_names_and_units_that_tables_show(text, expected):
    assert Filter.parse(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"), [("lift>=1,500", "1500 or 1.500"), ("lift>=1,2,3", "as in lift>=2")]
)
def test_a_filter_with_an_unclear_number_is_refused(text, cause):
    with pytest.raises(SettingError, match=cause):
        Filter.parse(text)
