from collections import Counter

import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import findings, mine, read, screen
from ruleatlas.core.data.set_aside import DETERMINES, SAME, SHARED_VALUE
from ruleatlas.core.screening.restating import errors_removed
from tests.tables import as_table, staff


def restated(seed, rows=1_000):
    rng = np.random.default_rng(seed)
    minutes, school = rng.gamma(4, 40, rows).round(1), rng.choice(5, rows)
    line = rng.choice(["none", "copper", "fibre"], rows, p=[0.2, 0.4, 0.4])
    spends = rng.random(rows) < 0.15
    return pd.DataFrame(
        {
            "charge": (minutes * 0.17).round(2),
            "minutes": minutes,
            "school years": school * 2 + 8,
            "school": np.array(["first", "middle", "upper", "college", "doctor"])[school],
            "graduate": np.where(school > 2, "yes", "no"),
            "line": line,
            "tv": np.where(line == "none", "no line", rng.choice(["on", "off"], rows)),
            "close": (minutes + rng.normal(0, 30, rows)).round(),
            "mostly": np.where(rng.random(rows) < 0.9, school, rng.choice(5, rows)),
            "wine": (spends * rng.gamma(2, 9, rows)).round(2),
            "fish": (spends * rng.gamma(2, 9, rows)).round(2),
        }
    )


def found(data, reason):
    return [one for one in screen(data).screening if one.reason == reason]


@pytest.mark.parametrize("seed", range(5))
def test_the_three_kinds_are_found_and_close_columns_are_not(seed):
    data = as_table(restated(seed))
    same = {one.kept: one.columns for one in found(data, SAME)}
    assert same == {"minutes": ("charge",), "school": ("school years",)}
    assert [one.apart for one in found(data, DETERMINES)] == [("school", "graduate")]
    assert [one.items for one in found(data, SHARED_VALUE)] == [("tv=no line",)]


@pytest.mark.parametrize("seed", range(20))
def test_lambda_matches_plain_counting(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.choice(30, 60), rng.choice(3, 60, p=[0.7, 0.2, 0.1])
    commonest, usual = Counter(b).most_common(1)[0]
    right = sum(
        max(Counter(b[a == v]).values()) if (a == v).sum() > 1 else b[a == v][0] == commonest
        for v in set(a)
    )
    columns = as_table(pd.DataFrame({"a": a, "b": b})).columns
    assert errors_removed(*columns) == pytest.approx((right - usual) / (60 - usual))


def joined(rules):
    sides = (rule.antecedent + rule.consequent for rule in rules)
    return {frozenset(item.partition("=")[0] for item in items) for items in sides}


def test_only_screened_data_is_mined_without_them():
    data = as_table(restated(0))
    trivial = {frozenset({"charge", "minutes"}), frozenset({"school", "graduate"})}
    assert trivial <= joined(mine(data, 0.05, 0.5, 2))
    assert trivial <= joined(mine(screen(data, keep_restating=True), 0.05, 0.5, 2))
    assert not trivial & joined(mine(screen(data), 0.05, 0.5, 2))
    assert len(mine(screen(data), 0.05, 0.5, 2, require_right="tv=no line"))


def test_the_order_of_rows_and_columns_does_not_matter():
    frame = restated(1)
    assert screen(as_table(frame)).screening == screen(as_table(frame.iloc[::-1, ::-1])).screening


def test_idle_columns_change_no_finding():
    frame, rng = staff(0), np.random.default_rng(0)
    idle = {f"k{n}": np.where(rng.random(len(frame)) < n / 1000, "odd", "same") for n in range(70)}
    plain, padded = (findings(as_table(one)) for one in (frame, frame.assign(**idle)))
    assert padded.min_count == plain.min_count
    assert [one.title for one in padded.together][:10] == [one.title for one in plain.together][:10]


@pytest.mark.parametrize(
    ("name", "columns", "items"), [("adult", 1, 1), ("churn", 4, 4), ("telco", 0, 7), ("bfi", 0, 0)]
)
def test_public_tables(shared, name, columns, items):
    data = read(shared / "data" / f"{name}.table.csv.gz")
    shared_values = sum(len(one.items) for one in found(data, SHARED_VALUE))
    assert (len(found(data, SAME)), len(found(data, SAME)) + shared_values) == (columns, items)


def test_a_rare_value_that_goes_with_something_stays():
    frame, rng = staff(0), np.random.default_rng(0)
    frame["bonus"] = np.where((frame["role"] == "manager") & (rng.random(1_500) < 0.2), "yes", "no")
    frame["twin"] = np.where(rng.random(1_500) < 0.04, "yes", "no")
    data = screen(as_table(frame))
    assert data.names(data.aside) == ("bonus=no", "twin=no", "twin=yes")


def test_the_rules_of_a_wide_table_s_themes_come_from_its_most_related_columns():
    frame, rng = staff(0, 400), np.random.default_rng(0)
    noise = pd.DataFrame({f"n{n}": rng.choice(list("xyz"), 400) for n in range(100)})
    data = screen(as_table(frame.join(noise)), narrow=True)
    used = {item.partition("=")[0] for item in set(data.items) - set(data.names(data.aside))}
    assert len(used) == 40
    assert used > {"role", "site", "shift", "pay"}
    assert not len(screen(data).aside)


@pytest.mark.parametrize(("rare", "reasons"), [(19, []), (20, [SAME])])
def test_twenty_rows_must_differ_before_columns_count_as_the_same(rare, reasons):
    kind = np.arange(100) < rare
    frame = pd.DataFrame({"a": np.where(kind, "p", "q"), "b": np.where(kind, "r", "s")})
    found = screen(as_table(frame)).screening
    assert [one.reason for one in found if one.reason != SHARED_VALUE] == reasons


@pytest.mark.parametrize("alike", [899, 900])
def test_a_column_is_idle_from_nine_rows_in_ten(alike):
    frame = staff(0, 1_000).assign(idle=np.where(np.arange(1_000) < alike, "same", "other"))
    data = screen(as_table(frame))
    assert ("idle=same" in data.names(data.aside)) == (alike == 900)
