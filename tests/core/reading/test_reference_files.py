"""The public datasets, against answers that were worked out independently."""

import csv
import gzip
import json

import pytest

from ruleatlas.core import InputError, read
from tests.core.reading.writing import baskets_of, canonical

pytestmark = pytest.mark.filterwarnings("error:This file can be read in two ways")


def rows_of(path, **dialect):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.reader(file, **dialect))


def test_cases(shared):
    for case in json.loads((shared / "cases" / "cases.json").read_text()):
        data, expected = read(shared / "cases" / case["file"]), case["expect"]
        assert len(data) == expected.get("transactions", len(data)), case["name"]
        assert list(data.items) == expected.get("items", list(data.items)), case["name"]


def test_wild_files(shared):
    folder = shared / "data" / "wild"
    for name, _, count, items, top, top_count, _ in rows_of(folder / "expected.csv")[1:]:
        if name == "quoted_list_cell.csv":
            continue  # see the next test
        data = read(folder / name)
        assert (len(data), len(data.items)) == (int(count), int(items)), name
        assert data.item_counts[data.items.index(top)] == int(top_count) == data.item_counts.max()


def test_a_list_that_spills_past_its_column_is_read_whole(shared):
    # This file has no quotes, and expected.csv counts only the first item of each list.
    path = shared / "data" / "wild" / "quoted_list_cell.csv"
    assert baskets_of(read(path)) == canonical(row[1:] for row in rows_of(path)[1:])


@pytest.mark.parametrize(
    "name",
    [
        "groceries.basket.csv",
        "income.basket.csv",
        "adult.basket.csv.gz",
        "chess.dat.gz",
        "retail.dat.gz",
    ],
)
def test_basket_files(shared, name):
    path = shared / "data" / name
    rows = rows_of(path, delimiter=" " if ".dat" in name else ",")
    assert baskets_of(read(path)) == canonical(filter(None, row) for row in rows)


@pytest.mark.parametrize("name", ["mushroom.table.csv", "income.table.csv"])
def test_categorical_tables(shared, name):
    titles, *rows = rows_of(shared / "data" / name)
    named = ([f"{t}={cell}" for t, cell in zip(titles, row, strict=True) if cell] for row in rows)
    assert baskets_of(read(shared / "data" / name)) == canonical(named)


def test_a_mixed_table(shared):
    data = read(shared / "data" / "adult.table.csv.gz")
    assert (data.layout, len(data)) == ("table", 48_842)
    assert {"age=30 to 39", "capital-gain=0", "sex=Female"} <= set(data.items)


def test_online_retail(shared):
    data = read(shared / "data" / "online_retail.long.csv.gz", match_case=True)
    assert data.account.summary == (
        "long layout, grouped by invoice; 20,136 transactions; 10,624 return lines left out"
    )
    assert len(data.items) == 4065


def test_exports(shared):
    for case in json.loads((shared / "exports" / "cases.json").read_text()):
        path, expected, name = shared / "exports" / case["file"], case["expect"], case["name"]
        if "error_mentions" in expected:
            with pytest.raises(InputError, match="|".join(expected["error_mentions"])):
                read(path)
            continue
        data = read(path)
        assert (len(data), data.account.question) == (expected["transactions"], None), name
        assert list(data.items) == expected.get("items", list(data.items)), name
        assert set(data.items).isdisjoint(expected.get("not_items", ())), name
        for rule in expected["has_rules"]:
            items = {*rule["antecedent"], *rule["consequent"]}
            assert sum(map(items.issubset, baskets_of(data))) == rule["count"], name
        if "amount_sum" in expected:
            assert data.amounts.values.sum() == expected["amount_sum"], name
        if "earliest_time" in expected:
            assert str(data.times.values.min()) == expected["earliest_time"], name


def test_real_files(shared):
    folder = shared / "data" / "real"
    for name, count, items, _ in rows_of(folder / "expected.csv")[1:]:
        data = read(folder / name)
        assert (len(data), len(data.items)) == (int(count), int(items)), name
        assert data.account.question is None, name
