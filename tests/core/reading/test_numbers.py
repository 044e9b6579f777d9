import math

import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import SettingError, read
from ruleatlas.core.data.columns import range_names
from ruleatlas.core.reading.numbers import (
    decimal_marks,
    parse_cuts,
    parse_number,
    parse_numbers,
    pinned_ranges,
    round_cuts,
    roundest,
)


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("-1.5e2", "point", -150),
        (".5", "point", 0.5),
        ("1,234.5", "point", 1234.5),
        ("1.234,5", "comma", 1234.5),
        ("1\xa0234,5 €", "comma", 1234.5),
        ("$1'200", "point", 1200),
        ("R$ 1.234,50", "comma", 1234.5),
        ("-R$\xa012,50", "comma", -12.5),
        ("US$12", "point", 12),
        ("CHF 1'200.50", "point", 1200.5),
        ("Rs. 250", "point", 250),
        ("Rp15.000", "comma", 15000),
        ("RM12.50", "point", 12.5),
        ("₹1,200", "point", 1200),
        ("1,200円", "point", 1200),
        ("−3", "point", -3),
        ("(3)", "point", -3),
        ("3-", "point", -3),
        ("１２%", "point", 12),
    ],
)
def test_numbers_as_people_write_them(text, mark, number):
    assert parse_number(text, mark) == number


@pytest.mark.parametrize("text", ["", "007", "1_000", "1 2", "inf", "9+", "1-9", "1,23", "9" * 16])
def test_what_is_no_number(text):
    assert math.isnan(parse_number(text, "point"))


@pytest.mark.parametrize("text", ["RM 12", "RM12", "RS100", "SKU 12", "hours 12.5", "12 USD 3"])
def test_letters_that_are_no_currency(text):
    assert math.isnan(parse_number(text, "point"))


@pytest.mark.parametrize("mark", ["point", "comma"])
@pytest.mark.parametrize("odd", ["5", "", "007", "1,234", "1.234", "1\n2", "9" * 16, "1.", "-0"])
def test_a_column_is_read_as_its_cells_are(mark, odd):
    texts = [f"{n - 300}{'.,'[mark == 'comma']}25" for n in range(600)] + [odd, "12"]
    expected = [parse_number(text, mark) for text in texts]
    np.testing.assert_array_equal(parse_numbers(texts, mark), expected)


def test_a_column_settles_its_decimal_mark():
    assert decimal_marks(["1,234", "2,5"]) == ["comma"]
    assert decimal_marks(["1,234", "2.5"]) == ["point"]
    assert decimal_marks(["1,234", "7"]) == ["point", "comma"]


def named_ranges(numbers, weights, bins):
    values, places = np.unique(numbers, return_inverse=True)
    cuts = round_cuts(values, np.bincount(places, weights), bins)
    return np.searchsorted(cuts, numbers, "right"), range_names(values, cuts)


def names(numbers, bins=4):
    return named_ranges(np.array(numbers, float), np.ones(len(numbers)), bins)[1]


def test_ranges_are_round_and_readable():
    assert names(range(100)) == ["under 20", "20 to 49", "50 to 69", "70 or more"]
    assert names(np.arange(100) / 100, 3) == ["under 0.3", "0.3 to under 0.7", "0.7 or more"]
    assert names([0] * 900 + list(range(1, 101)), 3) == ["0", "1 to 49", "50 or more"]
    assert names([5, 5]) == ["5"]


def holds(name, number):
    match name.split():
        case ["under", high]:
            return number < float(high)
        case [low, "or", "more"]:
            return float(low) <= number
        case [low, "to", "under", high]:
            return float(low) <= number < float(high)
        case [low, "to", high]:
            return float(low) <= number <= float(high)
    return math.isclose(float(name), number)


@pytest.mark.parametrize("seed", range(60))
def test_each_number_is_in_the_range_that_names_it(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.standard_t(2, rng.integers(1, 200)) * 10.0 ** rng.integers(-6, 9)
    numbers = numbers.round(rng.choice([0, 2, 12]))
    bins = int(rng.integers(2, 9))
    ranges, found = named_ranges(numbers, rng.integers(1, 9, len(numbers)), bins)
    assert len(set(found)) == len(found) == len(set(ranges)) <= bins
    assert all(holds(found[at], number) for at, number in zip(ranges, numbers, strict=True))


def test_a_numeric_column_keeps_odd_cells_and_drops_missing_ones(load):
    cells = [*range(40), "n/a", "n/a", "unknown"]
    data = load(
        "size,kind\n"
        + "\n".join(f"{cell}.5,u" if isinstance(cell, int) else f"{cell},v" for cell in cells),
        bins=2,
    )
    assert data.items == ("kind=u", "kind=v", "size=20 or more", "size=under 20", "size=unknown")
    assert "Left out 2 missing numbers in size: “n/a”." in data.notices


def test_ranges_share_out_the_rows_and_not_the_distinct_numbers(tmp_path):
    ages = [*range(10, 20)] * 8 + [*range(20, 100)]
    (tmp_path / "people.csv").write_text("age,town\n" + "".join(f"{age},York\n" for age in ages))
    data = read(tmp_path / "people.csv", layout="table", bins=2)
    assert set(data.items) - {"town=York"} == {"age=under 20", "age=20 or more"}


@pytest.mark.parametrize("seed", range(40))
def test_cuts_are_those_of_a_search_through_all_values(seed):
    rng = np.random.default_rng(seed)
    values = np.unique(rng.integers(0, 500, rng.integers(2, 80))).astype(float)
    weights, bins = np.ceil(rng.pareto(0.7, len(values))), int(rng.integers(2, 12))
    cuts, start = [], 0
    for remaining in range(bins, 1, -1):
        share = weights[start:].sum() / remaining
        miss = {at: abs(weights[start:at].sum() - share) for at in range(start + 1, len(values))}
        if miss:
            near = [at for at in miss if miss[at] <= max(min(miss.values()), share / 5)]
            ends = values[[near[0] - 1, near[-1], min(miss, key=miss.get)]]
            cuts.append(roundest(*ends.tolist()))
            start = int(np.searchsorted(values, cuts[-1]))
    assert round_cuts(values, weights, bins) == cuts


@pytest.mark.parametrize(
    ("typed", "cuts"),
    [
        ("20,000", (20_000,)),
        ("50,000, 20,000", (20_000, 50_000)),
        ("10,20,30", (10, 20, 30)),
        ("0.5; 1,200.5;", (0.5, 1200.5)),
        ("30 45", (30, 45)),
        ("-5, $1,000,000", (-5, 1e6)),
    ],
)
def test_cuts_as_people_type_them(typed, cuts):
    assert parse_cuts(typed) == cuts


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [
        ("age: 1,5", "could be one number or two"),
        ("age: young", "is no number"),
        ("age:", "takes 1 to 99 cuts"),
        ("30, 45", "a column and its cuts"),
        ("height: 30", "no column 'height'"),
    ],
)
def test_cuts_that_cannot_be_used_say_why(ranges, cause):
    with pytest.raises(SettingError, match=cause):
        read(pd.DataFrame({"age": [1, 2], "town": "York"}), layout="table", ranges=[ranges])


def people(ages):
    rows = [[age, age % 5, "York" if age % 2 else "Hull"] for age in ages]
    return pd.DataFrame(rows * 2, columns=["Age: years", "calls", "town"])


def test_given_cuts_are_used_even_for_a_few_numbers():
    data = read(people(range(100)), layout="table", ranges=["age: years: 18, 65", "calls: 3"])
    assert {item for item in data.items if "town" not in item} == {
        *(f"Age: years={name}" for name in ("under 18", "18 to 64", "65 or more")),
        *("calls=under 3", "calls=3 or more"),
    }


def test_pinned_ranges_give_newer_rows_the_same_items():
    earlier, rows = read(people(range(100)), layout="table"), people([*range(100), *range(60, 400)])
    assert read(rows, layout="table").items != earlier.items
    assert read(rows, layout="table", ranges=pinned_ranges(earlier.columns)).items == earlier.items
