import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ruleatlas.cli import main
from ruleatlas.core import InputError, SettingError, changes, read
from ruleatlas.core.change_detection import recheck
from ruleatlas.core.change_detection.change_search import find_changes
from ruleatlas.core.summaries.changes import change_headlines, change_sections
from tests.core.segment_comparison.making import (
    ITEMS,
    as_transactions,
    attribute,
    name,
    orders,
    with_item,
    with_pair,
)

KEPT, LOST, GAINED = [10, 11], [20, 21], [30, 31]
EXTRA, START = name(ITEMS), np.datetime64("2024-01-01")


def exports(seed, earlier=LOST, later=GAINED):
    rng = np.random.default_rng(seed)
    return [with_pair(rng, with_pair(rng, orders(rng), KEPT), pair) for pair in (earlier, later)]


def days_of(held):
    return START + np.arange(len(held)) // 50


def compared(old, new):
    """The new orders begin on 1 March."""
    held = np.vstack([old, new])
    return find_changes(as_transactions(held, days=days_of(held)), since="2024-03")


def pairs(rules):
    return [sorted(one.antecedent + one.consequent) for one in rules]


def names(items):
    return list(map(name, items))


def lines(held, first=0):
    order, item = np.nonzero(held)
    return pd.DataFrame({"invoice": order + first + 1001, "product": names(item)})


def test_a_pair_gained_and_a_pair_lost_are_found():
    runs = [compared(*exports(seed)) for seed in range(20)]
    assert all(names(GAINED) in pairs(found.stronger) for found in runs)
    assert all(names(LOST) in pairs(found.weaker) for found in runs)
    assert sum(len(found.stronger + found.weaker) > 2 for found in runs) <= 2


def test_two_alike_seldom_show_a_change():
    runs = [compared(*exports(seed, LOST, LOST)) for seed in range(20)]
    assert sum(bool(found.stronger or found.weaker or found.items) for found in runs) <= 2
    assert sum(found.summary.endswith("Nothing changed beyond chance.") for found in runs) >= 18


@pytest.mark.parametrize(
    ("first", "last", "rates", "change", "day"),
    [
        (3000, 6000, (0.3, 0.3), "arrived", "2024-03-01"),
        (2500, 6000, (0.3, 0.3), "arrived", "2024-02-20"),
        (1000, 6000, (0.3, 0.3), "arrived", "2024-01-21"),
        (1000, 6000, (0.1, 0.5), "grew", ""),
        (0, 6000, (0.1, 0.3), "grew", ""),
        (0, 6000, (0.3, 0.1), "shrank", ""),
        (0, 2000, (0.3, 0.3), "left", "2024-02-09"),
    ],
)
def test_a_launch_is_called_a_launch(first, last, rates, change, day):
    rng, number = np.random.default_rng(0), np.arange(6000)
    is_sold = (number >= first) & (number < last) & (rng.random(6000) < np.repeat(rates, 3000))
    found = compared(*np.split(with_item(orders(rng, 6000), is_sold), 2))
    assert [(one.item, one.change, one.day) for one in found.items] == [(EXTRA, change, day)]
    ((entry,),) = (part.entries for part in change_sections(found, 5, ()) if part.total)
    assert ("a launch" in entry.verdict) == (change == "arrived")
    assert EXTRA in change_headlines(found, ())[0].text


def test_a_new_name_for_a_stock_code_is_no_launch():
    rng, is_new = np.random.default_rng(0), np.arange(6000) >= 3000
    is_sold = rng.random(6000) < 0.2
    held = with_item(with_item(orders(rng, 6000), is_sold & ~is_new), is_sold & is_new)
    data = as_transactions(held, days=days_of(held))
    assert {one.change for one in find_changes(data, since="2024-03").items} == {"arrived", "left"}
    coded = replace(data, stock_codes=attribute("code", [*range(ITEMS), ITEMS, ITEMS]))
    found = find_changes(coded, since="2024-03").items
    assert {(one.item, one.change, one.other_name) for one in found} == {
        (EXTRA, "renamed", name(ITEMS + 1)),
        (name(ITEMS + 1), "renamed", EXTRA),
    }


def test_names_in_capitals_are_calmed_in_titles_only():
    old, new = (
        [[item, "BREAD ROLL"], ["JAM TART"], ["BREAD ROLL"]] * 50 for item in ("TEA BAG", "B12")
    )
    entries = [
        one for part in change_sections(changes(old, new), 5, ["x"] * 9)[1:] for one in part.entries
    ]
    assert [(one.title, one.difference.consequent) for one in entries] == [
        ("B12", ("B12",)),
        ("Tea bag", ("TEA BAG",)),
    ]


def test_a_launch_does_not_change_the_rules_of_other_items():
    """Item 30 sells mostly before the launch, so it only seems to have shunned the new one."""
    rng, number = np.random.default_rng(0), np.arange(6000)
    held = with_item(orders(rng, 6000), (number >= 2000) & (rng.random(6000) < 0.4))
    held[:, 30] = rng.random(6000) < np.where(number < 2000, 0.6, 0.1)
    found = compared(*np.split(held, 2))
    assert names([30, ITEMS]) in pairs(found.compared.rules)
    assert found.stronger + found.weaker == ()


@pytest.mark.parametrize(("start", "stronger"), [(0, [names([30, ITEMS])]), (1500, [])])
def test_the_rules_of_an_item_that_missed_half_the_earlier_orders_are_not_listed(start, stronger):
    rng = np.random.default_rng(0)
    old, new = orders(rng), orders(rng)
    earlier = (np.arange(3000) >= start) & (rng.random(3000) < 300 / (3000 - start))
    later = rng.random(3000) < np.where(new[:, 30], 0.8, 0.065)
    found = compared(with_item(old, earlier), with_item(new, later))
    assert (pairs(found.stronger), found.items) == (stronger, ())


def test_a_rule_is_rechecked_on_the_new_orders_alone():
    rng, (old, new) = np.random.default_rng(0), exports(0)
    for pair, shares in (([32, 33], (0.01, 0.04)), ([34, 35], (0.08, 0.008))):
        old, new = with_pair(rng, old, pair, shares[0]), with_pair(rng, new, pair, shares[1])
    found = compared(old, new)
    verdicts = {
        recheck.HOLDS: KEPT,
        recheck.GONE: LOST,
        recheck.ONLY_NOW: GAINED,
        recheck.STRONGER: [32, 33],
        recheck.WEAKER: [34, 35],
        recheck.NEVER: [5, 25],
    }
    for verdict, (left, right) in verdicts.items():
        assert found.recheck(names([left]), names([right])).verdict == verdict
    lost = found.recheck(names([20]), names([21]))
    assert lost.hits == tuple(held[:, LOST].all(axis=1).sum() for held in (new, old))
    assert lost.totals == (new[:, 20].sum(), old[:, 20].sum())
    few = compared(old, new[:10])
    assert few.recheck(names([10]), names([11])).verdict == recheck.UNCLEAR
    assert few.summary.endswith("too few to tell what changed.")


@pytest.mark.parametrize(("still", "verdict"), [(True, recheck.HOLDS), (False, recheck.GONE)])
def test_substitutes_hold_while_they_avoid_each_other(still, verdict):
    old, new = exports(0)
    for held in (old, new) if still else (old,):
        held[:, 3] &= ~held[:, 2]
    check = compared(old, new).recheck(names([2]), names([3]))
    assert (check.verdict, check.is_avoidance) == (verdict, True)


def test_one_file_compares_its_last_four_weeks():
    held = np.vstack(exports(0))
    data = as_transactions(held, days=days_of(held))
    found = find_changes(data)
    assert found.compared.sizes == (28 * 50, 6000 - 28 * 50)
    assert found.periods == ("2 Apr 2024 to 29 Apr 2024", "1 Jan 2024 to 1 Apr 2024")
    with pytest.raises(SettingError, match="runs from 1 Jan 2024 to 29 Apr 2024"):
        find_changes(data, since="2025")
    with pytest.raises(SettingError, match="such as 2011-11, not 'May'"):
        find_changes(data, since="May")
    with pytest.raises(InputError, match="takes a newer file"):
        find_changes(as_transactions(held))


@pytest.mark.parametrize(("files", "new"), [("by month", 3000), ("by store", 28 * 50)])
def test_the_last_file_is_new_only_if_it_is_later(files, new):
    held, number = np.vstack(exports(0)), np.arange(6000)
    index = number // 3000 if files == "by month" else number % 2
    data = replace(as_transactions(held, days=days_of(held)), source_index=index)
    assert find_changes(data).compared.sizes[0] == new


@pytest.mark.parametrize("is_read", [False, True])
@pytest.mark.parametrize(
    "form", ["fuller", "further", "numbered afresh", "baskets", "more baskets"]
)
def test_only_the_orders_that_the_earlier_data_lacks_are_new(form, is_read):
    old, new = exports(1)
    baskets = [[names(np.flatnonzero(row)) for row in held] for held in (old, new)]
    sources = {
        "fuller": (lines(old), lines(np.vstack([old, new]))),
        "further": (lines(old), lines(new, 3000)),
        "numbered afresh": (lines(old), lines(new)),
        "baskets": baskets,
        "more baskets": (baskets[0], baskets[0] + baskets[1]),
    }[form]
    found = changes(*(map(read, sources) if is_read else sources))
    assert found.compared.sizes == (3000, 3000)
    assert (pairs(found.stronger), pairs(found.weaker)) == ([names(GAINED)], [names(LOST)])


def customers(seed, by_calls):
    rng = np.random.default_rng(seed)
    plan, calls = rng.choice(["monthly", "yearly", "family"], 3000), rng.poisson(2, 3000)
    rate = np.where(plan == "monthly", 0.7, np.where((calls >= 4) & by_calls, 0.6, 0.05))
    left = np.where(rng.random(3000) < rate, "yes", "no")
    return pd.DataFrame(
        {"plan": plan, "calls": calls, "age": rng.integers(18, 80, 3000), "left": left}
    )


@pytest.mark.parametrize("is_read", [False, True])
def test_each_driver_of_the_earlier_rows_is_rechecked(is_read):
    tables = customers(0, True), customers(1, False)
    found = changes(*(map(read, tables) if is_read else tables), outcome="left=yes")
    standing = {title.split()[1]: check.standing for title, check in found.drivers}
    assert standing == {"plan": "holds", "calls": "gone"}
    further = tuple(((rows.plan != "monthly") & (rows.calls >= 4)).sum() for rows in tables[::-1])
    assert found.drivers[1][1].totals == further


def test_the_command_takes_the_earlier_data_first(tmp_path, capsys):
    old, new = exports(1)
    (folder := tmp_path / "new").mkdir()
    lines(old).to_csv(earlier := tmp_path / "old.csv", index=False)
    lines(new[:1000], 3000).to_csv(folder / "1.csv", index=False)
    lines(new[1000:], 4000).to_csv(folder / "2.csv", index=False)
    main(["changes", str(earlier), str(folder), "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["transactions"] == {"new": 3000, "earlier": 3000}
    for key, pair in (("stronger", GAINED), ("weaker", LOST)):
        assert [sorted(x["antecedent"] + x["consequent"]) for x in answer[key]] == [names(pair)]
    changed = {one["item"]: one["change"] for one in answer["items"]}
    assert (changed[name(30)], changed[name(20)]) == ("grew", "shrank")
    assert [one["change"] for one in answer["themes"] if "tem 30" in one["title"]] == ["grew"]
    main(["changes", str(earlier), str(folder)])
    assert "Rules that became weaker" in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main(["changes", str(earlier), str(earlier)])
    assert "all 3,000 baskets are in the earlier data" in capsys.readouterr().err
