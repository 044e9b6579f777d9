import gzip
import json
import random
from collections import Counter

import pandas as pd
import pytest

from ruleatlas.cli import main
from ruleatlas.core import InputError, read
from ruleatlas.core.reading.several import Several

PRODUCTS = [f"{colour} {thing}" for colour in ("red", "blue", "tan") for thing in "abcdefghij"]


def orders(seed, numbers, month=1):
    rng = random.Random(seed)
    return pd.DataFrame(
        {"order": number, "date": f"2024-{month:02}-{number % 28 + 1:02}", "product": product}
        | {"quantity": rng.randint(1, 3), "price": len(product) + 0.5}
        for number in numbers
        for product in rng.sample(PRODUCTS, rng.randint(1, 5))
    )


def baskets(seed, count):
    rng = random.Random(seed)
    return [sorted(rng.sample(PRODUCTS, rng.choice([1, 1, 2, 4, 6]))) for _ in range(count)]


def people(seed, ids):
    rng = random.Random(seed)
    kinds = {"plan": "abc", "region": "nesw", "device": "xyz", "channel": "pq"}
    return pd.DataFrame(
        {"id": f"C{id}"} | {name: name[:2] + rng.choice(values) for name, values in kinds.items()}
        for id in ids
    )


def held(data):
    return Counter(map(data.transaction, range(len(data))))


def same(data, *sources):
    alone = [read(source) for source in sources]
    if data.amounts:
        assert data.amounts.values.sum() == sum(one.amounts.values.sum() for one in alone)
    return held(data) == sum(map(held, alone), Counter())


@pytest.fixture
def saved(tmp_path):
    def save(*frames, **how):
        for number, frame in enumerate(frames, 9):
            frame.to_csv(tmp_path / f"part{number}.csv", index=False, **how)
        return [tmp_path / f"part{number + 9}.csv" for number in range(len(frames))]

    return save


ORDERS = orders(0, range(100, 300))


@pytest.mark.parametrize(
    "cuts",
    [
        [(0, 301), (301, None)],  # in the middle of an order
        [(0, 301), (0, None)],
        [(0, 400), (250, None)],
        [(0, None), (0, 301)],
        [(0, 200), (200, 400), (0, 500), (450, None)],
        [(0, None), (0, None)],
    ],
)
def test_an_order_counts_once_however_the_exports_were_cut(saved, cuts):
    assert ORDERS.order[300] == ORDERS.order[301]
    assert same(read(saved(*(ORDERS[start:stop] for start, stop in cuts))), ORDERS)


@pytest.mark.parametrize("columns", [["order", "product"], list(ORDERS)])
def test_lines_dealt_to_the_files_at_random_are_joined(columns):
    dealt = ORDERS[columns].sample(frac=1, random_state=1)
    assert same(read([dealt[:300], dealt[300:]]), ORDERS[columns])


def test_so_are_those_of_long_orders_that_every_file_has_from_the_first_on():
    rng = random.Random(0)
    lines = [(number, product) for number in range(1, 60) for product in rng.sample(PRODUCTS, 8)]
    frame = pd.DataFrame(lines, columns=["order", "product"])
    assert same(read([frame[::2], frame[1::2]]), frame)


def test_a_customer_s_visits_in_two_months_are_one_basket():
    months = [orders(month, range(1, 60), month)[["order", "date", "product"]] for month in (1, 2)]
    for frame in months:
        frame["date"] = [f"{date[:8]}{row % 28 + 1:02}" for row, date in enumerate(frame.date)]
    data = read(months, key_columns="order")
    assert len(data) == 59
    assert held(data) == held(read(pd.concat(months), key_columns="order"))


def test_a_line_that_both_halves_of_an_order_have_counts_once():
    assert same(read([ORDERS[ORDERS.index % 3 > 0], ORDERS[ORDERS.index % 3 < 2]]), ORDERS)


def test_the_latest_file_has_the_last_word():
    newer = ORDERS.drop(index=300).assign(quantity=1)
    data = read([ORDERS[:400], newer])
    assert same(data, newer)
    old = ORDERS[:400].order.nunique()
    assert f"Counted once {old} baskets in more than one file" in " ".join(data.notices)
    assert data.source_index.tolist() == [0] * old + [1] * (200 - old)


@pytest.mark.parametrize("columns", [["order", "product"], list(ORDERS)])
def test_numbers_that_begin_again_are_other_orders(columns):
    months = [orders(month, range(1, 80 + month), month)[columns] for month in (1, 2, 3)]
    data = read(months)
    assert same(data, *months)
    assert Counter(data.source_index.tolist()) == {0: 80, 1: 81, 2: 82}


def test_a_key_on_the_first_line_only(saved):
    sparse = ORDERS.assign(order=ORDERS.order.astype(str).mask(ORDERS.order.duplicated(), ""))
    first = sparse[ORDERS.order < 200]
    assert same(read(saved(first, sparse)), ORDERS)


def test_rows_with_an_id_are_replaced_and_rows_with_a_number_are_not():
    first = people(0, range(100))
    newer = pd.concat([first[50:].assign(channel="chp"), people(1, range(100, 130))])
    assert same(read([first, newer]), first[:50], newer)
    assert same(read([first, people(2, range(90))]), first, people(2, range(90)))


@pytest.mark.parametrize("seed", range(5))
def test_without_a_key_only_a_plain_overlap_is_a_repeat(seed):
    every = baskets(seed, 300)
    shuffled = random.Random(seed).sample(every, len(every))
    for parts in [(every[:200], every), (every[:200], every[150:]), (every[100:], every[:150])]:
        assert same(read(Several(parts)), every)
    assert same(data := read(Several([every[:200], shuffled])), every)
    assert Counter(data.source_index.tolist()) == {0: 200, 1: 100}
    assert same(read(Several([every, baskets(99, 3000)])), every, baskets(99, 3000))
    small, large = (people(n, range(size)).drop(columns="id") for n, size in [(0, 200), (1, 900)])
    assert same(read([small, large]), small, large)


def test_a_folder_is_read_in_the_order_of_its_names(saved, tmp_path):
    newer = ORDERS.assign(quantity=1)
    _, last = saved(ORDERS[:400], newer)
    last.with_suffix(".csv.gz").write_bytes(gzip.compress(last.read_bytes()))
    last.unlink()
    for name in ("README.md", ".hidden.csv", "_SUCCESS"):
        (tmp_path / name).write_text("Not data")
    data = read(tmp_path)
    assert same(data, newer)
    assert "Left out 1 file of another kind: “README.md”." in data.notices
    assert data.account.summary.endswith("from 2 files")


def test_files_may_differ_in_format_order_of_columns_and_rows_above(saved, tmp_path):
    (first,) = saved(ORDERS[:300], sep=";")
    first.write_text("Sales of the shop\n\n" + first.read_text())
    later = ORDERS[300:].iloc[:, ::-1].rename(columns=str.upper).assign(clerk="Ann")
    later.to_parquet(tmp_path / "later.parquet", index=False)
    data = read([str(first), str(tmp_path / "later.parquet")])
    assert same(data, ORDERS)
    assert "Left out 1 column that later.parquet has and part9.csv lacks: “clerk”." in data.notices


def test_a_file_that_was_split_has_one_header(saved):
    first, second = saved(ORDERS[:300], ORDERS[300:])
    second.write_text(second.read_text().partition("\n")[2])
    assert same(read([first, second]), ORDERS)


def test_one_hot_files_may_have_items_of_their_own():
    parts = [baskets(0, 50), [*baskets(1, 60), ["new"]]]
    flags = [pd.Series(map("|".join, part)).str.get_dummies() for part in parts]
    assert same(read(flags), *parts)


def test_a_column_that_no_longer_fits_is_named(saved):
    files = saved(ORDERS[:300], ORDERS[300:].rename(columns={"price": "cost"}))
    with pytest.raises(InputError, match=r"part10.csv lacks the column “price” of part9.*“cost”"):
        read(files)
    assert len(read(files, ignore_columns=["price"])) == 200
    with pytest.raises(InputError, match="part 2 is not laid out like part 1"):
        read(Several([ORDERS, baskets(0, 9)]))


def test_a_bad_file_is_named(saved, tmp_path):
    with pytest.raises(InputError, match=r"^Cannot read \S*gone\.csv: "):
        read([str(saved(ORDERS)[0]), str(tmp_path / "gone.csv")])
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no files"):
        read(tmp_path / "empty")


def test_commands_take_several_files_or_their_folder(saved, tmp_path, capsys):
    files = saved(ORDERS[:400], ORDERS[250:])
    for source in (files, [tmp_path]):
        main(["inspect", *map(str, source), "--json"])
        assert json.loads(capsys.readouterr().out)["transactions"] == 200
    with pytest.raises(SystemExit):
        main(["mine", str(tmp_path), "-o", str(files[1])])
    assert "would be lost" in capsys.readouterr().err
