import numpy as np
import pytest

from ruleatlas.core import read, regroup
from ruleatlas.core.theme_search.titles import LONGEST_TITLE, Namer, short_name


def titled(parts, others=(), taxonomy=None):
    names = [name for part in parts for name in part]
    data = regroup(read([[*names, *others]], layout="basket"), taxonomy=taxonomy)
    namer = Namer(data, np.arange(len(data.items)), np.ones(len(data.items)))
    codes = [list(map(data.items.index, part)) for part in parts]
    return namer.titles([code for part in codes for code in part], codes)


def test_a_subtheme_is_named_by_the_phrase_that_its_items_share_or_by_its_leading_item():
    bottles = ["RED HOT WATER BOTTLE", "HOT WATER BOTTLE TEA", "SCOTTIE HOT WATER BOTTLE"]
    title, parts = titled([bottles, ["CHILLI LIGHTS", "PEG BAG"]])
    assert (title, parts) == (
        "Hot water bottle · Chilli lights",
        ("Hot water bottle", "Chilli lights"),
    )


def test_a_colour_a_pack_or_a_word_of_other_themes_names_nothing():
    produce = ["PEARS (BULK&BAG)", "LEEKS (BULK&BAG)", "KALE (BULK&BAG)"]
    assert titled([produce])[1] == ("Pears (bulk&bag)",)
    assert titled([["mug red", "pen red", "hat red"]])[1] == ("Mug red",)
    assert titled([["tea tin", "jam tin"]], ["nail tin", "oil tin", "wax tin"])[1] == ("Tea tin",)
    assert titled([["tea tin", "jam tin"]])[1] == ("Tin",)


def test_a_category_names_only_a_theme_that_holds_most_of_it(tmp_path):
    meat = ["bacon", "beef", "pork", "lamb", "veal"]
    rows = [*(f"{item},meat" for item in meat), "eggs,dairy", "milk,dairy", "curd,dairy"]
    (file := tmp_path / "aisles.csv").write_text("\n".join(["item,aisle", *rows]))
    rest = ["milk", "curd"]
    assert titled([["bacon", "eggs"]], [*meat[1:], *rest], file)[0] == "Bacon · Eggs"
    assert titled([meat[:4]], ["veal", "eggs", *rest], file)[0] == "Meat"


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("SOFT DRINKS 12/18&15PK CAN CAR", "soft drinks"),
        ("Lord of the Rings: The Two Towers, The (2002)", "Lord of the Rings"),
        ("SET OF 6 SPICE TINS PANTRY DESIGN", "spice tins pantry design"),
        ("Chips and Tomatillo Red Chili Salsa", "Chips and Tomatillo Red Chili Salsa"),
        ("Dr. Strangelove or How I Learned to Stop Worrying", "Dr. Strangelove or How I…"),
        ("SKU-1042B", "SKU-1042B"),
        ("x" * 90, "x" * 25 + "…"),
    ],
)
def test_a_long_name_is_shortened_between_words(name, short):
    assert short_name(name) == short


def test_a_title_fits_on_two_lines():
    parts = [[f"{word * 5} and the long story of {word * 9} (Drama|Comedy|War)"] for word in "abcd"]
    assert len(titled(parts)[0]) <= LONGEST_TITLE
