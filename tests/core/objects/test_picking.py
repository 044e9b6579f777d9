"""Picking members makes independent columns dependent. No test against chance may fall for it."""

from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.core import findings, mine_objects, select
from ruleatlas.core.evidence.item_findings import item_findings
from ruleatlas.core.objects.leading_rules import leading_rules
from ruleatlas.core.statistics.soundness import evidence_below
from tests.core.objects.making import random_records
from tests.core.objects.test_leading_rules import pair_of, two_views


def features_in(rules):
    return {
        "".join(sorted(item[0] for item in (*rule.antecedent, *rule.consequent))) for rule in rules
    }


def test_nothing_ties_the_independent_views_of_a_pair():
    for seed in range(20):
        rules, *_ = pair_of(two_views(seed, planted=0, count=1500))
        assert (rules.measure("fisher_p") < 1e-6).sum() > 20
        assert len(select(rules, sound=True)) == 0
        found = findings(rules)
        assert features_in([*found.together, *found.dependencies]) == {"ab", "cd"}
        assert features_in(item_findings(rules, given_items="a=v1").every) <= {"ab"}


def test_a_planted_tie_between_views_is_sound():
    for seed in range(5):
        records = two_views(seed, planted=0)
        for record in records[::3]:
            record["d"] = "v1" if record["a"] == "v0" else record["d"]
        rules, *_ = pair_of(records)
        sound = features_in(select(rules, sound=True))
        assert "ad" in sound
        assert all("d" in features for features in sound)
        found = findings(rules)
        assert "ad" in features_in([*found.together, *found.dependencies])


def loose_cluster(seed, count=4000):
    """Members have two of the independent a, b and c. x nearly restates a, and y does b.

    Among the members p leads to q, and among the others away from it, so not in the whole table.
    """
    rng = np.random.default_rng(seed)
    a, b, c, p = rng.random((4, count)) < 0.5
    is_member = a.astype(int) + b + c >= 2
    x, y, q = np.array([a, b, p == is_member]) ^ (rng.random((3, count)) < 0.1)
    a[:200] = b[:200] = c[:200] = x[:200] = y[:200] = True  # which makes these the star
    rows = np.where(np.column_stack([a, b, c, x, y, p, q]), "on", "off").tolist()
    records = [dict(zip("abcxypq", row, strict=True)) for row in rows]
    options = {"view": "a, b, c", "typical_stars": True, "all_features": True, "max_length": 2}
    return mine_objects(records, layout="table", population="1", **options)


@pytest.mark.parametrize("seed", range(10))
def test_only_real_ties_hold_in_a_cluster_though_other_features_go_with_its_view(seed):
    result = loose_cluster(seed)
    rules, real = result[1], {"ax", "by", "pq"}
    assert {"ab", "ay", "xy"} <= features_in(rules[rules.measure("fisher_p") < 1e-6])
    found = findings(rules)
    assert features_in([*found.together, *found.dependencies, *found.substitutes]) == real
    assert features_in(rules[leading_rules(rules, result.found, (1,))]) == real
    sound = select(rules, sound=True)
    assert real <= features_in(sound)
    assert features_in(sound).isdisjoint({"ab", "ac", "bc", "ay", "bx", "cx", "cy", "xy"})


def test_members_that_are_all_alike_are_tested_as_any_rows():
    records = random_records(0, 300)
    rules = mine_objects(records, layout="table", view="kept", all_features=True)[1]
    unpicked = replace(rules, data=replace(rules.data, picking=None))
    assert len(rules) > 10
    assert np.array_equal(evidence_below(rules, 1).p_value, evidence_below(unpicked, 1).p_value)
