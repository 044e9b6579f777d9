import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import LimitError, mine, read, screen
from ruleatlas.core.ground.notices import NothingBeatsChance, of_type
from ruleatlas.core.summaries.profiles import summarise_profiles
from ruleatlas.core.tables.profiles import profiles
from tests.tables import answers, as_table, customers, meeting, shuffled, staff


def profiles_of(frame, **settings):
    return profiles(mine(screen(as_table(frame)), 0.1, 0.7, 2), **settings)


@pytest.mark.parametrize("seed", range(8))
def test_planted_kinds_are_found_and_true_as_read(seed):
    found = profiles_of(frame := staff(seed))
    masks = [meeting(frame, found.details(one)["conditions"]) for one in range(len(found))]
    assert found.coverage.tolist() == [mask.sum() for mask in masks]
    assert sorted(found.coverage, reverse=True) == found.coverage.tolist()
    assert found.in_any == np.any(masks, axis=0).sum() > 0.95 * len(frame)
    assert [set(frame["role"][mask]) for mask in masks] == [{"clerk"}, {"driver"}, {"manager"}]
    for profile, mask in zip(found.profiles, masks, strict=True):
        assert profile.stability > 0.9
        assert {trait.condition.column for trait in profile.traits} == {"site", "shift", "pay"}
        for trait in profile.traits:
            has = meeting(frame, [trait.condition.to_dict()])
            assert (trait.share, trait.table_share) == pytest.approx((has[mask].mean(), has.mean()))


@pytest.mark.parametrize("table", [staff, answers, lambda seed: staff(seed, 60)])
def test_shuffled_tables_have_none(table):
    results = [profiles_of(shuffled(table(seed), seed)) for seed in range(15)]
    assert [len(found) for found in results] == [0] * 15
    assert of_type(results[0].notices, NothingBeatsChance)
    assert summarise_profiles(results[0]).lead.startswith("No kinds of rows stand out")


def test_a_rule_belongs_where_most_of_its_rows_are():
    found = profiles_of(staff(0))
    rules = found.rules
    for row, group in enumerate(found.groups):
        holds = rules.data.holding(rules.itemsets[rules.itemset[row]])
        shares = [found.covered(one)[holds].mean() for one in range(len(found))]
        assert group == (np.argmax(shares) if max(shares) > 0.5 else -1)
    assert found.medoids.tolist() == [found.typical_rules(one)[0] for one in range(3)]
    assert found.own_items(2) == {"role=manager": 1}


def test_k_is_met_as_far_as_splits_beat_chance():
    assert len(profiles_of(staff(0), k=2)) == 2
    assert profiles_of(staff(0), k=6).notices == (
        "k was lowered from 6 to 3: no further split beats chance.",
    )
    with pytest.raises(LimitError, match="more than 40 profiles"):
        profiles_of(staff(0), k=41)


def test_the_outcome_has_a_rate_in_each_profile_and_describes_none():
    found = profiles_of(frame := customers(0))
    assert found.outcome.item == "churn=Yes"
    assert len(found) > 1
    for one, profile in enumerate(found.profiles):
        assert "churn" not in str((profile.conditions, profile.traits))
        met = meeting(frame, found.details(one)["conditions"])
        assert profile.rate.share == pytest.approx((frame["churn"][met] == "Yes").mean())
    assert "role" not in "".join(profiles_of(staff(0), outcome="role=clerk").own_titles)


def test_order_idle_columns_and_many_columns_do_not_matter():
    frame, rng = staff(3), np.random.default_rng(0)
    found = profiles_of(frame)
    assert profiles_of(frame.iloc[::-1, ::-1]).profiles == found.profiles
    assert (
        profiles_of(frame.assign(**{f"k{n}": "same" for n in range(70)})).own_titles
        == found.own_titles
    )
    noise = {f"n{n}": rng.choice(list("xyz"), len(frame)) for n in range(80)}
    assert profiles_of(frame.assign(**noise)).own_titles == found.own_titles


def test_profiles_apply_to_new_rows():
    new = staff(9, 50)
    expected = new["role"].map({"clerk": 0, "driver": 1, "manager": 2})
    assert profiles_of(staff(0)).profile_of(as_table(new)).tolist() == expected.tolist()


def groups(found):
    return sorted("".join(sorted(c.column for c in one.conditions)) for one in found.profiles)


@pytest.mark.parametrize("seed", range(5))
def test_a_questionnaire_gives_groups_of_questions(seed):
    found = profiles_of(answers(seed))
    assert groups(found) == ["A0A1A2A3", "B0B1B2B3", "C0C1C2C3"]
    said = {str(condition) for one in found.profiles for condition in one.conditions}
    assert {"A0 is Strongly disagree or Disagree", "A1 is Agree or Strongly agree"} <= said


def test_the_five_personality_factors(shared):
    found = profiles(mine(read(shared / "data" / "bfi.table.csv.gz"), 0.2, 0.7, 2))
    assert groups(found) == ["".join(f"{name}{n}" for n in range(1, 6)) for name in "ACENO"]


def test_a_column_on_a_shorter_scale_is_no_question():
    steps = {"Strongly disagree": 1, "Disagree": 2, "Neutral": 3, "Agree": 4, "Strongly agree": 5}
    frame = answers(0).map(steps.get)
    frame["children"] = frame["A1"].clip(upper=4)
    frame.loc[::5, "children"] = 1
    assert groups(profiles_of(frame)) == ["A0A1A2A3", "B0B1B2B3", "C0C1C2C3"]


def test_a_profile_of_most_rows_is_split_even_by_a_weak_tie():
    rng = np.random.default_rng(0)
    kind, side = rng.random(6_000) < 0.2, rng.random(6_000) < 0.5
    noisy = {"a": (kind, 0.05), "b": (kind, 0.05), "c": (side, 0), "d": (side, 0.43)}
    frame = pd.DataFrame(
        {name: np.where(of ^ (rng.random(6_000) < p), "x", "y") for name, (of, p) in noisy.items()}
    )
    assert profiles_of(frame).coverage.max() < 0.5 * len(frame)


def test_rows_are_not_lost_to_a_cut_of_a_half_empty_column():
    rng = np.random.default_rng(0)
    size = rng.normal(size=2_000)
    frame = pd.DataFrame({name: size + rng.normal(0, 1.5, 2_000) for name in "abc"}).round(2)
    frame["size"] = np.where(rng.random(2_000) < 0.25, np.nan, size.round(2))
    assert profiles_of(frame).in_any > 0.9 * len(frame)


def test_a_column_that_restates_the_outcome_describes_no_profile():
    frame = customers(0).assign(account=lambda f: f["churn"].map({"Yes": "closed", "No": "open"}))
    assert "account" not in str(profiles_of(frame, outcome="churn=Yes").profiles)


def test_a_rule_belongs_to_the_profile_that_holds_most_of_its_rows():
    rules = mine(screen(data := as_table(staff(0))), 0.05, 0.1, 2)
    found, rows = profiles(rules), [set(data.transaction(row)) for row in range(len(data))]
    for at, rule in enumerate(rules):
        holds = np.array([row >= {*rule.antecedent, *rule.consequent} for row in rows])
        shares = [found.covered(one)[holds].mean() for one in range(len(found))]
        assert found.unrelated[at] == (max(shares) <= 0.5)
        assert found.unrelated[at] or found.groups[at] == np.argmax(shares)
    assert 0 < found.unrelated.sum() < len(rules)
