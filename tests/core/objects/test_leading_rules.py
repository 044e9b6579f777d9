import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import mine, mine_objects, read
from ruleatlas.core.objects.leading_rules import leading_rules, selection_effects
from ruleatlas.core.objects.rule_counts import holds_beyond_chance
from ruleatlas.core.summaries.objects import rule_rows, selection_verdict
from tests.core.objects.making import random_records


def two_views(seed, planted, count=3000):
    """a and b go together, and so do c and d. Only `planted` ties one view to the other."""
    rng = np.random.default_rng(seed)

    def like(codes):
        return np.where(rng.random(count) < 0.6, codes, rng.integers(3, size=count))

    a, c = rng.integers(3, size=(2, count))
    b, d = like(a), like(c)
    d[(a == 0) & (rng.random(count) < planted)] = 0
    rows = np.column_stack([a, b, c, d]).tolist()
    return [{name: f"v{code}" for name, code in zip("abcd", row, strict=True)} for row in rows]


def pair_of(records):
    options = {"layout": "table", "view": ["a, b", "c, d"], "cluster_support": 0.02}
    found = mine_objects(records, population="table", **options).found
    pair = tuple(one.number for one in found.clusters if one.star.values == ("v0", "v0"))
    name = "+".join(map(str, pair))
    return mine_objects(records, population=name, **options)[name], found, pair


@pytest.mark.parametrize("seed", range(10))
def test_no_rule_leads_in_a_pair_of_independent_views(seed):
    rules, found, pair = pair_of(two_views(seed, planted=0))
    seemingly_sure = rules.take(rules.measure("fisher_p") < 1e-6)
    assert len(seemingly_sure) > 20
    assert selection_effects(seemingly_sure, found, pair).all()
    assert "true by itself" in selection_verdict(seemingly_sure[:1], found, pair)
    assert len(leading_rules(rules, found, pair)) == 0


@pytest.mark.parametrize("seed", range(5))
def test_only_a_planted_tie_survives_in_a_pair(seed):
    rules, found, pair = pair_of(two_views(seed, planted=0.6))
    rows = rule_rows(rules, np.arange(len(rules))[::-1], found, pair)
    real = {str(row.rule) for row in rows if not row.is_selection_effect}
    assert "a=v0 ⇒ d=v0" in real
    assert all("d=" in text for text in real)
    assert {str(rules[row]) for row in leading_rules(rules, found, pair)} <= real


def test_the_whole_table_is_counted_under_a_tolerance():
    """Without one of its two items, such a left side covers every object."""
    found = mine_objects(
        random_records(0, 150), layout="table", view="kept", tolerance=1, all_features=True
    )
    assert len(found[1]) > 5
    assert not holds_beyond_chance(found[1], found.found.described).any()


def flags(seed):
    present = np.random.default_rng(seed).random((4000, 40)) < 0.06
    present[:, 1] |= present[:, 0] & (np.arange(4000) % 5 < 3)
    return pd.DataFrame(present.astype(int), columns=[f"p{at}" for at in range(40)])


@pytest.mark.parametrize("seed", range(5))
def test_an_item_that_adds_nothing_to_an_unlisted_rule_does_not_lead(seed):
    """p1 ⇒ p0 is below the confidence, and with some third item it is above it by luck."""
    found = mine_objects(flags(seed))
    rules = found["table"]
    assert sum(rule.consequent == ("p0=yes",) for rule in rules) > 3
    leading = leading_rules(rules, found.found, ())
    assert [str(rules[row]) for row in leading] == ["p0=yes ⇒ p1=yes"]


def test_flags_count_only_where_present():
    frame, limits = flags(0), {"min_support": 0.004, "min_confidence": 0.1, "max_length": 3}
    ours, plain = mine_objects(frame, **limits)["table"], mine(read(frame), **limits)
    assert {str(rule).replace("=yes", ""): rule[2:] for rule in ours} == {
        str(rule): rule[2:] for rule in plain
    }
    both = mine_objects(frame.iloc[:, :3], layout="table")
    assert both.features["p2"].keys() == {"0", "1"}


def test_one_fact_under_several_names_leads_once():
    records = two_views(0, planted=0, count=1000)
    for at, record in enumerate(records):
        for place, extra in enumerate(("backup", "films", "support")):
            record[extra] = "offline" if at % 5 == 0 else f"plan {at // 5 % (place + 3) % 2}"
    found = mine_objects(records, population="table", max_length=2)
    leading = [str(found["table"][row]) for row in leading_rules(found["table"], found.found, ())]
    assert ["offline" in text for text in leading[:4]] == [True, False, False, False]


@pytest.mark.parametrize(("agreeing", "count"), [(54, 0), (56, 2)])
def test_a_sure_but_faint_tie_does_not_lead(agreeing, count):
    a = np.arange(20_000) % 2
    b = np.where(np.arange(20_000) // 2 % 100 < agreeing, a, 1 - a)
    found = mine_objects(pd.DataFrame({"a": a, "b": b}), layout="table", population="table")
    assert holds_beyond_chance(found["table"]).tolist() == [True] * 4
    assert len(leading_rules(found["table"], found.found, ())) == count
