"""Amounts, times and categories."""

import random

import numpy as np
import pytest

from ruleatlas.core import SettingError, read
from ruleatlas.core.reading.times import parse_times

LINES = [
    ("A1", "milk", "dairy", 2, 1.5, "2020-03-04 10:01"),
    ("A1", "pear", "fruit", 1, 0.25, "2020-03-04 10:00"),
    ("A1", "brie", "dairy", -1, 4.0, "2020-03-04 10:02"),
    ("A2", "brie", "dairy", 1, 4.0, "2020-03-25 09:00"),
    ("A2", "plum", "fruit", 4, 0.5, "2020-03-25 09:00"),
    ("A3", "milk", "dairy", 1, 1.5, ""),
    ("A3", "plum", "fruit", 1, 0.5, ""),
]


def text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def by_order(data, values):
    ids = data.attributes[0]
    return {ids.values[code]: value for code, value in zip(ids.codes, values, strict=True)}


def categories(data):
    return {
        column.name: dict(zip(data.items, (column.values[c] for c in column.codes), strict=True))
        for column in data.categories
    }


@pytest.mark.parametrize("seed", range(3))
def test_order_lines_give_values_times_and_categories_in_any_order(load, seed):
    rows = random.Random(seed).sample(LINES, len(LINES))
    data = load(text("order,product,category,quantity,UnitPrice,date", rows))
    assert data.amounts.name == "quantity × UnitPrice"
    assert by_order(data, data.amounts.values) == {"A1": 3.25, "A2": 6.0, "A3": 2.0}
    assert by_order(data, data.times.values.astype(str)) == {
        "A1": "2020-03-04T10:00:00",
        "A2": "2020-03-25T09:00:00",
        "A3": "NaT",
    }
    assert categories(data) == {
        "category": {"brie": "dairy", "milk": "dairy", "pear": "fruit", "plum": "fruit"}
    }


def test_line_totals_add_up_and_an_order_total_counts_once(load):
    lines = load(text("order,product,category,quantity,line total,date", LINES))
    assert lines.amounts.values.tolist() == [1.75, 4.5, 2.0]
    totals = {"A1": 9.5, "A2": 7.5, "A3": 2.5}
    orders = load(text("order,product,total", [(a, b, totals[a]) for a, b, *_ in LINES]))
    assert orders.amounts.values.tolist() == [9.5, 7.5, 2.5]


def test_a_price_that_is_no_number_is_said_and_adds_nothing(load):
    rows = [(*LINES[0][:4], "#DIV/0!", LINES[0][5]), *LINES[1:]]
    data = load(text("order,product,category,quantity,price,date", rows))
    assert data.amounts.values.tolist() == [0.25, 6.0, 2.0]
    assert "Counted no value for 1 row whose price is not a number." in data.notices


def test_a_discount_is_no_value_unless_named(load):
    content = text("order,product,category,quantity,discount amount,date", LINES)
    assert load(content).amounts is None
    assert load(content, amount_column="discount amount").amounts.values[0] == 1.75
    with pytest.raises(SettingError, match="holds no numbers"):
        load(content, amount_column="category")
    with pytest.raises(SettingError, match="holds no dates"):
        load(content, time_column="category")


def test_an_item_takes_its_usual_category_and_chance_columns_are_none(load):
    rng = random.Random(0)
    rows = [
        (order, f"item {name}", f"shelf {'xyz'[index % 3]}", rng.choice(["ok"] * 30 + ["late"]))
        for order in range(1000, 1200)
        for index, name in rng.sample(list(enumerate("abcdefghi")), 3)
    ]
    rows[0] = (*rows[0][:2], "misc", "ok")
    assert categories(load(text("order,product,place,state", rows))) == {
        "place": {f"item {name}": f"shelf {'xyz'[i % 3]}" for i, name in enumerate("abcdefghi")}
    }


@pytest.mark.parametrize(
    "spelled",
    [
        ("2020-03-04 18:00", "2020-03-25 06:00"),
        ("2020-03-04T19:00:00+01:00", "2020-03-25T06:00:00Z"),
        ("04/03/2020 18:00", "25/03/2020 06:00"),
        ("3/4/2020 6:00 PM", "3/25/2020 6:00 AM"),
        ("04.03.20 18:00", "25.03.20 06:00"),
        ("4 Mar 2020 18:00", "March 25, 2020 06:00"),
        ("2020/03/04 18:00", "25/03/2020 06:00"),
        ("2020/03/04 7:00:00 PM GMT+1", "2020/03/25 11:30:00 AM GMT+5:30"),
        ("2020/03/04 6:00:00 PM EST", "2020/03/25 6:00:00 AM EDT"),
        ("43894.75", "43915,25"),
        ("1583344800", "1585116000"),
        ("1583344800000", "1585116000000"),
    ],
)
def test_spellings_of_a_time_agree(spelled):
    times = parse_times(["", *spelled, "unknown"])
    expected = np.array(["NaT", "2020-03-04T18:00", "2020-03-25T06:00", "NaT"], "datetime64[s]")
    np.testing.assert_array_equal(times.values, expected)
    assert not times.is_ambiguous


def test_an_ambiguous_date_is_said_and_can_be_turned(load):
    days = {"A1": "01/03/2020", "A2": "02/03/2020", "A3": "04/03/2020"}
    content = text("order,product,date", [(a, b, days[a]) for a, b, *_ in LINES])
    data = load(content)
    assert str(data.times.values[0]) == "2020-03-01T00:00:00"
    assert any("day_first" in notice for notice in data.notices)
    assert str(load(content, day_first=False).times.values[0]) == "2020-01-03T00:00:00"


def test_a_bare_time_of_day_does_not_depend_on_today():
    times = parse_times(["10:30", "9:05 pm"]).values.astype(str).tolist()
    assert times == ["1970-01-01T10:30:00", "1970-01-01T21:05:00"]


def test_a_value_that_nearly_every_line_has_is_no_category(tmp_path):
    lines = [
        f"I{line // 4},item {line % 10},aisle {line % 2},{'gift' if line % 11 == 10 else 'plain'}"
        for line in range(200)
    ]
    (tmp_path / "orders.csv").write_text("\n".join(["invoice,product,aisle,wrapping", *lines]))
    data = read(tmp_path / "orders.csv", key_columns="invoice", item_columns="product")
    assert [category.name for category in data.categories] == ["aisle"]


def test_items_own_amounts_add_up_to_the_total(load):
    data = load(text("order,product,category,quantity,UnitPrice,date", LINES))
    own = dict(zip(data.items, data.item_amounts, strict=True))
    assert own == {"brie": 4.0, "milk": 4.5, "pear": 0.25, "plum": 2.5}
    assert data.item_amounts.sum() == data.amounts.values.sum()


def test_customers_places_and_stock_codes_are_told_from_the_cells(load):
    chance = random.Random(0)
    rows = []
    for order in range(400):
        person, payment = chance.randrange(60), chance.choice(["cash", "card", "cheque"])
        for item in chance.sample(range(12), 3):
            town = ["Aston", "Brill", "Cowes"][person % 3]
            rows.append((order, payment, town, f"P{person}", f"X{item}", "abcdefghijkl"[item] * 3))
    content = text("order,zz,yy,xx,ww,product", rows)
    data = load(content)
    assert (data.customers.name, data.places.name) == ("xx", "yy")
    assert data.stock_codes.values[data.stock_codes.codes[data.items.index("ccc")]] == "X2"
    data = load(content, customer_column="none", place_column="zz")
    assert (data.customers, data.places.name) == (None, "zz")


def test_baskets_of_one_size_are_no_table_but_coded_rows_are():
    chance = random.Random(0)
    themes = [[f"{theme}.{item}" for item in range(8)] for theme in range(3)]
    baskets = read([chance.sample(chance.choice(themes), 5) for _ in range(600)])
    coded = read([list(map(chance.choice, (theme[:3] for theme in themes))) for _ in range(600)])
    assert baskets.has_even_sizes
    assert (baskets.is_tabular, coded.is_tabular) == (False, True)
