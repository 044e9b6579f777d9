"""What the reader says about a file, and how the user corrects it."""

import dataclasses
import json
import subprocess
import sys
from pathlib import Path

import pytest

from ruleatlas.core.ground.errors import SettingError
from ruleatlas.core.ground.progress import listening
from ruleatlas.core.reading import ROLES, ReadSettings, limits
from tests.core.reading.writing import baskets_of, workbook, zipped

SALES = """Sales in May

invoice;product;quantity;price;country;category
1;Tea;2;1,50;France;drink
1;tea;1;1,50;France;drink
1;POSTAGE;1;9,00;France;fee
2;Jam;-1;2,25;Spain;food
3;Jam;1;2,25;Italy;food
3;Tea;1;1,50;Italy;drink
3;;1;0,00;Italy;
;Tea;1;1,50;Italy;drink
"""


def test_the_account_of_a_long_file(load):
    data = load(SALES, drop_items=["postage"])
    assert baskets_of(data) == [("Jam", "Tea"), ("Tea",)]
    account = data.account
    assert (
        account.summary == "long layout, grouped by invoice; 2 transactions; 1 return line left out"
    )
    assert " ".join(account.columns.values()) == "key item quantity amount attribute unused"
    assert set(account.columns.values()) <= set(ROLES)
    assert account.first_rows[0] == ("Sales in May",)
    assert account.first_rows[3][:2] == ("1", "Tea")
    detected = {"separator": "semicolon", "encoding": "utf-8", "skip_rows": 2, "header": True}
    assert detected.items() <= account.settings.items()
    assert json.loads(json.dumps(dataclasses.asdict(account)))["format"] == "text"


@pytest.mark.parametrize(
    "words",
    [
        "1 blank row",
        "1 title row: “Sales in May”",
        "1 line with no invoice",
        "1 return line",
        "1 line with no item",
        "Merged 1 spelling",
        "Dropped the item “POSTAGE”, listed 1 time",
        "no item “bag” to drop",
        "merged 1 repeat",
        "1 basket with no item",
        "1 column whose value changes",
    ],
)
def test_everything_dropped_or_merged_is_counted(load, words):
    assert words in " ".join(load(SALES, drop_items=["postage", "bag"]).notices)


def test_other_columns_stay_with_their_transactions(load):
    found = {
        a.name: ([a.values[code] for code in a.codes], a.values) for a in load(SALES).attributes
    }
    assert found == {
        "invoice": (["1", "3"], ("", "1", "3")),
        "country": (["France", "Italy"], ("", "France", "Italy")),
    }


@pytest.mark.parametrize(
    ("settings", "count", "items"),
    [
        ({"match_case": True}, 2, "Jam POSTAGE Tea tea"),
        ({"item_columns": "Category"}, 2, "drink fee food"),
        ({"item_columns": ["product", "category"]}, 2, "Jam POSTAGE Tea drink fee food"),
        ({"ignore_columns": "quantity"}, 3, "Jam POSTAGE Tea"),
        ({"quantity_column": "price"}, 3, "Jam POSTAGE Tea"),
        ({"key_columns": ["invoice", "category"]}, 4, "Jam POSTAGE Tea"),
        (
            {"layout": "table", "item_columns": "country"},
            8,
            "country=France country=Italy country=Spain",
        ),
        ({"layout": "basket", "item_columns": "category"}, 7, "drink fee food"),
    ],
)
def test_corrections(load, settings, count, items):
    data = load(SALES, **settings)
    assert (len(data), data.items) == (count, tuple(items.split()))


@pytest.mark.parametrize(
    ("content", "settings", "items"),
    [
        ("a:b\nb", {"separator": ":"}, ("a", "b")),
        ("a b\nb a", {"separator": ","}, ("a b", "b a")),
        ("Item 1,Item 2\na,b", {"header": False}, ("Item 1", "Item 2", "a", "b")),
        ("a,b\na\nc,d,a", {"skip_rows": 1}, ("a", "c", "d")),
        ("чай,хлеб\nчай".encode("cp1251"), {"encoding": "cp1251"}, ("хлеб", "чай")),
        ("a,b\nb".encode("utf-16-le"), {"encoding": "utf-16-le"}, ("a", "b")),
        ("id,items\n1,a b\n2,c", {"list_separator": "space"}, ("a", "b", "c")),
        ("id,items\n1,a|b\n2,b|a", {"list_separator": "none"}, ("a|b", "b|a")),
        ("a,b\nNA,u\nEU,v\nEU,u", {}, ("a=EU", "a=NA", "b=u", "b=v")),
        ("a,b\nNA,u\nEU,v\nEU,u", {"na_is_missing": True}, ("a=EU", "b=u", "b=v")),
        ("caf\u00e9,tea\ncafe\u0301\nCAFÉ,tea,café", {}, ("café", "tea")),
    ],
)
def test_settings_for_text(load, content, settings, items):
    assert load(content, **settings).items == items


def test_a_second_reading_is_offered(load):
    text = "member,date,item\n" + "".join(
        f"{n // 4},2024-05-0{n // 2 % 2 + 1},i{n % 3}\n" for n in range(12)
    )
    data = load(text)
    offered = {other.description: other for other in data.account.alternatives}
    other = offered["Rows with the same “member” are one basket, of “item”"]
    assert (len(data), len(load(text, **other.settings))) == (6, 3)


def test_an_ambiguous_number_is_pointed_out(load):
    text = "kind\tweight\nu\t1,250\nv\t2,500\nu\t900"
    data = load(text)
    assert "weight=1250" in data.items
    assert any("1,250" in notice and "decimal_mark" in notice for notice in data.notices)
    assert "weight=1.25" in load(text, **data.account.alternatives[0].settings).items


@pytest.mark.parametrize(
    "content",
    [
        workbook(notes=[["Read me"]], data=[["a", "b"], ["a"]]),
        zipped({"notes": "Read me", "data": "a,b\na\n\n\n", "__MACOSX/._data": "x" * 99}),
    ],
    ids=["workbook", "zip"],
)
def test_the_largest_sheet_or_file_is_read(load, content):
    data = load(content)
    assert (data.items, data.account.sheets) == (("a", "b"), ("notes", "data"))
    assert data.account.alternatives[0].settings == {"sheet": "notes"}
    assert load(content, sheet="notes", separator="comma").items == ("Read me",)
    with pytest.raises(SettingError, match="only “notes”, “data”"):
        load(content, sheet="other")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"separator": "ab"}, "separator must be"),
        ({"separator": '"'}, "separator must be"),
        ({"encoding": "klingon"}, "encoding must"),
        ({"encoding": "zlib"}, "encoding must"),
        ({"key_columns": "order"}, "no column 'order'. The columns are “invoice”"),
        ({"key_columns": "invoice", "item_columns": "invoice"}, "one role"),
    ],
)
def test_wrong_settings_are_named(load, settings, words):
    with pytest.raises(SettingError, match=words):
        load(SALES, **settings)


def test_progress_is_reported(load):
    heard = []
    with listening(lambda *news: heard.append(news)):
        load("tea,jam\ntea\n" * 100_000)
    shares = [share for stage, share in heard if stage == "Reading the file"]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


def test_a_text_file_needs_no_heavy_library(tmp_path):
    (path := tmp_path / "sales").write_text(SALES)
    code = "import sys, ruleatlas.core.reading as r; r.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert "ruleatlas.core.reading" in loaded
    assert not {"pandas", "pyarrow", "python_calamine"} & set(loaded)


def test_the_manual_names_every_setting_role_and_limit():
    manual = (Path(__file__).parents[3] / "docs" / "input-files.md").read_text()
    for name in [*ReadSettings.declared(), *ROLES]:
        assert f"`{name}`" in manual
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            assert f"{limit.most:,}" in manual or f"{limit.most // limits.MB:,} MiB" in manual
