import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import InputError, SettingError, findings, read
from ruleatlas.core.ground.notices import NothingBeatsChance, of_type
from ruleatlas.core.summaries.drivers import summarise_drivers
from ruleatlas.core.tables.drivers import drivers
from ruleatlas.core.tables.outcome import likely_outcome
from tests.tables import as_table, customers, meeting


def rows_of(frame, found):
    """Each driver's rows, by plain counting."""
    left = np.ones(len(frame), bool)
    for driver in found:
        yield (met := left & meeting(frame, driver.to_dict()["conditions"]))
        left &= ~met


@pytest.fixture(scope="module")
def runs():
    return [(frame, drivers(as_table(frame), "churn=Yes")) for frame in map(customers, range(20))]


def test_the_planted_drivers_lead_and_decoys_stay_out(runs):
    planted = [{"calls 4 or more", "plan is no"}, {"age under 30", "tier is basic"}]
    texts = [[set(map(str, one.conditions)) for one in found] for _, found in runs]
    assert all(text[0] == planted[0] and "tier is basic" in text[1] for text in texts)
    assert sum(text[1] == planted[1] for text in texts) >= 15  # or else a year off
    assert sum(len(text) > 2 for text in texts) <= 3
    assert sum("decoy" in str(text) for text in texts) <= 2
    assert sum(len(summarise_drivers(found).holding) == 2 for _, found in runs) >= 18


def test_counts_are_those_of_the_conditions(runs):
    for frame, found in runs:
        left = frame["churn"] == "Yes"
        counts = [(met.sum(), (met & left).sum()) for met in rows_of(frame, found)]
        assert [(one.counted.rows, one.counted.hits) for one in found] == counts
        assert found.rest.rows == len(frame) - sum(rows for rows, _ in counts)
        first = found[0]
        without = meeting(frame, first.to_dict()["conditions"][1:])
        assert first.without_each[0].hits == (without & left).sum()


def test_held_out_rates_are_free_of_the_search_s_optimism():
    """The risk rises smoothly in many columns, so that the search has much to choose from."""
    counted, held_out, covered = [], [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(20_600, 8)).round(2), columns=list("abcdefgh"))
        risk = 1 / (1 + np.exp(1.5 - 0.6 * frame.sum(axis=1).to_numpy()))
        frame["y"] = np.where(rng.random(len(frame)) < risk, "yes", "no")
        found = drivers(as_table(frame[:600]), "y")
        for one, met in zip(found, rows_of(frame, found), strict=True):
            if one.held_out.rows:
                counted.append(one.counted.share - (truth := risk[met].mean()))
                held_out.append(one.held_out.share - truth)
                covered.append(one.held_out.interval[0] <= truth <= one.held_out.interval[1])
    assert np.mean(counted) > 0.04
    assert -0.04 < np.mean(held_out) < 0.01
    assert np.mean(covered) >= 0.85


def test_a_shuffled_outcome_has_no_drivers():
    results = []
    for seed in range(20):
        frame = customers(seed, 1_000)
        frame["churn"] = np.random.default_rng(seed).permutation(frame["churn"])
        results.append(drivers(as_table(frame), "churn"))
    empty = [found for found in results if not len(found)]
    assert len(empty) >= 19
    assert all(of_type(found.notices, NothingBeatsChance) for found in empty)
    assert sum(bool(summarise_drivers(found).columns) for found in results) <= 3


def test_neither_the_order_of_the_file_nor_its_ranges_matter(runs):
    frame, found = runs[0]
    other = as_table(frame.iloc[::-1, ::-1], ranges=["age: 50", "calls: 1"])
    assert drivers(other, "churn=Yes").drivers == found.drivers


def test_rates_along_columns_come_strongest_first(runs):
    frame, found = runs[0]
    assert found.columns[0].column == "calls"
    assert {one.column for one in found.columns if one.beats_chance} == {
        "calls",
        "plan",
        "age",
        "tier",
    }
    for one in found.columns:
        for condition, rate in zip(one.conditions, one.rates, strict=True):
            met = meeting(frame, [condition.to_dict()])
            assert (rate.rows, rate.hits) == (met.sum(), (frame["churn"][met] == "Yes").sum())
    assert not found.leaks


@pytest.mark.parametrize("kind", ["copy", "nearly", "filled", "score"])
def test_a_column_that_gives_the_outcome_away_is_a_likely_leak(kind):
    frame, rng = customers(0), np.random.default_rng(1)
    left = frame["churn"] == "Yes"
    frame["after"] = {
        "copy": np.where(left, "closed", "open"),
        "nearly": np.where(left ^ (rng.random(len(frame)) < 0.015), "closed", "open"),
        "filled": np.where(left, rng.choice(["price", "moved", "service"], len(frame)), ""),
        "score": (left * 0.537 + rng.random(len(frame)) * 0.53).round(4),
    }[kind]
    assert drivers(as_table(frame), "churn=Yes").leaks == ("after",)
    assert not drivers(as_table(frame, ignore_columns="after"), "churn=Yes").leaks


def test_rows_with_no_outcome_are_left_out_unless_empty_means_no():
    frame = customers(0)
    unknown = drivers(as_table(frame.assign(churn=frame["churn"][:2_000])), "churn")
    assert unknown.overall.rows == 2_000
    assert "Left out 1,000 rows with no churn." in unknown.notices
    young = frame.assign(churn=frame["churn"].where(frame["age"] < 21))
    assert drivers(as_table(young), "churn").overall.rows == (frame["age"] < 21).sum()
    only_yes = frame.assign(churn=frame["churn"].replace("No", ""))
    assert drivers(as_table(only_yes), "churn").overall == drivers(as_table(frame), "churn").overall


def test_drivers_apply_to_new_rows(runs):
    found, new = runs[0][1], customers(99)
    expected = np.full(len(new), -1)
    for place, met in enumerate(rows_of(new, found)):
        expected[met] = place
    assert found.driver_of(as_table(new.drop(columns="churn"))).tolist() == expected.tolist()
    with pytest.raises(InputError, match="no column “plan”"):
        found.driver_of(as_table(new.drop(columns="plan")))


def test_the_likely_outcome():
    frame = customers(0, 200)
    assert likely_outcome(as_table(frame.iloc[:, ::-1])) == ("churn=Yes", True)
    renamed = frame.rename(columns={"churn": "weg"}).replace({"Yes": "fort", "No": "da"})
    assert likely_outcome(as_table(renamed)) == ("weg=fort", False)
    assert likely_outcome(as_table(frame.drop(columns="churn"))) is None


def test_what_cannot_be_an_outcome_says_why():
    with pytest.raises(SettingError, match="Name one value of “tier”"):
        drivers(as_table(customers(0, 200)), "tier")
    with pytest.raises(InputError, match="need a table"):
        drivers(read([["tea", "jam"], ["tea"]]), "tea")
    with pytest.raises(InputError, match="need a table"):
        findings(read([["tea", "jam"], ["tea"]]), outcome="tea")


def test_four_service_calls_are_found_in_the_public_table(shared):
    found = drivers(read(shared / "data" / "churn.table.csv.gz"))
    assert any("customer service calls 4 or more" in str(one) for one in found.drivers[:2])
