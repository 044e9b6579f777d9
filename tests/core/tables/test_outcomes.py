import json

import numpy as np
import pandas as pd
import pytest

from ruleatlas.cli import main
from ruleatlas.core import InputError, SettingError, assign, drivers, findings, mine, read
from ruleatlas.core.reading.building import entries
from ruleatlas.core.tables.outcome import likely_outcome
from tests.tables import as_table, customers, meeting


def flags(rows=1_000):
    """Those with a fever and no vaccine die more often, and so do the old."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        rng.random((rows, 14)) < 0.3, columns=["fever", "vaccine", *"abcdefghijkl"]
    )
    frame["age"] = rng.integers(18, 90, rows)
    rate = np.select([frame["fever"] & ~frame["vaccine"], frame["age"] >= 80], [0.8, 0.6], 0.05)
    return frame.assign(died=rng.random(rows) < rate).astype(int)


def assert_recounted(frame, listed, is_hit):
    left = np.ones(len(frame), bool)
    for driver in listed:
        met = left & meeting(frame, driver["conditions"])
        assert (driver["rows"], driver["hits"]) == (met.sum(), (met & is_hit).sum())
        left &= ~met
    assert listed


@pytest.mark.parametrize("value", [0, 1])
def test_the_command_gives_drivers_of_a_one_hot_file(value, tmp_path, capsys):
    (frame := flags()).to_csv(file := tmp_path / "flags.csv", index=False)
    assert read(file).layout == "onehot"
    main(["findings", str(file), "--about", f"died={value}", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert_recounted(frame, printed["drivers"], frame["died"] == value)
    assert printed["findings"][0]["consequent"] == [f"died={value}"]


def test_one_hot_data_has_the_drivers_of_its_table():
    frame = flags().replace({"fever": {0: "no", 1: "yes"}})
    frame.loc[:99, "fever"] = frame["fever"][:100].str.upper()
    data, table = read(frame), as_table(frame)
    found, expected = drivers(data), drivers(table, "died=1")
    assert data.layout == "onehot" and found.drivers == expected.drivers
    assert list(map(str, found)) == ["fever is yes and vaccine is no", "age 80 or more"]
    assert (found.driver_of(data) == expected.driver_of(table)).all()
    assert (assign(found, frame[100:])["driver"] == found.driver_of(data)[100:] + 1).all()
    assert findings(data, outcome="died=1").drivers.drivers == expected.drivers


def test_an_item_of_one_hot_data_stays_an_item():
    data = read(flags().rename(columns={"died": "won ton"}))
    assert findings(data, about="won ton").drivers is None and likely_outcome(data) is None
    with pytest.raises(SettingError, match="no item “fever=2”"):
        findings(data, about="fever=2")


def test_large_one_hot_data_must_be_read_as_a_table(monkeypatch):
    monkeypatch.setattr(entries, "_MOST_KEPT_FLAGS", 1_000)
    with pytest.raises(InputError, match="set layout to table"):
        drivers(read(flags()), "died=1")


def test_the_page_offers_and_shows_the_outcome_of_one_hot_data(upload, draw, tmp_path):
    flags().to_csv(file := tmp_path / "flags.csv", index=False)
    address = f"findings?dataset={upload(file)}"
    assert "outcome=died%3D1" in draw(address)
    assert "fever is yes and vaccine is no" in draw(address + "&outcome=died%3D1")


def test_an_outcome_may_be_one_number_of_a_range():
    frame = customers(0)
    frame["score"] = np.where(frame.pop("churn") == "Yes", -3, frame["age"] % 20 - 10)
    found = findings(as_table(frame), about="score=-3")
    assert found.about != "score=-3" == found.drivers.outcome.item
    assert_recounted(frame, [one.to_dict() for one in found.drivers], frame["score"] == -3)
    with pytest.raises(SettingError, match="no item"):
        drivers(as_table(frame), "score=-2.5")


@pytest.mark.parametrize(("kind", "typed"), [(int, "1.0"), (float, "1")])
def test_1_and_1_point_0_are_one_value(kind, typed, tmp_path):
    frame, fit, new = flags()[["fever", "vaccine", "age", "died"]], *map(tmp_path.joinpath, "ab")
    frame.astype(kind).to_csv(fit, index=False)
    frame.astype(type(json.loads(typed))).to_csv(new, index=False)
    found, rules = drivers(as_table(fit), f"died={typed}"), mine(as_table(fit), min_support=0.1)
    assert str(found[0]) == "fever is yes and vaccine is no"
    assert found.overall.hits == frame["died"].sum()
    assert assign(found, new).equals(assign(found, fit))
    assert (rules.match(new) == rules.match(fit)).all()


def test_a_code_meets_its_condition_in_rows_where_all_codes_are_numbers():
    frame = customers(0).replace({"tier": {"basic": "200", "plus": "007", "gold": "010"}})
    found = drivers(as_table(frame), "churn=Yes")
    assert "tier is 200" in str(found[1])
    some = frame[frame["tier"] == "200"]
    assert assign(found, some).equals(assign(found, frame).loc[some.index])


def test_new_rows_meet_conditions_in_any_letter_case():
    found = drivers(frame := customers(0), "churn=Yes")
    assert assign(found, frame.assign(tier=frame["tier"].str.upper())).equals(assign(found, frame))


@pytest.mark.parametrize("count", [3, 40])
def test_new_one_hot_rows_fall_into_the_ranges_of_the_fit(count):
    rules = mine(read(frame := flags()), min_support=0.05, min_confidence=0.1)
    rows = [set(rules.data.transaction(row)) for row in range(count)]
    lefts = rules.to_frame()["antecedent"]
    assert any("age=" in left[0] for left in lefts)
    assert rules.match(frame[:count]).tolist() == [[row >= set(x) for x in lefts] for row in rows]


def test_good_and_bad_are_offered_wherever_they_stand():
    frame = customers(0).drop(columns="churn")
    frame.insert(0, "Status", np.where(frame["age"] < 70, "bad", "good"))
    assert likely_outcome(as_table(frame)) == ("Status=bad", False)


def test_a_value_of_few_rows_is_not_charted():
    frame = customers(0)
    frame.loc[frame.index[frame["churn"] == "Yes"][:3], "tier"] = None
    tier = next(one for one in drivers(as_table(frame)).columns if one.column == "tier")
    assert sorted(name for name, _ in tier.named_rates) == ["basic", "gold", "plus"]


def test_rows_of_unknown_outcome_are_in_no_count():
    frame = customers(0)
    frame.loc[::3, "churn"] = None
    found, known = drivers(as_table(frame), "churn=Yes"), frame.dropna()
    assert_recounted(known, [one.to_dict() for one in found], known["churn"] == "Yes")
    assert sum(one.counted.rows for one in found) + found.rest.rows == len(known)
