"""Repeated measurements have a key and varying numbers, as order lines do, but are a table."""

import random

import pytest

from ruleatlas.core import read


def written(tmp_path, header, row):
    rng = random.Random(0)
    lines = [row(rng, group, step) for group in range(1, 41) for step in range(rng.randint(3, 8))]
    (file := tmp_path / "data.csv").write_text("\n".join([header, *lines]))
    return file


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("chick,days,grams", lambda r, g, s: f"{g},{7 * s},{40 + 25 * s + r.randrange(30)}"),
        ("plot,dose,crop", lambda r, g, s: f"P{g},{100 * s + 100},{r.uniform(5, 50):.1f}"),
        ("patient,pulse,sugar", lambda r, g, s: f"{g},{r.randint(50, 120)},{r.randint(70, 200)}"),
        ("grams,feed", lambda r, g, s: f"{r.randint(100, 900)},{['oats', 'rye', 'soy'][g // 14]}"),
    ],
)
def test_they_are_a_table_unless_the_user_says_otherwise(tmp_path, header, row):
    data = read(file := written(tmp_path, header, row))
    assert data.layout == "table"
    assert read(file, layout="long").layout == "long"
    assert read(file, layout="long").account.settings["key_columns"] != ("crop",)


def test_a_panel_of_firms_and_years_is_a_table(load):
    rng = random.Random(0)
    rows = (f"{100 + n // 5},{2015 + n % 5},{rng.randint(5, 400)}" for n in range(800))
    assert load("\n".join(["firm,year,staff", *rows])).layout == "table"


@pytest.mark.parametrize(
    ("header", "more"),
    [
        ("tilaus,tuote", lambda r, code: ""),
        ("tilaus,tuote,kpl", lambda r, code: f",{r.randint(1, 4)}"),
        ("tilaus,tuote,hinta", lambda r, code: f",{code / 8:.2f}"),
        ("tilaus,tuote,kpl,yht", lambda r, code: f",{r.randint(1, 4)},{r.uniform(1, 90):.2f}"),
        ("customer,code,grams", lambda r, code: f",{r.uniform(1, 90):.2f}"),
    ],
)
def test_order_lines_with_item_numbers_and_unknown_titles_stay_so(tmp_path, header, more):
    def row(rng, order, step):
        code = 500 + 5 * step + rng.randrange(5)
        return f"{order},{code}{more(rng, code)}"

    data = read(written(tmp_path, header, row))
    assert (data.layout, len(data)) == ("long", 40)
    assert all(item.startswith("5") for item in data.items)
