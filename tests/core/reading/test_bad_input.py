"""Bad files get a message with the cause; nothing else escapes the reader."""

import gzip
import io
import random
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from ruleatlas.core.ground.errors import AtlasError, InputError, LimitError
from ruleatlas.core.reading import limits, read
from ruleatlas.core.reading.formats import streams
from tests.core.reading import writing

LINES = "".join(f"{n // 3},item {n * 7 % 50}\n" for n in range(3000))
LONG = "order,item\n" + LINES
ARFF = "@relation r\n@attribute a {x,y}\n@attribute b {x,y}\n"
PARQUET = writing.as_parquet(None, ["order", "item"], [["1", "tea"], ["1", "jam"]])

REFUSED = {
    "empty": (b"", "empty"),
    "blank": (b"\xef\xbb\xbf\r\n,,\r\n", "empty"),
    "empty zip": (writing.zipped({}), "empty"),
    "empty sheet": (writing.workbook(data=[]), "empty"),
    "empty JSON": ("[]", "empty"),
    "header only": ("order,item\n", "no rows of data"),
    "picture": (b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(999), "an image"),
    "zero byte": ("a,b\nc\0d\n", "line 2 holds a zero byte"),
    "old Excel": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "xlsx or CSV"),
    "Word": (writing.zipped({"[Content_Types].xml": "<a/>"}), "not an xlsx"),
    "web page": ("<html><body>Not found</body></html>", "web page"),
    "unclosed quote": ('a,b\n"c\nd",e\n"f,g\nh\n', "line 4 is never closed"),
    "quote closed by accident": ('a,b\n"c,d\ne,"f, g"\n', "line 2 is never closed"),
    "slipped cells": (LONG + '7,"a\nb"\n8,nuts, salted\n', "Line 3,004 has 3 cells"),
    "cut text": (LONG + "1000", "cut off.* line 3,002"),
    "cut gzip": (gzip.compress(LONG.encode())[:-200], "cut off"),
    "cut zip": (writing.zipped({"a": LONG})[:-200], "cut off"),
    "cut workbook": (writing.workbook(data=[["a"]])[:-200], "cut off"),
    "cut Parquet": (PARQUET[:-20], "cut off"),
    "cut UTF-16": (LONG.encode("utf-16")[:-1], "encoding"),
    "cut JSON": ('[\n{"a": 1},\n{"a": ', "Line 3 is not valid JSON"),
    "bad JSON line": ('{"a": 1}\n{"a": 2}\n\n{"a": }\n', "Line 4 is not valid JSON"),
    "commented JSON": ('// sales\n[{"a": 1}]', "Line 1 is not valid JSON"),
    "mixed JSON": ('[{"a": 1}, ["a"]]', "Record 2"),
    "cut XML": ("<a>\n<b>tea</b>\n<b>", "Line 3 is not valid XML"),
    "entity": (
        '<!DOCTYPE a [\n<!ENTITY x "xx">]><a><b>&x;</b></a>',
        "Line 2 declares an XML entity",
    ),
    "cut ARFF": (ARFF, "no @data"),
    "short ARFF row": (ARFF + "@data\nx,y\nx\n", "Line 6 .* 1 values for 2"),
    "ARFF quote": (ARFF + "@data\nx,'y\n", "Line 5 .* not closed"),
    "ARFF index": (ARFF + "@data\n{2 y}\n", "Line 5 .* index"),
    "only returns": ("order,item,qty\n1,tea,-1\n1,jam,-2\n", "No item is left"),
    "gzip in gzip": (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "archives"),
}


@pytest.mark.parametrize(("content", "words"), REFUSED.values(), ids=REFUSED)
def test_refusals(load, content, words):
    with pytest.raises(InputError, match=words):
        load(content)


def test_a_missing_file_and_a_folder(tmp_path):
    for path, words in ((tmp_path / "none", "Cannot read"), (tmp_path, "holds no files")):
        with pytest.raises(InputError, match=words):
            read(path)


def test_the_encoding_is_decided_where_it_first_matters(load, monkeypatch):
    monkeypatch.setattr(streams, "_LARGEST_BLOCK", 512)
    assert "café" in load((LONG + "7,café\n").encode("cp1252")).items
    with pytest.raises(InputError, match="Line 3,003 is not valid utf-8"):
        load(("order,item\n7,café\n" + LINES).encode() + "7,thé vert\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("BYTES", gzip.compress(LONG.encode())),
        ("DOCUMENT_BYTES", '[["tea", "jam"]]'),
        ("WORKBOOK_BYTES", writing.workbook(data=[["a"]])),
        ("LINE_BYTES", "a,b\n" + "c" * 99),
        ("LINE_BYTES", '["a"]\n["b"]\n["' + "c" * 99),
        ("ROWS", LONG),
        ("COLUMNS", "a,b,c,d,e,f\n"),
        ("COLUMNS", '[{"a":1,"b":1,"c":1},{"d":1,"e":1,"f":1}]'),
        ("CELLS", LONG),
        ("GRID_CELLS", ARFF + "@data\n{}\n{}\n{}"),
        ("ITEMS", LONG),
    ],
    ids=lambda value: value if str(value).isupper() else "",
)
def test_limits(load, monkeypatch, name, content):
    monkeypatch.setattr(getattr(limits, name), "most", 5)
    with pytest.raises(LimitError, match="past the limit of 5"):
        load(content)


def zip_bomb():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bomb", b"a\n" * 20_000_000)
    return file.getvalue()


def far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "tea"
    book.save(file := io.BytesIO())
    return file.getvalue()


CAPPED = """
import resource, sys
from ruleatlas.core.ground.errors import AtlasError
from ruleatlas.core.reading import read
resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
for path in sys.argv[1:]:
    try:
        print(read(path))
    except AtlasError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_bombs_are_refused_under_a_cap_on_memory(tmp_path):
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    bombs = [
        (gzip.compress(b"a,b\n" * (1 << 20)) * 4000, "decompression bomb"),
        (gzip.compress(b"\n" * (1 << 22)) * 4000, "decompression bomb"),
        (gzip.compress(b"a" * (1 << 22)) * 4000, "bytes in a line"),
        (zip_bomb(), "decompression bomb"),
        (far_cell(), "cells in a sheet"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]><a>&e11;</a>'.encode(), "XML entity"),
        (b"[" * 1_000_000, "nesting"),
        (b"[" * 200 + b"]" * 200, "nesting"),
        (b'[{"a":' * 100 + b"1" + b"}]" * 100, "nesting"),
        (b"<a>" * 1_000_000, "nesting"),
    ]
    paths = [tmp_path / str(number) for number in range(len(bombs))]
    for path, (content, _) in zip(paths, bombs, strict=True):
        path.write_bytes(content)
    answers = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True)
    for answer, (_, words) in zip(answers.splitlines(), bombs, strict=True):
        assert words in answer


def damaged(rng, content):
    data = bytearray(content)
    for _ in range(rng.choice([1, 1, 3, 10])):
        at = rng.randrange(len(data) + 1)
        patch = rng.choice([rng.randbytes(1), b"", *(b"\" , \n [ { } < ' 0 -1 1e99 ?".split(b" "))])
        data[at : at + rng.choice([0, 1, 1, 8, 200])] = patch
    return bytes(data)


def damaged_inside(rng, archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as parts:
        files = {name: parts.read(name) for name in parts.namelist()}
    name = rng.choice(
        [name for name in files if "sheet" in name or "book" in name or "Str" in name]
    )
    return writing.zipped(files | {name: damaged(rng, files[name])})


def random_file(rng):
    baskets = writing.random_baskets(rng)[: rng.choice([4, 12])]
    write = rng.choice([writing.as_csv] * 3 + [writing.as_json, writing.as_arff, None])
    if rng.random() < 0.15:
        write = rng.choice([writing.as_xlsx, writing.as_parquet])
    if write is None:
        return writing.as_xml(baskets).encode()
    layout = rng.choice(writing.LAYOUTS if write is writing.as_csv else writing.HEADED)
    return write(rng, *layout(rng, baskets))


def random_grid(rng):
    cells = ["", "", "0", "1", "2", "1.5", "a", "b", "NA", "id", "item", "qty", "Item 1", "Item 2"]
    cells += ["2024-05-01", "Total", "# c", "a;b", "[]", "['a']", "T1", "²", "date", "yes"]
    cells = rng.sample(cells, rng.randint(2, len(cells)))
    width, slack = rng.randint(1, 5), rng.choice([0, 0, 2])
    rows = (rng.choices(cells, k=width + rng.randint(0, slack)) for _ in range(rng.randint(1, 25)))
    return "\n".join(map(",".join, rows)).encode()


@pytest.mark.parametrize("seed", range(20))
def test_fuzzed_files_end_in_a_result_or_in_our_own_error(load, seed):
    rng = random.Random(seed)
    for _ in range(20):
        original = random_file(rng)
        contents = [damaged(rng, original), damaged(rng, writing.packed(rng, original))]
        if original.startswith(b"PK"):
            contents += [damaged_inside(rng, original) for _ in range(5)]
        for content in [*contents, random_grid(rng), random_grid(rng)]:
            layout = rng.choice([None] * 4 + ["basket", "long", "onehot", "table"])
            try:
                data = load(content, layout=layout, header=rng.choice([None, None, True, False]))
            except AtlasError as error:
                assert str(error).endswith(".")
            else:
                assert data.item_counts.all() and data.offsets[-1] == len(data.codes)
                assert all(len(attribute.codes) == len(data) for attribute in data.attributes)
