"""The kinds of export that people bring, with their usual titles and with titles unknown."""

import random
from itertools import pairwise

import numpy as np
import pytest

from ruleatlas.core import AtlasError, InputError, SettingError, mine_objects
from ruleatlas.core.reading import AmbiguousFileWarning
from ruleatlas.core.reading.kinds import word_set
from tests.core.reading.writing import baskets_of, canonical

pytestmark = pytest.mark.filterwarnings("error")

WARES = sorted(word_set("kettle mug teapot strainer tray spoon coaster jar sieve whisk ladle pan"))
PRICES = {name: 3.25 + 1.5 * rank for rank, name in enumerate(WARES)}


def text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def orders(rng, count=80, sizes=(1, 2, 2, 3, 5), names=WARES):
    weights = [1 / (rank + 4) for rank in range(len(names))]
    draws = (rng.choices(names, weights, k=rng.choice(sizes)) for _ in range(count))
    return [list(dict.fromkeys(draw)) for draw in draws]


def lines(baskets):
    return [(n, place, name) for n, names in enumerate(baskets) for place, name in enumerate(names)]


def padded(basket, width=5):
    return basket + [""] * (width - len(basket))


def day(number):
    return f"2024-{number // 84 + 1:02}-{number // 3 % 28 + 1:02}"


def mostly_single_lines(rng):
    baskets = orders(rng, 150, (1,) * 9 + (3,))
    rows = [
        (
            f"#{1001 + n}",
            f"u{n % 97}@shop.test",
            *(("", "") if at else ("paid", 10 + n % 7)),
            day(n),
            rng.choice([1, 1, 2]),
            name,
            PRICES[name],
            f"SK-{WARES.index(name)}",
        )
        for n, at, name in lines(baskets)
    ]
    return (
        "Name,Email,Status,Total,Created at,Line quantity,Line name,Line price,SKU",
        rows,
        baskets,
    )


def options_and_payment(rng):
    baskets, extras = orders(rng), [f"{a} {b}" for a in "abcdefgh" for b in ("box", "bow", "tag")]
    rows = [
        (
            n + 1,
            rng.choice(["cash", "card"]),
            rng.choice([*extras, *["NULL"] * 9]),
            name,
            PRICES[name],
        )
        for n, _, name in lines(baskets)
    ]
    return "order,payment,option description,name,price", rows, baskets


def ratings(rng):
    films = [str(int(1.02**number) + number) for number in rng.sample(range(1, 500), 150)]
    baskets = orders(rng, 60, (5, 12, 30), films)
    rows = [
        (n + 1, film, rng.choice([2.5, 3, 4, 4, 5]), 1_300_000_000 + 900_000 * n + at // 2 * 17)
        for n, at, film in lines(baskets)
    ]
    return "userId,movieId,rating,timestamp", rows, baskets


def ratings_on_several_days(rng):
    baskets = orders(rng, 60, (3, 6, 9))
    rows = [
        (n + 1, name, rng.choice([2, 4, 4, 5]), day(n + at * 2)) for n, at, name in lines(baskets)
    ]
    return "user,title,stars,date", rows, baskets


def play_counts(rng):
    bands = [a + b for a in WARES for b in ("s", " heads", " boys", " girls")]
    baskets = orders(rng, 60, (10, 15), bands)
    users = [f"{rng.getrandbits(64):x}" for _ in baskets]
    rows = [(users[n], name, int(rng.lognormvariate(5, 1))) for n, _, name in lines(baskets)]
    return "user,artist,plays", rows, baskets


def melted_slots(rng):
    baskets = orders(rng)
    rows = [(n, at, padded(basket)[at]) for at in range(5) for n, basket in enumerate(baskets)]
    return "index,variable,value", rows, baskets


def melted_onehot(rng):
    baskets = orders(rng)
    rows = [(n + 1, name, name in basket) for name in WARES for n, basket in enumerate(baskets)]
    return "id,variable,value", rows, baskets


def slots_among_details(rng):
    codes = [f"{rng.choice('EIJK')}{rng.randrange(100)}.{rng.randrange(9)}" for _ in range(60)]
    baskets = orders(rng, 200, names=codes)
    rows = [(n, rng.choice("fm"), rng.randint(1, 90), *padded(b)) for n, b in enumerate(baskets)]
    return "visit,sex,age,DX1,DX2,DX3,DX4,DX5", rows, baskets


def ids_before_words(rng):
    baskets = orders(rng)
    return None, [(n // 3, 5 * (n % 3) + 5, len(b), *b) for n, b in enumerate(baskets)], baskets


def pivot_by_number(rng):
    numbers = [str(number) for number in sorted(rng.sample(range(3, 99), 12))]
    baskets = orders(rng, names=numbers)
    rows = [[rng.randint(1, 2) * (number in b) for number in numbers] for b in baskets]
    return None, [numbers, *rows], baskets


def tills_that_restart_each_day(rng):
    baskets = orders(rng, 200)
    rows = [(day(n // 20 * 3), n % 20 + 1, name) for n, _, name in lines(baskets)]
    return "date,receipt,product", rows, baskets


def customers_and_days(rng):
    baskets = orders(rng, 200)
    rows = [(1000 + n % 41, day(n), name) for n, _, name in lines(baskets)]
    return "member,date,item", rng.sample(rows, len(rows)), baskets


def customers_with_long_orders(rng):
    baskets = orders(rng, 60, (30, 40), [a + b for a in WARES for b in WARES])
    rows = [(12_000 + n % 23, f"{day(n)} 10:{n:02}", name) for n, _, name in lines(baskets)]
    return "CustomerID,InvoiceDate,Description", rows, baskets


def numbered_items_with_flags(rng):
    baskets = orders(rng, 150, (2, 6, 12), [str(rng.randrange(1, 50_000)) for _ in range(300)])
    rows = [(7 * n + 1, item, at + 1, rng.randrange(2)) for n, at, item in lines(baskets)]
    return "order_id,product_id,add_to_cart_order,reordered", rows, baskets


def unrated_films(rng):
    baskets = orders(rng, 60, (5, 12, 30), [str(n) for n in rng.sample(range(1, 9_000), 150)])
    rows = [(n + 1, film, rng.choice([-1, 6, 7, 8, 8, 9, 10])) for n, _, film in lines(baskets)]
    return "user_id,film_id,rating", rows, baskets


def sorted_by_product(rng):
    baskets = orders(rng, 200, names=[f"{a} {b}" for a in WARES[:4] for b in WARES])
    codes = {name: 20_000 + rank for rank, name in enumerate(sorted(set().union(*baskets)))}
    rows = sorted((codes[name], name, 5_000 + n) for n, _, name in lines(baskets))
    return "code,name,document", rows, baskets


def refunds_under_any_title(rng):
    baskets = orders(rng)
    rows = [(n + 1, name, f"{PRICES[name]:.2f}") for n, _, name in lines(baskets)]
    rows += [(n + 1, "urn", "-8.25") for n in range(0, 80, 9)]
    return "order,item,net", sorted(rows), baskets


def stock_titled_quantity(rng):
    baskets = orders(rng)
    rows = [
        (n + 1, name, WARES.index(name) % 4 * 20, rng.choice([1, 1, 2]))
        for n, _, name in lines(baskets)
    ]
    return "Order,Product,Quantity,Ordered", rows, baskets


def discounted_pieces(rng):
    baskets = orders(rng)
    rows = [(n + 1, name, rng.choice([0, 1, 1]), PRICES[name]) for n, _, name in lines(baskets)]
    return "Order,Item,Discount Qty,Price", rows, baskets


def plays_moments_apart(rng):
    baskets = orders(rng, 60, (6, 12, 20), [a + b for a in WARES for b in WARES])
    rows = [(f"u{n:03}", f"{day(n)} 10:{at // 2:02}", name) for n, at, name in lines(baskets)]
    return "listener,played,artist", rows, baskets


def few_listeners(rng):
    """Artists are numbered as they first appear, so most of a listener's count up by 1."""
    baskets = [[str(50 * n + at + 51) for at in range(50)] for n in range(9)]
    baskets = [[*rng.sample(baskets[0], 8 * (n > 0)), *b][:50] for n, b in enumerate(baskets)]
    rows = [(n + 2, artist, 9_000 // (at + 1) + n) for n, at, artist in lines(baskets)]
    return "userid,artistid,weight", rows, baskets


def reviews_in_no_order(rng):
    baskets = orders(rng, 200, (1, 2, 5), [f"B{rng.getrandbits(28):07X}" for _ in range(60)])
    rows = [(item, f"A{7919 * n:06X}", rng.choice([2, 4, 5, 5])) for n, _, item in lines(baskets)]
    return "asin,reviewerID,overall", rng.sample(rows, len(rows)), baskets


def dates_and_clocks(rng):
    baskets = orders(rng, 200)
    rows = [(day(n // 9), f"{9 + n % 9}:{n % 53:02}", name) for n, _, name in lines(baskets)]
    return "Date,Time,Item", rows, baskets


def names_beside_their_category(rng):
    baskets = orders(rng, 150, (1, 1, 2), [f"{a} {b}" for a in WARES[:5] for b in WARES])
    rows = [(f"CA-{n + 100}", name.split()[1], name) for n, _, name in lines(baskets)]
    return "Order,Kind,Ware", rows, baskets


def numbered_products_with_prices(rng):
    baskets = orders(rng, 200, names=[str(n) for n in rng.sample(range(1, 78), 60)])
    rows = [
        (10_248 + n, item, f"{int(item) * 7 % 40 + 2.5:.2f}", rng.choice([1, 1, 2, 5]))
        for n, _, item in lines(baskets)
    ]
    return "OrderID,ProductID,UnitPrice,Quantity", rows, baskets


def names_with_coded_items(rng):
    baskets = orders(rng, 100, (2, 6, 15), [f"org{n % 17}/repo{n}" for n in range(200)])
    people = [a + b for a in WARES for b in WARES]
    return "login,repo", [(people[n], name) for n, _, name in lines(baskets)], baskets


KINDS = [
    names_with_coded_items,
    dates_and_clocks,
    names_beside_their_category,
    numbered_products_with_prices,
    sorted_by_product,
    discounted_pieces,
    plays_moments_apart,
    unrated_films,
    refunds_under_any_title,
    stock_titled_quantity,
    mostly_single_lines,
    options_and_payment,
    ratings,
    ratings_on_several_days,
    play_counts,
    melted_slots,
    melted_onehot,
    slots_among_details,
    ids_before_words,
    pivot_by_number,
    tills_that_restart_each_day,
    customers_and_days,
    customers_with_long_orders,
    numbered_items_with_flags,
]
TITLED_KINDS = [kind for kind in KINDS if kind(random.Random(0))[0]]


def written(kind, seed, is_titled):
    header, rows, baskets = kind(random.Random(seed))
    if header and not is_titled:
        header = ",".join(f"z{letter}z" for letter in "abcdefghijk"[: len(rows[0])])
    return text(header or "", rows).lstrip(), canonical(baskets)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("is_titled", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_read_with_no_question(load, kind, is_titled, seed):
    content, baskets = written(kind, seed, is_titled)
    data = load(content)
    assert baskets_of(data) == baskets
    assert baskets_of(load(content, **data.account.settings)) == baskets


def logins(rng):
    baskets = orders(rng, 20, (2, 6, 15), [f"org{n % 17}/repo{n}" for n in range(200)])
    people = [f"{first} {last}".title() for first in WARES for last in WARES]
    baskets[0].insert(0, "org3/rare")
    rows = [(people[n], name, f"{day(n)}T{at:02}:{n:02}:30") for n, at, name in lines(baskets)]
    return "login,repo,starred", rows, baskets


def numbered_customers_with_flags(rng):
    rows = [
        (number, *(int(name in basket) for name in WARES))
        for number, basket in zip(rng.sample(range(10**6), 80), orders(rng), strict=True)
    ]
    return ",".join(["kundnr", *WARES]), rows, None


@pytest.mark.parametrize("kind", [*TITLED_KINDS, logins, numbered_customers_with_flags])
@pytest.mark.parametrize("titles", ["", "#", ",Unnamed: 0"])
def test_a_frames_index_changes_nothing(load, kind, titles):
    header, rows, _ = kind(random.Random(0))
    plain = load(text(header, rows))
    numbered = [(*(n for _ in titles.split(",")), *row) for n, row in enumerate(rows)]
    indexed = load(text(f"{titles},{header}", numbered))
    assert baskets_of(indexed) == baskets_of(plain)


def test_prices_without_their_last_zeros_are_still_prices(load):
    def cells(rng, count, price):
        return 24 * count, price if price < 8 else price + 0.25

    assert asked(load, sales("kpl,hinta", cells)[0])[0].amounts.name == "kpl × hinta"


def test_users_hold_the_items_and_not_items_the_users(load):
    content, baskets = written(few_listeners, 0, is_titled=True)
    assert baskets_of(load(content)) == baskets
    content, baskets = written(reviews_in_no_order, 0, is_titled=True)
    assert baskets_of(asked(load, content)[0]) == baskets


def test_numbered_slots_are_no_count(load):
    rng = random.Random(0)
    draws = [list(map(str, sorted(rng.sample(range(1, 50), 6)))) for _ in range(120)]
    data = load(text("Draw,N1,N2,N3,N4,N5,N6", [(n + 1, *draw) for n, draw in enumerate(draws)]))
    assert baskets_of(data) == canonical(draws)


def test_small_counts_beside_flags_are_no_items_unless_they_stand_among_them(load):
    rng = random.Random(0)
    rows = [
        [rng.choice([0, 0, 1, 2, 3]), *(int(name in basket) for name in WARES)]
        for basket in orders(rng, 200)
    ]
    for row in rows:
        row[5] *= rng.choice([1, 2, 2])
    items = load(text(",".join(["children", *WARES]), rows)).items
    assert set(items) == {*WARES, *(f"children={n}" for n in range(4))}


def test_prices_with_one_decimal_show_returns_under_any_title(load):
    baskets = orders(random.Random(0))
    rows = [(n + 1, name, WARES.index(name) + 0.5) for n, _, name in lines(baskets)]
    data = load(text("kuitti,tuote,netto", [*rows, (900, "urn", -7.5), (901, "mug", -5.5)]))
    assert baskets_of(data) == canonical(baskets)


def sales(header, cells):
    """Order lines with further cells, and each line's item and quantity."""
    rng = random.Random(0)
    sold = [(n, name, rng.choice([1, 1, 2, 3])) for n, _, name in lines(orders(rng))]
    rows = [(n + 1, name, *cells(rng, count, PRICES[name])) for n, name, count in sold]
    return text(f"order,product,{header}", rows), sold


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("qty,price", lambda r, q, p: (q, p)),
        ("qty,price", lambda r, q, p: (q, q * p)),
        ("qty,amount", lambda r, q, p: (q, p)),
        ("amount,price", lambda r, q, p: (q, p)),
        ("kpl,hinta", lambda r, q, p: (q, p)),
        ("kpl,yhteensa", lambda r, q, p: (q, q * p)),
        ("price,total", lambda r, q, p: (p, q * p)),
        ("Returned Qty,Qty Sold,price", lambda r, q, p: (int(r.random() < 0.1), q, p)),
        ("Units in Stock,Units,price", lambda r, q, p: (int(7 * p) % 5, q, p)),
        (
            "Total Discounts,Total Tax,Total Paid",
            lambda r, q, p: (r.choice([0, 1.5]), p / 5, q * p),
        ),
        ("kpl,hinta", lambda r, q, p: (f"{q}.00", p)),
        ("kpl,hinta", lambda r, q, p: (q, f'"{p:.2f} €"'.replace(".", ","))),
        ("kpl,hinta,yhteensa", lambda r, q, p: (q, int(p * 4), q * p)),
        ("qty,Total Cost,Takings", lambda r, q, p: (q, f"{0.6 * q * p:.2f}", q * p)),
        ("qty,Total Points,Paid", lambda r, q, p: (q, q * int(40 * p), q * p)),
        ("kpl,vero,netto", lambda r, q, p: (q, f"{0.24 * q * p:.2f}", q * p)),
        ("Sold,Quantity,price", lambda r, q, p: (q, int(r.random() < 0.1), p)),
        ("Total Savings,Total Paid", lambda r, q, p: (round(r.random(), 2), q * p)),
    ],
)
def test_the_value_comes_from_the_right_column(load, header, cells):
    content, sold = sales(header, cells)
    data = load(content)
    assert data.item_counts.sum() == len(sold)
    assert data.amounts.values.sum() == sum(count * PRICES[name] for _, name, count in sold)


@pytest.mark.parametrize("header", ["amount", "qty,amount"])
def test_a_negative_amount_is_a_return_unless_it_is_ignored(load, header):
    def cells(rng, count, price):
        return (count, price * (-3 if count == 3 else count))[-1 - header.count(",") :]

    content, sold = sales(header, cells)
    assert load(content).item_counts.sum() == sum(count < 3 for *_, count in sold)
    assert load(content, ignore_columns="amount").item_counts.sum() == len(sold)


def test_ids_and_measurements_beside_onehot_columns_are_no_flags(load):
    rng = random.Random(0)
    baskets = orders(rng, 200)
    rows = [
        (
            3 * n + rng.randrange(3),
            rng.randrange(7),
            rng.randrange(6, 23),
            *(int(w in b) for w in WARES),
        )
        for n, b in enumerate(baskets)
    ]
    data = load(text(",".join(["kunde", "weekday", "hour", *WARES]), rows))
    assert {item.partition("=")[0] for item in data.items if "=" in item} == {"weekday", "hour"}
    assert {item for item in data.items if "=" not in item} == set(WARES)


def test_a_date_and_a_time_in_two_columns_are_one(load):
    data = load(
        "order,hour,day,item\n1,9:25 pm,13/06/2024,tea\n1,9:26 pm,13/06/2024,jam\n2,,14/06/2024,tea"
    )
    assert data.times.values.astype(str).tolist() == ["2024-06-13T21:25:00", "2024-06-14T00:00:00"]


def test_a_surveys_second_header_row_names_only_the_options(load):
    rows = [
        (n, "Yes" if n % 2 else "No", "Mug" * (n % 3 > 0), "Jar" * (n % 3 < 2)) for n in range(9)
    ]
    data = load(text("Respondent,Tea?,What do you own?,\n,Response,Mug,Jar", rows))
    assert (len(data), list(data.account.columns)) == (9, ["Respondent", "Tea?", "Mug", "Jar"])


def test_a_stray_full_stop_is_merged_and_a_regular_one_is_not(load):
    assert load("mug,No.\n" * 2 + "mug,No\n" * 3 + "mug.,jar,tea\n").items == (
        *("No", "No."),
        *("jar", "mug", "tea"),
    )


def test_titles_with_no_rows_are_refused(load):
    with pytest.raises(InputError, match="no rows"):
        load("colour,shape,height,owner\n")
    assert len(load("colour,shape,height,owner\n", header=False)) == 1


def test_a_given_table_has_a_header_even_if_it_looks_like_data(load):
    rows = [(f"{a}{b}", f"{b}{a}") for a in WARES[:3] for b in WARES[:3]]
    data = load(text("mine,yours", rows), layout="table", item_columns=["mine", "yours"])
    assert len(data) == 9


FREQUENCIES = [(c, s, 10 * n) for n, (c, s) in enumerate((c, s) for c in "uvw" for s in "fm")]


def test_a_count_stands_for_so_many_rows(load):
    data = load(text("deck,sex,Freq", FREQUENCIES))
    plain = load(text("deck,sex", [row[:2] for row in FREQUENCIES for _ in range(row[2])]))
    assert (len(data), baskets_of(data)) == (150, baskets_of(plain))
    assert len(load(text("deck,sex,Freq", FREQUENCIES), layout="table", count_column="none")) == 6
    assert len(load('items,count\n"tea,jam",3\n"jam,rye",2\ntea,1\n"rye,tea",4')) == 10


@pytest.mark.parametrize(
    ("title", "count"),
    [
        ("N1", lambda n: n % 6 + 1),
        ("n", lambda n: "NA" if n == 35 else n % 6 + 1),
        ("n", lambda n: -1 if n == 35 else n % 6 + 1),
        ("n", lambda n: "inf" if n == 35 else n % 6 + 1),
        ("n", lambda n: 20),
    ],
)
def test_a_column_that_cannot_count_rows_is_an_attribute(load, title, count):
    rows = [("abcdefghij"[n % 10], f"w{n // 10 % 10}", n // 100 + 5, count(n)) for n in range(600)]
    data = load(text(f"deck,shift,age,{title}", rows))
    assert (data.layout, len(data)) == ("table", 600)


def test_a_count_beside_measurements_raises_a_question(load):
    rows = [("abcdefg"[n % 7], 40.5 + n * 11 % 30, n * 7 % 9 + 1) for n in range(90)]
    assert [len(data) for data in asked(load, text("plot,height,n", rows))] == [450, 90]


@pytest.mark.parametrize(
    ("count", "error"), [("-1", "Line 3 has “-1”"), ("1.5", "whole"), ("9e11", "limit")]
)
def test_counts_that_cannot_be_are_refused(load, count, error):
    with pytest.raises(AtlasError, match=error):
        load(f"deck,sex,people\nu,f,2\nv,m,{count}", count_column="people")
    with pytest.raises(SettingError, match="one transaction per row"):
        load("order,item,n\n1,tea,2\n1,jam,1", layout="long", count_column="n")


def test_names_come_from_a_second_file(load, tmp_path):
    (names := tmp_path / "products.csv").write_text(
        "aisle_id,aisle,product_id,product_name\n7,dry,7,tea\n7,dry,8,rye\n9,sweet,9,jam\n"
    )
    content = "order_id,product_id,price\n1,7,2.5\n1,8,1.25\n2,9,3\n2,7,2.5\n2,55,1"
    data = load(content, item_names=names)
    assert baskets_of(data) == [("55", "jam", "tea"), ("rye", "tea")]
    np.testing.assert_array_equal(data.item_amounts, [1, 3, 1.25, 5])
    assert "Found no name there for 1 id: “55”." in data.notices
    with pytest.raises(InputError, match="column of the data's ids"):
        load("oil,ham\nham", item_names=names)


@pytest.mark.parametrize("marks", [",.", ";,"])
def test_codes_that_pandas_wrote_as_floats_are_the_same_items(load, marks):
    rows = ",,,401\n,,401.0,272\n99.0,272.0,311.0,401\n,99.0,272.0,311\n,,311.0,99\n"
    content = ("DX4,DX3,DX2,DX1\n" + rows * 4).translate(str.maketrans(",.", marks))
    assert load(content).items == ("272", "311", "401", "99")


def test_numbers_with_one_unit_are_cut_into_ranges(load):
    rows = [("fm"[n % 2], 150 + n * 7 % 30) for n in range(40)]
    with_units = load(text("sex,height", [(sex, f"{height} cm") for sex, height in rows]))
    assert with_units.items == load(text("sex,height", rows)).items


@pytest.mark.parametrize("items", [["shelf"], ["shelf", "product"]])
def test_a_category_that_the_user_names_gives_the_items_of_the_same_orders(load, items):
    content, _ = sales("shelf", lambda rng, count, price: ["uvw"[int(price) % 3] * 3])
    data = load(content, item_columns=items)
    assert (data.layout, len(data)) == ("long", 80)


def test_slots_that_are_seldom_filled_are_slots_too(load):
    baskets = [*orders(random.Random(0), 499, (1, 2, 3, 4)), WARES[:6]]
    data = load(text("first,second,third,fourth,fifth,sixth", [padded(b, 6) for b in baskets]))
    assert baskets_of(data) == canonical(baskets)


@pytest.mark.parametrize(
    "titles",
    [
        [f"I10_DX{n}" for n in range(1, 9)],
        [f"ICD9_DGNS_CD_{n}" for n in range(1, 9)],
        ["PRINC_DIAG_CODE", *(f"OTH_DIAG_CODE_{n}" for n in range(1, 8))],
    ],
)
def test_slots_as_hospitals_title_them(load, titles):
    rng = random.Random(0)
    baskets = orders(rng, 200, range(1, 9), [str(n) for n in rng.sample(range(999, 99_999), 150)])
    rows = [
        (n, rng.randint(0, 90), rng.randint(0, 20), *padded(b, 8)) for n, b in enumerate(baskets)
    ]
    assert baskets_of(load(text(",".join(["key,age,days", *titles]), rows))) == canonical(baskets)


def test_a_surveys_questions_may_repeat_its_titles(load):
    header = "StartDate,Progress,Q1"
    more = 'Start Date,Progress,Do you drink tea?\n{"id":"a"},{"id":"b"},{"id":"c"}'
    rows = [(day(n), 100 - n % 2, ["Daily", "Seldom", "Never"][n % 3]) for n in range(30)]
    assert baskets_of(load(text(f"{header}\n{more}", rows))) == baskets_of(load(text(header, rows)))


def asked(load, content):
    """The data under each answer to the question that a file raises."""
    with pytest.warns(AmbiguousFileWarning):
        question = load(content).account.question
    return [load(content, **answer.settings) for answer in question.answers]


@pytest.mark.parametrize("seed", range(6))
def test_two_columns_of_ids_in_no_telling_order_raise_a_question(load, seed):
    rng = random.Random(seed)
    baskets = orders(rng, 150, names=[str(n) for n in rng.sample(range(1, 2_000), 30)])
    rows = [(name, 10_000 + n) for n, _, name in lines(baskets)]
    rows = sorted(rows) if seed % 2 else rng.sample(rows, len(rows))
    assert canonical(baskets) in map(baskets_of, asked(load, text("towar,zamowienie", rows)))


def test_untitled_codes_before_the_names_that_group_the_rows_raise_a_question(load):
    baskets = orders(random.Random(0), 60, (3, 8), [f"org{n % 7}/repo{n}" for n in range(90)])
    people = [f"{first} {last}".title() for first in WARES for last in WARES]
    rows = [(name, people[n]) for n, _, name in lines(baskets)]
    assert canonical(baskets) in map(baskets_of, asked(load, text("kohde,tekija", rows)))


@pytest.mark.parametrize("seed", range(3))
def test_a_row_for_each_policy_and_year_is_a_table(load, seed):
    rng = random.Random(seed)
    rows = [
        (70_000 + n // 3, 2019 + n % 3, *rng.choices(WARES), rng.choice(["a", "b", "c"]))
        for n in range(300)
    ]
    assert load(text("policy,year,agent,tariff,risk", rows)).layout == "table"


def test_a_rating_is_no_unexplained_column(load):
    rng = random.Random(0)
    baskets = orders(rng, 60, (3, 10, 20), [str(n) for n in rng.sample(range(1, 8_000), 200)])
    rows = [
        (rng.getrandbits(24), 10**6 + 77 * n, name, rng.randint(2005, 2020), rng.randint(5, 10) / 2)
        for n, _, name in lines(baskets)
    ]
    assert baskets_of(load(text("za,zb,zc,zd,ze", rows))) == canonical(baskets)


def test_a_number_that_may_multiply_the_price_raises_a_question(load):
    content, _ = sales("kpl,hinta", lambda rng, count, price: (24 * count, price))
    names = [data.amounts.name for data in asked(load, content)]
    assert names == ["kpl × hinta", "hinta"]


def test_groups_with_much_to_say_and_no_prices_raise_a_question(load):
    rng = random.Random(0)
    rows = [
        (1_000 + n, name, rng.randint(20, 90), rng.choice("uvw") * 3)
        for n, _, name in lines(orders(rng))
    ]
    assert {data.layout for data in asked(load, text("advert,applicant,age,school", rows))} == {
        "long",
        "table",
    }


def test_many_measurements_beside_onehot_columns_raise_a_question(load):
    rng = random.Random(0)
    rows = [
        (*(rng.randint(18, 80) for _ in range(5)), *("FT"[w in b] for w in WARES))
        for b in orders(rng, 200)
    ]
    onehot, table = asked(load, text(",".join(["age,income,hour,days,km", *WARES]), rows))
    assert ({item for item in onehot.items if "=" not in item}, table.layout) == (
        set(WARES),
        "table",
    )


def test_a_quantity_that_is_often_0_raises_a_question(load):
    content, sold = sales("Qty on Hand", lambda rng, count, price: [rng.randrange(30)])
    assert len(sold) in [data.item_counts.sum() for data in asked(load, content)]
    with pytest.warns(AmbiguousFileWarning, match="Some lines have 0 or less in “Qty on Hand”"):
        load(content)


def test_years_are_titles(load):
    rng = random.Random(0)
    rows = [(name, *(round(rng.uniform(1, 99), 1) for _ in range(3))) for name in WARES]
    assert list(load(text("ware,2019,2020,2021", rows)).account.columns)[1] == "2019"


def test_a_flag_that_mixes_1_and_yes_is_one_feature_of_objects(tmp_path):
    def found(yes):
        rows = [(n % 2 and yes[n % 4 // 2], n % 2, int(n % 5 == 0), n % 3 % 2) for n in range(400)]
        rows[0] = ("perhaps", 0, 0, 0)
        (file := tmp_path / "flags.csv").write_text(text("tea,jam,rye,ham", rows))
        return mine_objects(file).features

    assert found(("1", "yes")) == found(("1", "1"))


@pytest.mark.parametrize("mark", [".", "\xa0"])
def test_order_numbers_with_marks_between_thousands_are_still_the_key(load, mark):
    baskets = orders(random.Random(0), 90)
    rows = [(500 + n // 2 % 9, f"70{mark}{n:03}", day(n), name) for n, _, name in lines(baskets)]
    assert baskets_of(load(text("asiakas,kuitti,pvm,tuote", rows))) == canonical(baskets)


def test_an_infinite_amount_is_one_bad_cell(load):
    content, _ = sales("qty,total", lambda rng, count, price: (count, count * price))
    assert load(f"{content}\n99,urn,1,inf").amounts.name == "total"


def test_order_numbers_with_exponents_are_the_key_and_rounded_ones_are_pointed_out(load):
    baskets = orders(random.Random(0), 90)
    rows = [(f"{10_001 + n:.4E}", f"K{n % 9}", day(n), name) for n, _, name in lines(baskets)]
    data = load(text("kuitti,asiakas,pvm,tuote", rows))
    assert baskets_of(data) == canonical(baskets)
    assert "rounded" not in " ".join(data.notices)
    rows = [(f"{5.5e12 + n * 4e6:.5E}", name) for n, _, name in lines(baskets)]
    assert (
        "rounded the numbers in order, as in 5.50000E+12"
        in load(text("order,item", rows)).notices[0]
    )


@pytest.mark.parametrize("spelled", ["R$ {},{}", "CHF {}.{}", "₹{}.{}", "{},{} zł", "RM{}.{}"])
def test_prices_in_any_currency_are_the_value_and_no_items(load, spelled):
    baskets = orders(random.Random(0))
    prices = {name: spelled.format(5 + rank, 25) for rank, name in enumerate(WARES)}
    rows = [(1000 + n, item, 1, prices[item]) for n, _, item in lines(baskets)]
    data = load("\n".join(";".join(map(str, row)) for row in [("NF", "O", "Qty", "Vl"), *rows]))
    assert baskets_of(data) == canonical(baskets)
    assert data.amounts.values.sum() == sum(5.25 + WARES.index(row[1]) for row in rows)


@pytest.mark.parametrize("title", ["made_of", "Description"])
@pytest.mark.parametrize(("joiner", "parts"), [("|", 3), (" and then some ", 9)])
def test_ingredients_and_paragraphs_beside_the_names_are_no_items(load, title, joiner, parts):
    rng = random.Random(0)
    baskets = orders(rng)
    words = [letter * 4 for letter in "abcdefghi"]
    about = {name: joiner.join(rng.sample(words, parts)) for name in WARES}
    rows = [(n, about[item], item) for n, _, item in lines(baskets)]
    data = load(text(f"order,{title},name", rows))
    assert baskets_of(data) == canonical(baskets)


@pytest.mark.parametrize("spell", ["|".join, lambda names: f'"{names}"'])
def test_a_customers_rows_that_each_list_items_are_baskets(load, spell):
    baskets = orders(random.Random(0), 200)
    rows = [(7000 + n // 4, day(n), spell(names)) for n, names in enumerate(baskets)]
    assert baskets_of(load(text("customer_id,date,products", rows))) == canonical(baskets)


@pytest.mark.parametrize("above", [[], ["Start,Id,Which ones?", "{start},{id},{which}"]])
@pytest.mark.parametrize("zone", ["", " GMT+1", " EST"])
def test_a_forms_answers_have_a_header(load, above, zone):
    baskets = orders(random.Random(0))
    rows = [
        (f"{day(n)} 9:{n % 60:02}:00 PM{zone}", f"R_{n}", ";".join(b))
        for n, b in enumerate(baskets)
    ]
    data = load(text("\n".join(["Timestamp,ResponseId,Q1", *above]), rows))
    assert baskets_of(data) == canonical(baskets)


def test_slots_may_have_their_number_inside_the_title(load):
    rng = random.Random(0)
    picks = [rng.sample(range(1, 400, 7), 5) for _ in range(200)]
    header = ",".join(["gameId", *(f"t1_champ{n}id" for n in range(1, 6))])
    data = load(text(header, [(50_000 + 9 * n, *row) for n, row in enumerate(picks)]))
    assert baskets_of(data) == canonical(map(str, row) for row in picks)


@pytest.mark.parametrize(("total", "none"), [("All", 0), ("Grand Total", "")])
def test_a_pivot_tables_totals_are_neither_items_nor_a_basket(load, total, none):
    baskets = orders(random.Random(0))
    flags = [[int(name in basket) for name in WARES] for basket in baskets]
    rows = [(1000 + n, *(one or none for one in row), sum(row)) for n, row in enumerate(flags)]
    rows.append((total, *map(sum, zip(*flags, strict=True)), sum(map(sum, flags))))
    assert baskets_of(load(text(",".join(["order", *WARES, total]), rows))) == canonical(baskets)


def test_the_total_below_each_order_is_no_item_but_a_product_of_that_name_is(load):
    baskets, rows = orders(random.Random(0)), []
    for n, names in enumerate(baskets):
        rows += [(1000 + n, name, PRICES[name]) for name in names]
        rows.append((1000 + n, "Total", sum(map(PRICES.get, names))))
    data = load(text("order,product,amount", rows))
    assert baskets_of(data) == canonical(baskets)
    assert data.amounts.values.sum() == sum(row[2] for row in rows) / 2
    some = [row for row in rows if row[1] != "Total" or row[0] % 3 == 0]
    assert "Total" in load(text("order,product,amount", some)).items


def test_periods_that_each_start_where_the_last_stopped_are_a_table(load):
    rng, rows = random.Random(0), []
    for person in range(1, 120):
        days = [0, *sorted(rng.sample(range(1, 900), rng.choice([1, 1, 2, 3])))]
        rows += [(person, *spell, rng.randint(0, 1)) for spell in pairwise(days)]
    assert load(text("id,start,stop,event", rows)).layout == "table"


def order_lines():
    baskets = orders(random.Random(0), names=[*WARES, "salt, fine"])
    rows = [(str(1000 + n), name, "1") for n, _, name in lines(baskets)]
    return [("order", "product", "qty"), *rows], canonical(baskets)


@pytest.mark.parametrize("mark", ["~", "^", "\x01", "::"])
def test_a_rare_separator_is_found_where_it_splits_every_line_alike(load, mark):
    rows, baskets = order_lines()
    assert baskets_of(load("\n".join(map(mark.join, rows)))) == baskets
    assert load("a~b,c\nd,a~b\nc,d\ne~f~g,c\n").items == ("a~b", "c", "d", "e~f~g")


@pytest.mark.parametrize("mark", [",", ";"])
def test_lines_that_a_spreadsheet_put_in_one_cell_are_split(load, mark):
    rows, baskets = order_lines()
    inner = [mark.join(f'""{cell}""' if "," in cell else cell for cell in row) for row in rows]
    content = "\n".join(f'"{line}"' for line in inner)
    assert baskets_of(load(content)) == baskets_of(load(content, separator="comma")) == baskets
    assert inner[1] in load(content, list_separator="none").items


@pytest.mark.parametrize("address", ["https://shop.example/{}", "spotify:track:{}"])
def test_addresses_beside_the_names_are_no_items(load, address):
    baskets = orders(random.Random(0))
    rows = [(n, address.format(item), item) for n, _, item in lines(baskets)]
    assert baskets_of(load(text("order,product_url,name", rows))) == canonical(baskets)
