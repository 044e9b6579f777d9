"""Columns that are a basket's first item, its second and so on, and columns that only look so."""

import random

import pytest

from ruleatlas.core import InputError
from tests.core.reading.writing import WORDS, baskets_of, canonical

TOWNS = ["Rome", "Oslo", "Bern", "Riga", "Graz", "Lyon"]


def drawn(count=60, least=1, most=4, stock=WORDS):
    rng = random.Random(count)
    return [rng.sample(stock, rng.randint(least, most)) for _ in range(count)]


def filled(basket, width=4, blank=""):
    return basket + [blank] * (width - len(basket))


def text_of(header, rows):
    return "\n".join([*filter(None, [header]), *(",".join(map(str, row)) for row in rows)])


def name(number):
    return "".join(random.Random(number).choices("bcdfglmnaeiou", k=8))


# Each gives a header, and a row from its number and its basket.
SHAPES = {
    "one title": ("items", lambda n, b: b),
    "a list after a customer": ("customer,items", lambda n, b: [f"C{n % 9}", *b]),
    "unfamiliar titles": ("eka,toka,kolmas,neljas", lambda n, b: filled(b)),
    "NA in the empty slots": ("eka,toka,kolmas,neljas", lambda n, b: filled(b, blank="NA")),
    "an empty last slot": ("s1,s2,s3,s4,s5", lambda n, b: filled(b, 5)),
    "a code before the slots": ("kauppa,s1,s2,s3,s4", lambda n, b: [name(n % 15), *filled(b)]),
    "a rare remark after the slots": (
        "eka,toka,kolmas,neljas,id,huom",
        lambda n, b: [*filled(b), n, "late" if n == 5 else ""],
    ),
    "a rare date after the slots": (
        "eka,toka,kolmas,neljas,huom",
        lambda n, b: [*filled(b), "2024-03-01" if n == 5 else ""],
    ),
    "a town after the slots": (
        "eka,toka,kolmas,neljas,kaupunki",
        lambda n, b: [*filled(b), TOWNS[n % 2]],
    ),
    "an empty column before": ("", lambda n, b: [n + 7, "", *b]),
    "a name before": ("", lambda n, b: [name(n), *b]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_slots_give_the_baskets_and_nothing_else_does(load, shape):
    header, row = SHAPES[shape]
    data = load(text_of(header, map(row, range(60), drawn())))
    assert baskets_of(data) == canonical(drawn())


@pytest.mark.parametrize("header", ["items", "id,items"])
def test_a_few_lists_among_single_items_are_lists(load, header):
    baskets = [basket[: 1 if n % 8 else None] for n, basket in enumerate(drawn(least=2))]
    rows = ([n] * ("," in header) + basket for n, basket in enumerate(baskets))
    assert baskets_of(load(text_of(header, rows))) == canonical(baskets)


def test_dates_before_numbered_items_are_no_items(load):
    baskets = drawn(stock=list(map(str, range(100, 120))))
    rows = ([f"2024-03-{n % 28 + 1:02}", *basket] for n, basket in enumerate(baskets))
    assert baskets_of(load(text_of("", rows))) == canonical(baskets)


def test_names_before_thousands_of_rare_items_are_no_items(load):
    baskets = drawn(300, 2, 4, [name(n) for n in range(5000)])
    rows = ([name(9000 + n), *basket] for n, basket in enumerate(baskets))
    assert baskets_of(load(text_of("", rows))) == canonical(baskets)


@pytest.mark.parametrize(
    "baskets",
    [
        [[name(n), name(100 + n), name(200 + n)][: 2 + n % 2] for n in range(30)],
        [[name(n), *WORDS[: 1 + n % 3]] for n in range(30)] + [[name(99), name(3)]],
        [[str(n), "90", "91"][: 2 + n % 2] for n in (1, 7, 3)],
        [["1", "5"], ["2", "5", "6"]],
        [["7", "tea"]],
        [[str(10**20 + n + k) for k in range(4)] for n in range(9)],
    ],
)
def test_first_items_that_differ_are_still_items(load, baskets):
    data = load(text_of("", baskets), header=False)
    assert sorted(data.sizes) == sorted(map(len, baskets))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("price 1,price 2,price 3", lambda r: filled(r.sample(range(10, 99), r.randint(1, 3)), 3)),
        ("v1,v2,v3", lambda r: [r.choice(TOWNS), r.randrange(900), r.choice(WORDS)]),
        ("v1,v2,v3", lambda r: [r.choice(TOWNS), r.choice(WORDS), r.choice(["red", "blue"])]),
        ("eka,toka,kolmas", lambda r: [r.choice([*c, "", "", ""]) for c in ("ab", "bc", "cd")]),
    ],
)
def test_columns_with_their_own_meaning_are_a_table(load, header, row):
    rng = random.Random(0)
    assert load(text_of(header, (row(rng) for _ in range(80)))).layout == "table"


@pytest.mark.parametrize("header", ["", "s1,s2,s3"])
def test_full_slots_from_a_few_words_are_baskets(load, header):
    baskets = drawn(least=3, most=3, stock=WORDS[:8])
    assert baskets_of(load(text_of(header, baskets))) == canonical(baskets)


@pytest.mark.parametrize("header", ["order,item", "nro,ostos"])
def test_a_few_names_with_a_stray_separator_are_refused_in_order_lines(load, header):
    rows = ([n // 3, WORDS[n % 16], *["green"] * (n == 7)] for n in range(60))
    with pytest.raises(InputError, match="Line 9"):
        load(text_of(header, rows))
