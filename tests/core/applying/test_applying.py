import json
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from ruleatlas.cli import main
from ruleatlas.core import (
    InputError,
    LimitError,
    assign,
    cluster,
    drivers,
    findings,
    mine,
    read,
    read_rules,
    regroup,
    suggest,
    suggest_many,
    themes,
)
from ruleatlas.core.applying import matching
from ruleatlas.core.applying.new_data import NewData, UnlikeDataWarning
from tests.tables import customers

GROUPS = [["tea", "milk", "jam", "bun"], ["saw", "nail", "glue", "tape"], ["gin", "ice", "lime"]]
ITEMS = [item for group in GROUPS for item in group]


def baskets(seed, count):
    rng = random.Random(seed)
    chosen = (rng.sample(rng.choice(GROUPS), rng.randint(1, 3)) for _ in range(count))
    return [sorted({*basket, *rng.sample(ITEMS, rng.random() < 0.3)}) for basket in chosen]


def as_lines(baskets):
    return pd.DataFrame(
        {"order": f"A{n}", "product": item, "quantity": 1}
        for n, basket in enumerate(baskets)
        for item in basket
    )


def members(seed, count):
    rng = np.random.default_rng(seed)
    age, plan = rng.integers(18, 80, count), rng.choice(["basic", "plus"], count)
    frame = pd.DataFrame({"id": [f"M{n}" for n in range(count)], "age": age, "plan": plan})
    frame["device"] = np.where(rng.random(count) < np.where(age < 45, 0.9, 0.1), "phone", "desk")
    is_gone = rng.random(count) < np.where((age < 30) & (plan == "basic"), 0.8, 0.05)
    return frame.assign(left=np.where(is_gone, "yes", "no"))


@pytest.fixture(scope="module")
def rules():
    return mine(as_lines(baskets(0, 400)), min_support=0.005, min_confidence=0.1)


@pytest.mark.parametrize("count", [1, 63, 64, 65, 200])
def test_match_is_the_subset_test(rules, count, monkeypatch):
    monkeypatch.setattr(matching, "_CELLS_PER_PART", 1_000)
    new = baskets(count, count)
    expected = [[set(rule.antecedent) <= set(basket) for rule in rules] for basket in new]
    flags = pd.DataFrame([{item: item in basket for item in ITEMS} for basket in new])
    for source in (new, as_lines(new), pa.table(as_lines(new)), read(new), *[flags][: count - 1]):
        assert rules.match(source).tolist() == expected
    assert rules.match(new).dtype == bool


def test_every_basket_keeps_its_row(rules):
    matched = rules.match([[], ["TEA ", "new"], [None], ["tea"]])
    assert matched.any(axis=1).tolist() == [False, True, False, True]
    assert (matched[1] == matched[3]).all()
    assert rules.match([[]]).shape == (1, len(rules))
    assert rules.match([]).shape == (0, len(rules))
    assert rules[:0].match([["tea"]]).shape == (1, 0)


def test_a_return_is_not_in_the_basket(rules):
    lines = as_lines([["tea", "milk"]]).assign(quantity=[1, -1])
    assert (rules.match(lines) == rules.match([["tea"]])).all()


def test_unlike_data_is_warned_of_and_too_much_refused(rules, monkeypatch):
    with pytest.warns(UnlikeDataWarning, match="“4711”"):
        rules.match([[4711, 4712, "tea"]])
    monkeypatch.setattr(matching, "MOST_CELLS", len(rules))
    with pytest.raises(LimitError, match="at a time"):
        rules.match([["tea"], ["jam"]])


def test_rules_without_their_transactions_match_too(rules):
    imported, new = read_rules(rules.to_frame()), baskets(1, 50)
    assert (imported.match(new) == rules.match(new)).all()


def test_a_table_s_numbers_fall_into_the_ranges_of_the_fit():
    table = members(0, 500)
    rules = mine(table, min_support=0.02)
    every = rules.match(table)
    assert every.sum(axis=0).tolist() == rules.n_a.tolist()
    # On their own, these rows would be cut elsewhere, or not at all.
    for rows in (table.age < 35, table.index == 7, table.age == 40):
        assert (rules.match(table[rows]) == every[rows]).all()
    gaps = table[:3].drop(columns="left").astype(object)
    gaps.iloc[1] = None
    needs_outcome = [any("left=" in item for item in rule.antecedent) for rule in rules]
    assert (rules.match(gaps) == every[:3] & ~np.array(needs_outcome) & [[1], [0], [1]]).all()
    with pytest.raises(InputError, match="none of the columns"):
        rules.match(as_lines(baskets(0, 5)))


@pytest.mark.parametrize("top", [1, 3, 50])
def test_many_suggestions_are_those_of_one_basket_at_a_time(rules, top):
    new = baskets(top, 150)
    found = suggest_many(rules, new, top)
    expected = [
        (row, rank, one.item, " & ".join(one.rule.antecedent))
        for row, basket in enumerate(new)
        for rank, one in enumerate(suggest(rules, basket, top), 1)
    ]
    assert list(found[["rank", "item", "antecedent"]].itertuples(name=None)) == expected
    assert suggest_many(rules, as_lines(new), top).order.tolist() == [f"A{n}" for n in found.index]


def test_each_basket_gets_its_theme(rules):
    new = [GROUPS[1], [], [*GROUPS[0], "saw"], GROUPS[2]]
    for found in (
        themes(baskets(0, 2_000)),
        cluster(rules[rules.n_ab > 25], algorithm="average", k=3),
    ):
        assigned = assign(found, new)
        assert sorted(assigned.theme) == [0, 1, 2, 3]
        for title, basket in zip(assigned.title, new, strict=True):
            assert any(item in title.lower() for item in basket[:4]) == bool(basket)


def test_each_row_gets_its_driver_and_keeps_its_index():
    found, new = drivers(members(0, 3_000), "left=yes"), members(1, 200).drop(columns="left")
    new.index = new.index[::-1] + 1_000
    assigned = assign(found, new)
    assert assigned.index.equals(new.index)
    assert assigned.id.equals(new.id)
    at_risk = (new.age < 30) & (new.plan == "basic")
    assert ((assigned.driver == 1) == at_risk).mean() > 0.97
    assert assigned.rate[at_risk].mean() > 0.7 > 0.1 > assigned.rate[~at_risk].mean()


def test_each_row_gets_its_profile():
    table = pd.read_csv("assets/samples/penguins.csv.gz")
    found = themes(table)
    assigned = assign(found, table)
    assert (assigned.theme == 1).sum() == found.clusters.coverage[0]
    assert assign(found, table[200:203]).equals(assigned[200:203])


def test_every_step_that_takes_data_takes_what_read_does():
    lines = as_lines(baskets(0, 300))
    data = read(lines)
    assert list(mine(pa.table(lines))) == list(mine(data))
    assert findings(lines).summary == findings(data).summary
    assert regroup(lines).items == data.items
    with pytest.raises(InputError, match="of type object"):
        mine(object())
    with pytest.raises(InputError, match="of type Themes"):
        findings(themes(data))


@pytest.mark.parametrize("give", ["themes", "suggestions", "rules", "drivers"])
def test_the_command_writes_what_python_gives(give, tmp_path, capsys):
    first, new = as_lines(baskets(0, 600)), as_lines(baskets(1, 40))
    options = ["--min-support", "0.02"] if give in ("suggestions", "rules") else []
    if give == "drivers":
        first, new, options = members(0, 2_000), members(1, 40), ["--outcome", "left=yes"]
    first.to_csv(file := tmp_path / "first.csv", index=False)
    new.to_parquet(to := tmp_path / "new.parquet")
    output = tmp_path / "out.csv"
    main([*map(str, ["apply", file, "--to", to, "--give", give, "-o", output, "--json"]), *options])
    written = pd.read_csv(output, keep_default_na=False)
    assert json.loads(capsys.readouterr().out)["rows"] == len(written) > 0
    if give == "rules":
        rules = mine(first, min_support=0.02)
        rows, columns = rules.match(new).nonzero()
        assert written.order.tolist() == [f"A{row}" for row in rows]
        held = [
            set(rules[c].consequent) <= set(baskets(1, 40)[r])
            for r, c in zip(rows, columns, strict=True)
        ]
        assert written.holds.tolist() == held
        return
    expected = {
        "themes": lambda: assign(themes(first), new),
        "drivers": lambda: assign(drivers(first, "left=yes"), new),
        "suggestions": lambda: suggest_many(mine(first, min_support=0.02), new),
    }[give]()
    pd.testing.assert_frame_equal(written, expected.reset_index(drop=True), check_dtype=False)


def test_a_blank_line_of_a_list_keeps_its_row():
    rules = mine([["tea", "milk"], ["saw", "nail"]] * 5, min_support=0.1)
    baskets = [["tea"], [], ["saw", "nail"], [], ["milk"], []]
    assert rules.match(list(map(",".join, baskets))).tolist() == rules.match(baskets).tolist()


def test_a_row_gets_its_driver_s_held_out_rate():
    frame = customers(0, 600)
    assigned = assign(found := drivers(frame, "churn=Yes"), frame)
    rates = assigned.groupby("driver")["rate"].first().tolist()
    assert rates == [found.rest.share, *(one.held_out.share for one in found)]
    assert any(one.held_out.share < one.counted.share for one in found)


def test_a_basket_of_two_clusters_alike_gets_the_first():
    found = cluster(mine([["tea", "milk"], ["saw", "nail"]] * 5, 0.1), algorithm="pam", k=2)
    assert assign(found, [["tea", "milk", "saw", "nail"]]).theme.tolist() == [1]


def test_the_table_of_matches_names_the_rules_of_every_part(rules, monkeypatch):
    monkeypatch.setattr(matching, "_CELLS_PER_PART", 1_000)
    table = matching.match_table(rules, NewData.of(rules.data, new := baskets(1, 100))).to_frame()
    applying = [rule for basket in new for rule in rules if set(rule.antecedent) <= set(basket)]
    assert table.confidence.tolist() == pytest.approx([one.n_ab / one.n_a for one in applying])
