"""What each format declares, and the ways in which programs save it."""

import io
import json
import random
import uuid
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from ruleatlas.core import InputError, LimitError, read, read_rules
from ruleatlas.core.reading.formats import json_lines, json_records
from ruleatlas.core.reading.formats.dialects import is_spmf
from tests.core.reading.writing import baskets_of, canonical, zipped

BASKETS = [["tea", "jam"], ["tea"], ["jam", "rye", "tea"]]
EXPECTED = [("jam", "rye", "tea"), ("jam", "tea"), ("tea",)]
LINES = [(order, item) for order, basket in enumerate(BASKETS, 1) for item in basket]


def as_parquet(table):
    parquet.write_table(table, file := io.BytesIO())
    return file.getvalue()


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    sheet = f'<office:spreadsheet><table:table table:name="a">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body>{sheet}"
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(*cells, repeated=1):
    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    return f"{start}{''.join(cells)}</table:table-row>"


def ods_cell(text, rows=1):
    start = f'<table:table-cell office:value-type="string" table:number-rows-spanned="{rows}">'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


ODS_GAP = '<table:table-cell table:number-columns-repeated="16000"/>'


def test_xls_and_ods_with_merged_order_numbers(load):
    rows = [ods_row(ods_cell("order"), ods_cell("product"), ODS_GAP)]
    for order, (first, *others) in enumerate(BASKETS, 1):
        rows.append(ods_row(ods_cell(order, 1 + len(others)), ods_cell(first)))
        rows += [ods_row("<table:covered-table-cell/>", ods_cell(item)) for item in others]
    rows.append(ods_row(ODS_GAP, repeated=1_000_000))
    xls = Path(__file__).with_name("written") / "merged.xls"
    for name, data in ("xls", read(xls)), ("ods", load(ods("".join(rows)))):
        assert (data.account.format, baskets_of(data), data.notices) == (name, EXPECTED, ())


def test_a_far_off_cell_in_ods_is_refused(load):
    rows = ods_row(ods_cell("a")) + ods_row(repeated=900_000) + ods_row(ODS_GAP, ods_cell("b"))
    with pytest.raises(LimitError, match="cells in a sheet"):
        load(ods(rows))


def test_a_merged_cell_holds_for_its_rows_and_formatting_is_no_data(load):
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["Members by region"])
    sheet.append(["region", "plan", "device"])
    for row in range(30):
        sheet.append([["north", "south", "west"][row // 10], f"p{row % 2}", f"d{row % 3}"])
    for cells in ("A1:C1", "A3:A12", "A13:A22", "A23:A32"):
        sheet.merge_cells(cells)
    sheet["XFD1048576"].number_format = "0.0"
    data = load(saved(book), layout="table")
    assert (len(data), data.item_counts[data.items.index("region=south")]) == (30, 10)


def test_a_title_that_is_merged_over_two_header_rows_is_no_data(load):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["plan", "Which device?", None], [None, "phone", "desk"], ["a", "x", "y"]):
        sheet.append(row)
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:C1")
    assert load(saved(book), header=False).account.first_rows[1] == ("", "phone", "desk")


@pytest.mark.parametrize(
    "spell",
    [
        lambda n: Decimal(10**27 + n).quantize(Decimal(1)),
        lambda n: Decimal(f"{n * 10}.0000000000"),
        lambda n: bytes([0xFF, 0xF0 + n]),
        lambda n: n.to_bytes(4, "big"),
        lambda n: uuid.UUID(int=n),
    ],
    ids=["long decimal", "padded decimal", "bytes", "small bytes", "uuid"],
)
def test_ids_of_databases_stay_apart(load, spell):
    table = pa.table({"order": [spell(n) for n, _ in LINES], "item": [item for _, item in LINES]})
    for data in (load(as_parquet(table)), read(table), read(table.to_pandas())):
        assert baskets_of(data) == EXPECTED
        assert all(text.replace("-", "").isalnum() for text in data.attributes[0].values[1:])


def test_lists_that_pandas_keeps_in_arrow(load):
    frame = pd.DataFrame({"items": pd.array(BASKETS, pd.ArrowDtype(pa.list_(pa.string())))})
    frame.to_parquet(file := io.BytesIO())
    assert baskets_of(load(file.getvalue())) == baskets_of(read(frame)) == EXPECTED


def nested_orders(with_ids):
    orders = []
    for number, basket in enumerate(BASKETS * 10):
        lines = [{"product": item, "quantity": 2, "price": len(item) + 0.5} for item in basket]
        if number % 3 == 1:
            lines.insert(0, {"product": "rye", "quantity": -1, "price": 3.5})
        orders.append(({"id": f"A{number}"} if with_ids else {}) | {"lines": lines})
    return orders


def as_xml(orders):
    def element(tag, fields, inside=""):
        pairs = " ".join(f'{key}="{value}"' for key, value in fields.items() if key != "lines")
        return f"<{tag} {pairs}>{inside}</{tag}>"

    lines = ("".join(element("line", line) for line in order["lines"]) for order in orders)
    return f"<orders>{''.join(map(element, ['order'] * len(orders), orders, lines))}</orders>"


@pytest.mark.parametrize("with_ids", [True, False])
def test_returns_and_prices_inside_nested_lists(load, with_ids):
    orders = nested_orders(with_ids)
    table = pa.Table.from_pylist(orders)
    in_step = pd.DataFrame(
        {key: [line[key] for line in order["lines"]] for key in order["lines"][0]}
        for order in orders
    )
    files = [json.dumps(orders), as_parquet(table), *([as_xml(orders)] if with_ids else [])]
    for data in (*map(read, [orders, table, pd.DataFrame(orders), in_step]), *map(load, files)):
        assert baskets_of(data) == sorted(EXPECTED * 10)
        assert data.amounts.values.sum() == 10 * 6 * 2 * 3.5


def test_lists_of_equal_length_without_numbers_are_not_lines():
    records = [{"tags": [f"t{n % 3}", "u"], "moods": ["a", f"m{n % 2}"]} for n in range(30)]
    assert list(read(records, layout="table").account.columns) == ["tags", "moods"]


def test_a_line_that_lacks_a_field_does_not_shift_the_others():
    orders = nested_orders(True)
    orders[1]["lines"].insert(0, {"product": "nuts"})
    del orders[0]["lines"][0]["quantity"], orders[0]["lines"][1]["quantity"]
    data = read(orders)
    assert (data.transaction(0), data.transaction(1)) == (("jam", "tea"), ("nuts", "tea"))


def test_orders_whose_lines_lack_different_fields_are_still_lines():
    orders = nested_orders(True)
    expected = baskets_of(read(orders))
    orders += [{"id": 90, "lines": [{"quantity": 1}]}, {"id": 91, "lines": [{"product": "rye"}]}]
    assert baskets_of(read(orders)) == canonical([*expected, ["rye"]])


@pytest.mark.parametrize("seed", range(12))
def test_arrow_and_python_read_json_lines_alike(load, monkeypatch, seed):
    rng = random.Random(seed)
    names = ["tea", " jam", 'a "b"', "é, f", "x\\y", "2024-01-02T03:04:05Z", "", None]
    records = [rng.sample(names, rng.randint(0, 4)) for _ in range(60)]
    if seed % 3:
        records = [
            {"id": 10**17 + n, "shop": {"name": rng.choice("ab")}, "items": items}
            for n, items in enumerate(records)
        ]
    if is_irregular := seed % 4 == 0:
        records.append({"id": "last", "items": "tea", "more": 1} if seed % 3 else ["tea", 7])
    text = "".join(json.dumps(record) + "\r\n" for record in records)
    slow = load(text)
    monkeypatch.setattr(json_records, "_WORTH_ARROW", 0)
    monkeypatch.setattr(json_lines, "_SAMPLE_LINES", 30)
    fast = load(text)
    assert (json_lines.read_regular_lines([text.encode()]) is None) == is_irregular
    assert (baskets_of(fast), fast.account.columns) == (baskets_of(slow), slow.account.columns)
    assert [one.values for one in fast.attributes] == [one.values for one in slow.attributes]


def test_arrow_keeps_each_cell_of_an_array_in_its_column(load, monkeypatch):
    rng = random.Random(0)
    rows = [rng.choices(["low", "mid", "high", None], k=3) for _ in range(200)]
    text = "\n".join(map(json.dumps, [["pay", "risk", "age"], *rows]))
    monkeypatch.setattr(json_records, "_WORTH_ARROW", 0)
    cells = (zip(["pay", "risk", "age"], row, strict=True) for row in rows if any(row))
    expected = [[f"{title}={cell}" for title, cell in row if cell] for row in cells]
    assert baskets_of(load(text, layout="table")) == canonical(expected)


ARFF = "@relation r\n@attribute a {x,y}\n@attribute b {'p q',r}\n@attribute c {u v}\n@data\n"


@pytest.mark.parametrize(
    "text",
    [
        ARFF + "x 'p q' u\ny\tr  v % a remark\n",
        ARFF + "x,'p q',u,\ny, r, v,\n",
        ARFF + "x,p q,u\n{0 y, 1 r, 2 v}\n",
        "% A line of description.\n" * 9_000 + ARFF + "x,'p q',u\ny,r,v\n",
    ],
    ids=["spaces", "trailing commas", "sparse", "long comment"],
)
def test_arff_as_it_is_found(load, text):
    assert baskets_of(load(text, layout="table")) == [
        ("a=x", "b=p q", "c=u"),
        ("a=y", "b=r", "c=v"),
    ]


def test_declared_categories_are_never_cut_into_ranges(load):
    frame = pd.DataFrame({"dept": [n * 7 % 20 for n in range(200)], "sex": ["m", "f"] * 100})
    rows = frame.to_csv(index=False, header=False)
    values = ",".join(map(str, range(20)))
    arff = f"@relation r\n@attribute dept {{{values}}}\n@attribute sex {{m,f}}\n@data\n{rows}"
    frame = frame.astype("category")
    for data in (load(arff), load(f"dept,sex\nd,d\n,class\n{rows}"), read(frame)):
        assert len(data.items) == 22


@pytest.mark.parametrize("encoding", ["windows-1250", "shift_jis", "UTF-8", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(load, tmp_path, encoding):
    name = "お茶" if encoding == "shift_jis" else "čaj ťž"
    start = f'<?xml version="1.0" encoding="{encoding}"?>\n'
    data = load(f"{start}<r>{f'<b><i>{name}</i><i>jam</i></b>' * 3}</r>".encode(encoding))
    assert set(data.items) == {name, "jam"}
    (file := tmp_path / "rules").write_bytes(
        f'{start}<PMML><AssociationModel numberOfTransactions="10"><Item id="1" value="{name}"/>'
        '<Item id="2" value="jam"/><Itemset id="1"><ItemRef itemRef="1"/></Itemset>'
        '<Itemset id="2"><ItemRef itemRef="2"/></Itemset><AssociationRule antecedent="1" '
        'consequent="2" support="0.4" confidence="0.8" lift="1.6"/></AssociationModel>'
        "</PMML>".encode(encoding)
    )
    assert read_rules(file)[0].antecedent == (name,)


@pytest.mark.parametrize(
    "text",
    [
        "@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n@ITEM=2=jam\n@ITEM=3=rye\n1 2\n# a remark\n1\n1 2 3\n",
        "@ITEM=1=tea\r\n@ITEM=2=jam\r\n@ITEM=3=rye\r\n1 2:9:4 5\r\n1:3:3\r\n1 2 3:6:1 2 3\r\n",
        "@ITEM=1=tea\n@ITEM=2=jam\n@ITEM=3=rye\n1 -1 2 -1 -2\n1 -1 -2\n2 3 -1 1 -1 -2\n",
        "tea\tjam\trye\tw\nd\td\td\tc\n\t\t\tweight\n1\t1\t\t2\n1\t?\t\t3\n1\t1\t1\t1\n",
        "D#tea,D#jam,D#rye,iS#note\n1,1,0,a\n1,0,0,b\n1,1,1,c\n",
        "'tea','jam'\n'tea'\n'jam', 'rye', 'tea'\n",
    ],
    ids=["SPMF", "SPMF utilities", "SPMF sequences", "Orange", "Orange in one row", "quotes"],
)
def test_the_syntax_of_mining_tools_gives_no_items(load, text):
    assert baskets_of(load(text)) == EXPECTED


def test_what_only_resembles_that_syntax_is_data(load):
    assert load("1 2:13:9 4\n3:7:7\n").items == ("1", "2", "3")
    assert not is_spmf("10:30:15\n11:00:00\n10:30:15\n")
    assert load("'tis,tea\n'n' roll,jam,tea\n").items == ("'n' roll", "'tis", "jam", "tea")
    assert load("'salt, fine','baker's yeast'\n'tea'\n").items[:2] == (
        "baker's yeast",
        "salt, fine",
    )
    assert len(load("cap,stalk,gill\nc,s,t\nc,m,w\nd,s,t\nc,m,t\n", layout="table")) == 4


@pytest.mark.parametrize(
    ("start", "kind"),
    [
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "an image"),
        (b"GIF89a", "an image"),
        (b"<!DOCTYPE html>\n<HTML><body><table>", "a web page"),
        (b'<table border="1">\n  <thead><tr><th>order</th></tr></thead></table>', "a web page"),
        (b"RIFF\x10\0\0\0WEBP", "an image"),
        (b'<?xml version="1.0"?>\n<svg xmlns="a"><g/><g/></svg>', "an image"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"SQLite format 3\0", "a database"),
        (b"7z\xbc\xaf'\x1c", "an archive"),
    ],
)
def test_other_kinds_of_file_are_named(load, start, kind):
    with pytest.raises(InputError, match=f"This is {kind}"):
        load(start + bytes(20))


@pytest.mark.parametrize(
    ("name", "transactions", "items"),
    [
        ("decimal_ids.parquet", 300, 10),
        ("binary_ids.parquet", 300, 10),
        ("arrow_lists.parquet", 300, 10),
        ("merged_cells.xlsx", 150, None),
        ("formatted_last_row.xlsx", 100, 50),
        ("long_comment.arff", 60, 7),
        ("space.arff", 60, 7),
        ("nominal_codes.arff", None, 22),
        ("cp1250.xml", 300, 10),
        ("rules_with_numbered_items.csv", 0, 10),
        ("rules.json", 0, 10),
    ],
)
def test_exports_that_were_misread(shared, name, transactions, items):
    file = shared / "exports" / "formats" / name
    data = read_rules(file).data if name.startswith("rules") else read(file)
    assert transactions in (None, len(data))
    assert items in (None, len(data.items))
