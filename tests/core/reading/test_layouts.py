"""Small files of each kind, and the baskets that a person would see in them."""

import random

import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import InputError, read
from tests.core.reading.writing import baskets_of, canonical


def baskets(text):
    return canonical(part.split() for part in text.split("/"))


USUAL = "tea jam/tea/jam rye tea"

SAME_BASKETS = {
    "ragged": "tea,jam\ntea\njam,rye,tea",
    "stray spaces": " tea , jam\xa0\n\ttea\n\njam,rye,  tea ,,\n,,,\n",
    "spaces between words": "tea jam\ntea\njam rye tea\n",
    "title above baskets": "Sales in May\n\ntea,jam\ntea\njam,rye,tea\n",
    "comments": "# exported today\n# by the shop\ntea,jam\ntea\njam,rye,tea\n",
    "remark below": "tea,jam\ntea\njam,rye,tea\n\nPrinted by the till\n",
    "total below": "tea,jam\ntea\njam,rye,tea\nTotal\n",
    "marked header": "# order,item,qty\n1,tea,1\n1,jam,1\n2,tea,1\n3,jam,2\n3,rye,1\n3,tea,1\n",
    "separator hint": "sep=:\ntea:jam\ntea\njam:rye:tea\n",
    "one title": "Items\ntea,jam\ntea\njam,rye,tea\n",
    "one padded title": "products,,\ntea,jam,\ntea,,\njam,rye,tea\n",
    "list without quotes": "id,items\n1,tea,jam\n2,tea\n3,jam,rye,tea\n",
    "pandas index": ",0,1,2\n0,tea,jam,\n1,tea,,\n2,jam,rye,tea\n",
    "padded with NA": '"V1","V2","V3"\n"tea","jam",NA\n"tea",NA,NA\n"jam","rye","tea"\n',
    "ids and dates": "7,1/2/2024,tea,jam\n8,1/2/2024,tea\n9,2/2/2024,jam,rye,tea\n",
    "dates after the items": "tea,jam,1/2/2024\ntea,1/2/2024\njam,rye,tea,2/2/2024\n",
    "labels before a colon": "T1: tea, jam\nT2: tea\nT3: jam, rye, tea\n",
    "list of lines": 'id,items\n1,"tea\njam"\n2,tea\n3,"jam\nrye\ntea"\n',
    "checked boxes": (
        "id,tea,jam,rye\n1,Checked,Checked,Unchecked\n2,Checked,Unchecked,Unchecked\n"
        "3,Checked,Checked,Checked\n"
    ),
    "quantities with units": (
        "order,item,qty\n1,tea,1 pc\n1,jam,2 pcs\n2,tea,1kg\n2,rye,-1 pc\n3,jam,1 pc\n3,rye,1 pc\n"
        "3,tea,3 pcs\n"
    ),
    "returns under an unknown title": (
        "order,item,sztuk\n1,tea,1\n1,jam,2\n2,tea,1\n2,rye,-1\n3,jam,1\n3,rye,1\n3,tea,3\n"
    ),
    "prices before names": (
        '[{"lines": [{"price": 1.5, "name": "tea"}, {"price": 2.5, "name": "jam"}]},'
        '{"lines": [{"price": 1.6, "name": "tea"}]},'
        '{"lines": [{"price": 2.5, "name": "jam"}, {"price": 3, "name": "rye"},'
        '{"price": 1.5, "name": "tea"}]}]'
    ),
    "items among quantities": (
        "order,item1,qty1,item2,qty2,item3,qty3\n1,tea,2,jam,1,,\n2,tea,1,,,,\n3,jam,1,rye,4,tea,1\n"
    ),
    "quoted lines": '"tea,jam"\n"tea"\n"jam,rye,tea"\n',
    "Python lists": "['tea', 'jam']\n['tea']\n['jam', 'rye', 'tea']\n",
    "braces": "{tea,jam}\n{tea}\n{jam,rye,tea}\n",
    "arules": 'items,transactionID\n"{tea,jam}",1\n"{tea}",2\n"{jam,rye,tea}",3\n',
    "list with another separator": "id,items\n1,tea;jam\n2,tea\n3,jam;rye;tea\n",
    "list after a tab": "T1\ttea, jam\nT2\ttea\nT3\tjam, rye, tea\n",
    "long": "order,item\n1,tea\n1,jam\n2,tea\n3,jam\n3,rye\n3,tea\n",
    "long without header": "1,tea\n1,jam\n2,tea\n3,jam\n3,rye\n3,tea\n",
    "long with spaces": "1 tea\n1 jam\n2 tea\n3 jam\n3 rye\n3 tea\n",
    "long with quantities only": "1,tea,2\n1,jam,1\n2,tea,1\n2,rye,-1\n3,jam,2\n3,rye,1\n3,tea,1\n",
    "long in another language": "kuitti,tuote\n1,tea\n1,jam\n2,tea\n3,jam\n3,rye\n3,tea\n",
    "long by name": "who,what\nann,tea\nann,jam\nbob,tea\ncy,jam\ncy,rye\ncy,tea\n",
    "long by time": "time,item\n9:01,tea\n9:01,jam\n9:05,tea\n9:30,jam\n9:30,rye\n9:30,tea\n",
    "lines without a key": "order,item\n1,tea\n1,jam\nNA,ham\nNA,rye\n2,tea\n3,jam\n3,rye\n3,tea\n",
    "fenced": "```\ntea,jam\ntea\njam,rye,tea\n```",
    "a numbered column is missing": "Item 1,Item 3,Item 4\ntea,jam,\ntea,,\njam,rye,tea\n",
    "unfamiliar titles above ids": "nro,ostokset\n1,tea,jam\n2,tea\n3,jam,rye,tea\n",
    "the key twice": "0,0,tea\n0,0,jam\n1,1,tea\n2,2,jam\n2,2,rye\n2,2,tea\n",
    "merged cells": "order,item\n1,tea\n,jam\n2,tea\n3,jam\n,rye\n,tea\n",
    "joined files": "order,item\n1,tea\n1,jam\n2,tea\n\ufefforder,item\n3,jam\n3,rye\n3,tea\n",
    "totals": "order,item,qty\n1,tea,1\n1,jam,1\n2,tea,1\n3,jam,2\n3,rye,1\n3,tea,1\nTotal,,7\n",
    "returns with decimal commas": (
        "bill;item;qty\n1;tea;0,5\n1;jam;1\n2;tea;1,25\n2;rye;0,0\n3;jam;2\n3;rye;1\n3;tea;1\n4;tea;1-\n"
    ),
    "numbers that restart in each store": (
        "store,receipt,item\nA,1,tea\nA,1,jam\nB,1,tea\nC,1,jam\nC,1,rye\nC,1,tea\n"
    ),
    "R's row names": "order,item\na,1,tea\nb,1,jam\nc,2,tea\nd,3,jam\ne,3,rye\nf,3,tea\n",
    "code beside name": (
        "line,order_id,product_id,product_name,category\n1,1,11,tea,drink\n2,1,12,jam,food\n"
        "3,2,11,tea,drink\n4,3,12,jam,food\n5,3,13,rye,food\n6,3,11,tea,drink\n"
    ),
    "one-hot quantities": "customer,tea,jam,rye,ham\nC1,2,1,0,0\nC2,5,0,0,0\nC3,2,3,1.5,0\n",
    "one-hot by own title": "id,tea,jam,rye\n1,tea,jam,?\n2,tea,?,?\n3,tea,jam,rye\n",
    "one-hot below groups": "Drinks,Food,\ntea,jam,rye\n1,1,0\n1,0,0\n1,1,1\n",
    "JSON arrays": '[["tea", "jam"], ["tea"], ["jam", "rye", "tea"]]',
    "JSON Lines of arrays": '["tea", "jam"]\n["tea"]\n["jam", "rye", "tea"]\n',
    "JSON by id": '{"a": ["tea", "jam"], "b": ["tea"], "c": ["jam", "rye", "tea"]}',
    "JSON columns": '{"order": [1,1,2,3,3,3], "item": ["tea","jam","tea","jam","rye","tea"]}',
    "JSON split": (
        '{"columns": ["tea","jam","rye"], "index": [0,1,2], "data": [[1,1,0],[1,0,0],[1,1,1]]}'
    ),
    "JSON pandas": '{"tea": {"0":1,"1":1,"2":1}, "jam": {"0":1,"2":1}, "rye": {"2":true}}',
    "JSON line items": (
        '{"id": 1, "lines": [{"product": "tea", "qty": 1}, {"product": "jam", "qty": 2}]}\n'
        '{"id": 2, "lines": [{"product": "tea", "qty": 1}]}\n'
        '{"id": 3, "lines": [{"product": "jam"}, {"product": "rye"}, {"product": "tea"}]}\n'
    ),
    "XML attributes": (
        '<?xml version="1.0"?><x:all xmlns:x="urn:x"><note>May</note><t><i name="tea"/>'
        '<i name="jam"/></t><t><i name="tea"/></t><t><i name="jam"/><i name="rye"/>'
        '<i name="tea"/></t></x:all>'
    ),
    "sparse ARFF": (
        "@RELATION r\n@ATTRIBUTE tea {0,1}\n@ATTRIBUTE jam {t}\n@ATTRIBUTE 'rye' numeric\n@DATA\n"
        "{0 1, 1 t}\n{0 '1'} % alone\n{0 1,1 t,2 3}, {5}\n"
    ),
}


@pytest.mark.parametrize("text", SAME_BASKETS.values(), ids=SAME_BASKETS)
def test_the_same_baskets_in_many_shapes(load, text):
    assert baskets_of(load(text)) == baskets(USUAL)


@pytest.mark.parametrize(
    "text",
    [
        "tea,jam\nrye,tea\njam,rye\ntea,jam",
        "caviar,truffle\ntea,jam\njam,tea\ntea,rye\nrye,jam",
        "caviar\ntea,jam\ntea",
        "item1,item2,item3\nitem2,item3\nitem1",
        "0,1,2\n1,2\n0,2,5,7",
        "1,2,3\n2,3\n3,4\n1,4",
        "a,b,c\na,b,d\na,c,d\nb,c,d",
        "x,y\nx\nt,y,n\nz,a,b",
        "POST,85123A,22423\n22423,POST\n85123A,22423,POST\n71053",
        "{gift},tea\ntea",
        "<none>,tea\ntea",
        "#1,tea\ntea,jam\ntea",
        "age=old,sex=f\nage=young,sex=m\nage=young,sex=m",
        "tea\njam\ntea",
        "tea,jam\ntea\njam,rye\ntotal,jam",
        "tea,jam\ntotal,7\njam,rye,tea\ntotal,7",
        "tea,jam",
    ],
)
def test_plain_baskets_lose_nothing(load, text):
    assert baskets_of(load(text)) == canonical(line.split(",") for line in text.split("\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "colour,size\nred,S\nblue,\nred,S\nblue,L",
            "colour=red size=S/" * 2 + "colour=blue/colour=blue size=L",
        ),
        ("sex,smokes\nf,yes\nm,no\nm,yes", "sex=f smokes=yes/sex=m smokes=no/sex=m smokes=yes"),
        ("id,a,b\n1,x,2.0\n2,z,2\n3,z,NA", "a=x b=2/a=z b=2/a=z"),
        ("a;b\nu;1,5\nv;1,50\nu;2", "a=u b=1.5/a=v b=1.5/a=u b=2"),
        ("a,b,c,tier\n1,0,0,gold\n0,1,1,tin\n1,1,0,tin", "a tier=gold/b c tier=tin/a b tier=tin"),
        ("101,102\n1,0\n1,1\n0,1", "101/101 102/102"),
        ("a,b\n1,1\n0,0\n1,0", "a b//a"),
        ('id,items\n1,"1,2"\n2,"2,3"\n3,"3,1,2"', "1 2/2 3/1 2 3"),
        ("id,items\n1,1 2\n2,2 3\n3,3 1 2", "1 2/2 3/1 2 3"),
        ("1 7\n1 9\n2 7\n3 8\n3 9", "7 9/7/8 9"),
    ],
)
def test_other_readings(load, text, expected):
    assert baskets_of(load(text)) == baskets(expected)


def people(count, columns):
    rng = random.Random(count)
    makers = {
        "id": lambda n: n + 1,
        "customer_id": lambda n: f"C{rng.randrange(10**6)}",
        "name": lambda n: "".join(rng.choices("abcdefgh", k=9)),
        "joined": lambda n: f"{rng.randint(1, 28)} Mar 2024",
        "age": lambda n: rng.randint(18, 70),
        "year": lambda n: 2000 + 5 * n // count,
        "salary": lambda n: rng.randint(20_000, 90_000),
        "height": lambda n: round(rng.gauss(1.7, 0.1), 2),
        "sex": lambda n: rng.choice("fm"),
        "smokes": lambda n: rng.choice(["yes", "no"]),
        "home": lambda n: rng.choice(['"Austin, TX"', '"Dallas, TX"', '"Reno, NV"']),
        "product": lambda n: rng.choice(["basic", "plus", "pro"]),
        "from": lambda n: rng.choice(["Rome", "Oslo", "Bern", "Riga"]),
        "to": lambda n: rng.choice(["Rome", "Oslo", "Bern", "Riga"]),
    } | {f"Q{number}": lambda n: rng.randint(1, 5) for number in range(1, 7)}
    return [",".join(str(makers[column](n)) for column in columns) for n in range(count)]


@pytest.mark.parametrize("count", [25, 400])
@pytest.mark.parametrize(
    "columns",
    [
        "id name joined age sex smokes",
        "customer_id age salary product",
        "age sex",
        "age sex smokes",
        "year sex home",
        "age height salary",
        "salary sex product",
        "home sex",
        "from to",
        "id Q1 Q2 Q3 Q4 Q5 Q6",
    ],
)
def test_tables_are_not_taken_for_anything_else(load, columns, count):
    columns = columns.split()
    data = load("\n".join([",".join(columns), *people(count, columns)]))
    assert (data.layout, len(data)) == ("table", count)
    aside = {"id", "customer_id", "name", "joined"}.intersection(columns)
    assert {item.partition("=")[0] for item in data.items} == set(columns) - aside
    assert {attribute.name for attribute in data.attributes} == aside
    assert set(data.sizes) == {len(columns) - len(aside)}


def test_a_table_without_a_header_numbers_its_columns(load):
    data = load("\n".join(people(60, ["height", "sex", "product", "smokes"])))
    assert (data.layout, len(data)) == ("table", 60)
    assert "column 2=f" in data.items


def test_a_list_in_a_table_gives_an_item_per_member(load):
    rows = zip(
        people(6, ["sex", "smokes", "home"]), ["a;b", "b", "b;c", "c;a", "a", "c;b"], strict=True
    )
    data = load("sex,smokes,home,tags\n" + "\n".join(map(",".join, rows)))
    assert data.account.columns["tags"] == "list"
    assert data.transaction(0)[-2:] == ("tags=a", "tags=b")


def test_a_row_of_units_is_no_transaction(load):
    data = load("\n".join(["sex,height,age", ",m,years", *people(30, ["sex", "height", "age"])]))
    assert len(data) == 30
    assert any("units" in notice for notice in data.notices)


def test_commas_in_long_names_are_not_lists(load):
    data = load(
        'order,item\n1,"mug, red"\n1,"red, mug"\n2,mug\n2,"mug, red"\n3,red\n3,"red, mug"\n'
    )
    assert data.items == ("mug", "mug, red", "red", "red, mug")


def test_one_slip_does_not_change_a_one_hot_column(load):
    data = load(",tea,jam\n" + "".join(f"{n},{n % 2},1\n" for n in range(30)) + "n/a,maybe,1\n")
    assert (data.items, data.item_counts.tolist()) == (("jam", "tea"), [31, 15])
    assert "Left out 1 unreadable cell of tea: “maybe”." in data.notices


@pytest.mark.parametrize(
    "title", ["Sales in May", "Weekly export of baskets,,", "Sales in May\nPrinted by Ann"]
)
def test_a_title_straight_above_baskets_is_left_out(load, title):
    body = "tea,jam\ntea\njam,rye,tea\n" * 10
    data = load(f"{title}\n{body}")
    assert baskets_of(data) == baskets_of(load(body))
    assert data.account.alternatives[0].settings == {"skip_rows": 0}
    assert "smoked ham" in load(f"smoked ham\n{body}").items


def test_a_surveys_questions_belong_to_the_header(load):
    answers = "".join(f"R_{n},{'mf'[n % 2]},{['city', 'town', 'farm'][n % 3]}\n" for n in range(40))
    header = "ResponseId,Q1,Q2\n"
    data = load(f"{header}Response ID,Your sex?,Where do you live?\nrecord,first,second\n{answers}")
    assert baskets_of(data) == baskets_of(load(header + answers))
    assert "Q2=town" in data.items


def test_a_title_that_spans_columns_gives_way_to_the_row_below(load):
    answers = "".join(
        f"{n},{'tea' * (n % 2)},{'jam' * (n % 2 == 0)},,,{'ham' * (n % 5 == 0)}\n"
        for n in range(40)
    )
    data = load(f"Respondent ID,What do you buy?,,,,\n,tea,jam,rye,oil,ham\n{answers}")
    assert (len(data), data.items) == (40, ("ham", "jam", "tea"))


def test_one_hot_needs_flags(load):
    with pytest.raises(InputError, match="known spelling"):
        load("tea,jam\nred,blue\nblue,red\n", layout="onehot")


def test_a_line_with_no_quantity_adds_nothing_to_the_value(tmp_path):
    lines = ["invoice,product,quantity,total", "A,tea,2,8", "A,jam,0,3", "A,bun,1,2"]
    lines += ["B,tea,1,4", "B,jam,-1,-3", "B,bun,3,6"]
    (tmp_path / "orders.csv").write_text("\n".join(lines))
    data = read(tmp_path / "orders.csv", key_columns="invoice", item_columns="product")
    assert data.items == ("bun", "tea")
    assert data.amounts.values.tolist() == [10, 10]


@pytest.mark.parametrize(
    "text",
    [
        "POST,DOT\n"
        + "".join(f"{n % 9 + 10},{n % 7 + 20}{',31,32' * (n % 2)}\n" for n in range(40)),
        "900,caviar\n" + "".join(f"{901 + n // 2},{'abcde'[n % 5] * 3}\n" for n in range(40)),
    ],
)
def test_a_first_row_that_never_comes_again_may_still_be_data(load, text):
    assert set(text.split("\n")[0].split(",")) & set(load(text).items)


def test_pairs_of_names_from_one_stock_are_no_order_lines(load):
    rng = random.Random(0)
    towns = [a + b + "ton" for a in "bcdfgh" for b in "aeiou"]
    rows = [f"{town},{other}" for town in towns for other in rng.sample(towns, rng.randint(2, 6))]
    assert load("\n".join(["from,to", *rows])).layout != "long"


def test_measurements_are_no_items_of_a_table_that_is_read_as_baskets(load):
    data = load("\n".join(["sex,height", *people(30, ["sex", "height"])]), layout="basket")
    assert data.items == ("f", "m")


@pytest.mark.parametrize(("described", "rate"), [(4, 0), (12, 0), (12, 0.02)])
def test_idle_flags_do_not_make_a_table_one_hot(described, rate):
    rng = np.random.default_rng(0)
    columns = {f"c{i}": rng.choice([f"{i}a", f"{i}b", f"{i}c"], 400) for i in range(described)}
    columns |= {f"k{i}": (rng.random(400) < rate).astype(int) for i in range(70)}
    assert read(pd.DataFrame(columns)).layout == "table"


def test_a_last_basket_of_one_word_is_no_remark(load):
    assert "ham" in load("tea,jam\ntea\njam,rye,tea\n\nham\n").items


def test_the_index_of_a_filtered_frame_gives_no_items(load):
    rows = people(60, ["sex", "smokes", "product"])
    data = load("\n".join([",sex,smokes,plan", *(f"{7 * n},{row}" for n, row in enumerate(rows))]))
    assert {item.partition("=")[0] for item in data.items} == {"sex", "smokes", "plan"}


def test_rows_of_column_and_value_are_baskets_even_if_they_line_up(load):
    rows = [f"age={'old' if n % 3 else 'young'},sex={'fm'[n % 2]}" for n in range(40)]
    assert load("\n".join(rows)).items == ("age=old", "age=young", "sex=f", "sex=m")


def test_a_table_without_a_header_may_lack_its_last_values(load):
    rows = people(60, ["height", "sex", "product", "smokes"])
    rows[::3] = [row.rpartition(",")[0] + "," for row in rows[::3]]
    assert load("\n".join(rows)).layout == "table"


def test_rows_that_count_from_one_lose_their_number_among_numbered_items(load):
    numbered = [[n % 7 + 1, n % 5 + 8, *([20] if n % 2 else [])] for n in range(30)]
    data = load("\n".join(",".join(map(str, [n, *one])) for n, one in enumerate(numbered, 1)))
    assert baskets_of(data) == canonical(map(str, one) for one in numbered)


@pytest.mark.parametrize(
    "columns", ["height height height", "age salary year", "Q1 Q2 Q3", "height sex product"]
)
def test_measurements_without_a_header_are_a_table(load, columns):
    assert load("\n".join(people(60, columns.split()))).layout == "table"


def test_words_without_a_header_are_items_even_if_each_column_has_its_own(load):
    assert {"f", "pro", "yes"} < set(
        load("\n".join(people(60, ["sex", "product", "smokes"]))).items
    )
