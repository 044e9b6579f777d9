"""Variants and fees, which would crowd out the findings that join different products."""

import numpy as np
import pytest

from ruleatlas.core import findings, read
from ruleatlas.core.summaries.findings import finding_records, finding_sections
from tests.core.finding_search.making import itemsets, long_frame, planted
from tests.examples import as_data, shop, shuffled


@pytest.fixture(scope="module")
def noise():
    return shuffled(shop(0, 1500), 0)


def is_variant(noise, names, **by_item):
    lines = long_frame(planted(noise, [set(names)], 60))
    for column, values in by_item.items():
        others = {
            item: f"{90000 + 10 * at}" for at, item in enumerate(sorted(set(lines["product"])))
        }
        if column == "category":
            others = {item: f"aisle {at % 9}" for at, item in enumerate(others)}
        lines[column] = lines["product"].map(others | dict(zip(names, values, strict=True)))
    found = findings(read(lines, key_columns="invoice", item_columns="product"))
    assert len(found.products) + len(found.together) == 1
    return bool(found.products)


@pytest.mark.parametrize(
    ("names", "columns", "expected"),
    [
        (("LUNCH BAG RED RETROSPOT", "LUNCH BAG  BLACK SKULL."), {}, True),
        (("Mug - red", "Mug - blue"), {}, True),
        (("CHILDREN'S APRON DOLLY GIRL", "CHILDRENS APRON SPACEBOY"), {}, True),
        (("RED RETROSPOT CUP", "BLUE POLKADOT CUP"), {"stock code": ("21238", "21240")}, True),
        (("Owl cushion", "Cushion with fox"), {"stock code": ("85099B", "85099C")}, True),
        (("Apples Gala", "Apples Fuji"), {"category": ("apples", "apples")}, True),
        (("hot dog buns", "hot dog sauce"), {"category": ("bread", "sauces")}, False),
        (("hot dog buns", "hamburger buns"), {"category": ("bread", "bread")}, False),
        (("root vegetables", "other vegetables"), {}, False),
        (("red wine", "red cabbage"), {}, False),
        (("shampoo", "conditioner"), {"stock code": ("21238", "21239")}, False),
        (("toy 1", "toy 2"), {"category": ("toys", "toys")}, False),
        (("P 101", "P 102"), {}, False),
    ],
)
def test_what_makes_two_items_variants(noise, names, columns, expected):
    assert is_variant(noise, names, **columns) == expected


def test_a_product_is_said_once_and_the_first_findings_join_different_products(noise):
    bags = [f"Lunch bag {colour}" for colour in ("red", "blue", "green")]
    baskets = planted(noise, [{*bags, "Flask"}, {"Kite", "String"}], 90)
    found = findings(as_data(planted(baskets, [{"Kite", "String"}], 1)))
    (product,) = found.products
    assert (product.name, set(product.variants)) == ("Lunch bag", set(bags))
    assert all(len(items & set(bags)) < 2 for items in itemsets(found.together))
    assert {"Kite", "String"} in itemsets(found.together[:2])
    (summary,) = finding_sections(found, 5)["variants"].entries
    assert summary.title == "Lunch bag: 3 variants"
    assert finding_records(found, 5)["variants"][0]["items"] == product.variants


def test_pieces_of_one_range_come_after_a_weaker_pair(noise):
    baskets = planted(noise, [{"Regency jug", "Regency teapot"}], 90, seed=1)
    baskets = planted(baskets, [{"Regency plate"}, {"Kite", "String"}], 50)
    first, second = findings(as_data(baskets)).together
    assert (first.title, first.weight < second.weight) == ("Kite with String", True)


def test_a_variant_of_a_named_item_makes_no_new_finding(noise):
    baskets = planted(noise, [{"Cup", "Blue spot bowl"}], 120, seed=1)
    baskets = planted(baskets, [{"Cup", "Blue spot plate"}], 100, seed=2)
    found = findings(as_data(planted(baskets, [{"Kite", "String"}], 25)))
    assert [one.antecedent[0] for one in found.together] == [
        "Blue spot bowl",
        "Kite",
        "Blue spot plate",
    ]


def test_shouted_names_are_told_in_lower_case_and_recorded_as_they_are(noise):
    found = findings(as_data(planted(noise, [{"PAPER KITE", "STRING"}], 60)))
    (told,) = finding_sections(found, 1)["findings"].entries
    assert told.title == "Paper kite with string"
    assert "with paper kite, 60" in told.finding.sentence
    assert "with PAPER KITE, 60" in finding_records(found, 1)["findings"][0]["sentence"]


def test_fees_are_left_out_and_take_no_place_in_a_basket(noise):
    baskets = planted(noise, [{"Kite", "String"}], 60)
    is_sent = np.random.default_rng(0).random(len(baskets)) < 0.2
    sent = [
        x | {"Postage"} if far or "Kite" in x else x
        for x, far in zip(baskets, is_sent, strict=True)
    ]
    found = findings(as_data(sent))
    assert list(found.together) == list(findings(as_data(baskets)).together)
    assert "“Postage”" in found.notices[0]
    assert {"Kite", "Postage"} in itemsets(findings(as_data(sent), keep_fees=True).together)
    assert findings(as_data(sent), about="Postage").together[0].consequent == ("Postage",)


@pytest.mark.parametrize("file", ["online_retail.orders.csv.gz", "journey.orders.parquet"])
def test_the_first_ten_findings_of_real_orders_join_different_products(shared, file):
    found = findings(read(shared / "data" / file))
    words = [[set(name.split()) for name in items] for items in itemsets(found.together[:10])]
    assert sum(len(set.intersection(*own)) >= 2 for own in words) <= 2
    assert not any("POSTAGE" in one.title for one in found.every)
    if "journey" in file:
        assert found.together[0].title == "FROSTING with LAYER CAKE MIX"
        titles = [one.title for one in finding_sections(found, 6)["findings"].entries]
        assert "Spaghetti dry with mainstream (pasta sauce)" in titles
        assert found.substitutes[0].title == "EGGS - X-LARGE seldom with EGGS - LARGE"
    else:
        assert "JUMBO BAG" in [product.name for product in found.products[:10]]
