import json

import numpy as np
import pytest

from ruleatlas.cli import main
from ruleatlas.core import InputError, SettingError, findings, mine, suggest
from ruleatlas.core.data.formulas.catalogue import MEASURES
from ruleatlas.core.evidence.item_findings import item_findings
from ruleatlas.core.evidence.named import longer_relatives, named_rule, shorter_relatives
from ruleatlas.core.evidence.ranks import ranks
from ruleatlas.core.evidence.suggestions import leading_to
from ruleatlas.core.evidence.witnesses import Witnesses, described
from ruleatlas.core.statistics.chance import share_interval
from ruleatlas.core.statistics.periods import periods
from tests.core.finding_search import naive
from tests.core.finding_search.making import long_data, planted, rule_finding
from tests.examples import as_data, random_baskets, random_rules, shop


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("is_mined", [True, False])
def test_drill_down_counts_equal_the_rules_counts(seed, is_mined):
    baskets, rules = random_rules(seed, 12, max_consequent=2)
    for rule in rules:
        opened = named_rule(
            rules if is_mined else rules[:0], rule.antecedent[::-1], rule.consequent
        )
        assert list(opened) == [rule]
        witnesses = Witnesses(opened)
        supporting, contradicting = witnesses.supporting, witnesses.contradicting
        assert (len(supporting), len(contradicting)) == (rule.n_ab, rule.n_a - rule.n_ab)
        assert supporting.tolist() == naive.holders(baskets, rule.antecedent + rule.consequent)
        assert sorted([*supporting, *contradicting]) == naive.holders(baskets, rule.antecedent)
        shown = described(rules.data, contradicting)
        assert [set(one.items) for one in shown] == [baskets[at] for at in contradicting]


def test_an_item_is_asked_of_the_data_however_rare_it_is():
    baskets = planted(shop(0), [{"egg cup", "spoon"}], 22)
    data = as_data(baskets)
    found = item_findings(data, given_items="egg cup")
    assert [one[:2] for one in found.following] == [(("egg cup",), ("spoon",))]
    assert [one[:2] for one in found.leading] == [(("spoon",), ("egg cup",))]
    assert found.following[0] == rule_finding(findings(data), ["egg cup"], ["spoon"])


def test_a_basket_suggests_each_item_once_by_its_most_reliable_rule():
    baskets = shop(0)
    found = item_findings(as_data(baskets), given_items=["tea a", "tea b", "camp a"])
    assert sorted(one.consequent[0] for one in found.following) == ["camp b", "camp c", "tea c"]
    for one in found.following:
        assert one.n_ab == len(naive.holders(baskets, one.antecedent + one.consequent))
    assert len(found.leading) == 0


def test_a_rule_that_cannot_be_counted_says_why():
    rules = mine(as_data([{"a", "b"}, {"c"}, {"c", "d"}]), 0, 0)
    assert named_rule(rules, ["a"], ["c"])[0].n_ab == 0
    for left, right, words in [
        ("ac", "b", "No basket holds"),
        ("a", "a", "no item on both"),
        ("", "a", "an item on each side"),
        ("z", "a", "no item “z”"),
    ]:
        with pytest.raises(SettingError, match=words):
            named_rule(rules, list(left), list(right))


@pytest.mark.parametrize("seed", range(4))
def test_relatives_differ_by_one_item_on_the_left(seed):
    rules = mine(as_data(random_baskets(seed)), 0, 0, 4)
    every = list(rules)
    for rule in every[:: len(every) // 8]:
        left = set(rule.antecedent)
        kin = [x for x in every if x.consequent == rule.consequent]
        kin = [x for x in kin if len(left ^ set(x.antecedent)) == 1]
        found = [*shorter_relatives(rules, rule), *rules[longer_relatives(rules, rule)]]
        assert sorted(found) == sorted(kin)
        shares = [rules.n_ab[row] / rules.n_a[row] for row in longer_relatives(rules, rule)]
        assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize("seed", range(3))
def test_a_rank_counts_the_rules_that_score_better(seed):
    rules = mine(as_data(random_baskets(seed)), 0, 0, 3)
    table, row = rules.measures(), len(rules) // 2
    standing = ranks(rules, *rules[row][:2])
    for key, measure in MEASURES.items():
        scores = table[key].to_numpy() * (-1 if measure.lower_is_better else 1)
        better = (scores > scores[row]) & ~np.isclose(scores, scores[row], 1e-11, 0)
        assert standing.values[key] == pytest.approx(table[key][row], nan_ok=True)
        assert standing.ranks[key] == (None if np.isnan(scores[row]) else better.sum() + 1)


def test_a_rule_that_was_not_mined_has_the_measures_that_it_would_have():
    data = as_data(shop(0, 600))
    rules, sides = mine(data, 0, 0, 3), (["item 1", "tea a"], ["item 2"])
    few = mine(data, 0, 0, 2)
    assert ranks(few, *sides).values == pytest.approx(ranks(rules, *sides).values, nan_ok=True)


def test_transactions_are_known_by_their_invoice_or_else_by_number():
    baskets = shop(0, 50)
    (shown,) = described(long_data(baskets, store=["North", "South"] * 25), np.array([3]))
    assert shown.facts == {"invoice": "I00003", "store": "South"}
    assert next(described(as_data(baskets), np.array([3]))).facts == {"No.": "4"}


@pytest.mark.parametrize(
    ("step", "count", "unit", "first"),
    [
        ("1 m", 600, "hour", "2024-01-03T00"),
        ("1 D", 20, "day", "2024-01-03"),
        ("1 D", 100, "week", "2024-01-01"),  # a Monday
        ("1 D", 400, "month", "2024-01"),
        ("30 D", 600, "year", "2024"),
    ],
)
def test_time_is_cut_into_few_periods(step, count, unit, first):
    size, code = step.split()
    times = np.datetime64("2024-01-03T00:00:00") + np.arange(count) * np.timedelta64(
        int(size), code
    )
    cut = periods(np.append(times, np.datetime64("NaT")))
    assert (cut.unit, str(cut.starts[0]), cut.tally().sum()) == (unit, first, count)
    assert (cut.of_transaction[:-1] == np.searchsorted(cut.starts, times, "right") - 1).all()


@pytest.mark.parametrize("seed", range(8))
def test_suggestions_match_naive(seed):
    baskets, rules = random_rules(seed, 200, max_consequent=2)
    basket = set(sorted(max(baskets, key=len))[:3])
    reasons, found = naive.suggestions(rules, basket), suggest(rules, basket, top=99)
    assert {one.item: one.agreeing for one in found} == {k: len(x) for k, x in reasons.items()}

    def floor(rule):
        return share_interval(rule.n_ab, rule.n_a)[0]

    assert all(one.rule == max(reasons[one.item], key=floor) for one in found)
    assert found == sorted(found, key=lambda one: -floor(one.rule))
    item = min(basket)
    leading = [x for x in rules if item in x.consequent and x.n_ab * x.n > x.n_a * x.n_b]
    assert list(rules[leading_to(rules, item)]) == leading


def test_suggest_takes_rules():
    with pytest.raises(InputError, match="Start with mine"):
        suggest(as_data(shop(0, 50)), ["tea a"])


def test_the_command_completes_a_bundle(shop_file, capsys):
    main(["suggest", str(shop_file), "--basket", "TEA A", "--basket", "tea b", "--json"])
    (found,) = json.loads(capsys.readouterr().out)["suggestions"]
    assert found["item"] == "tea c"
    main(["suggest", str(shop_file), "--basket", "item 1"])
    assert "None of them leads on" in capsys.readouterr().out
