"""Write known transactions in the layouts, dialects and formats that people use."""

import csv
import gzip
import io
import json
import random
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
from pyarrow import parquet

WORDS = ["tea", "jam", "rye", "oats", "ham", "figs", "milk", "salt", "rice", "soap", "kale"]
WORDS += ["plums", "cream", "leeks", "honey", "eggs"]
NAMES = [
    "tea",
    "whole milk",
    "rye bread",
    "crème fraîche",
    "nuts, salted",
    '12" pizza',
    "baker's dozen",
    "eggs",
    "jam",
    "rice",
    "Müsli",
    "olive oil",
    "7up",
    "{gift} box",
    "soap",
    "dates",
    "cat food",
    "beer",
]


def baskets_of(data):
    return sorted(data.transaction(index) for index in range(len(data)))


def canonical(baskets):
    return sorted(tuple(sorted(set(basket))) for basket in baskets)


def random_baskets(rng, names=NAMES):
    return [rng.sample(names, rng.randint(1, 6)) for _ in range(rng.choice([12, 40, 150]))]


def day(number):
    return f"2024-{number % 12 + 1:02}-{number % 28 + 1:02}"


def padded(baskets):
    width = max(map(len, baskets))
    return [basket + [""] * (width - len(basket)) for basket in baskets]


# Each layout gives a header, or None, and rows.


def ragged_layout(rng, baskets):
    return None, rng.choice([baskets, padded(baskets)])


def led_layout(rng, baskets):
    lead = rng.choice(
        [
            lambda n, basket: [str(n)],
            lambda n, basket: [f"T{n:04}"],
            lambda n, basket: [str(len(basket))],
            lambda n, basket: [str(500 + n), day(n)],
        ]
    )
    return None, [lead(n, basket) + basket for n, basket in enumerate(baskets)]


def numbered_layout(rng, baskets):
    rows = padded(baskets)
    title = rng.choice(["Item {}", "product_{}", "V{}", "{}"])
    titles = [title.format(place + 1) for place in range(len(rows[0]))]
    if title == "{}" or rng.random() < 0.5:
        return titles, rows
    return ["Receipt", "Date", *titles], [[str(n), day(n), *row] for n, row in enumerate(rows)]


def long_layout(rng, baskets):
    key = rng.choice(["order_id", "InvoiceNo", "Transaction", "basket", "Beleg"])
    item = rng.choice(["item", "Product Name", "Description", "Artikel"])
    code = rng.choice(["{}", "INV-{:05}"])
    lines = [
        {
            key: code.format(n + 1),
            item: name,
            "Quantity": str(rng.randint(1, 5)),
            "Date": day(n),
            "Price": f"{len(name) / 4:.2f}",
            "Country": ["France", "Spain", "Italy"][n % 3],
        }
        for n, basket in enumerate(baskets)
        for name in basket
    ]
    titles = [key, item, *rng.sample(["Quantity", "Date", "Price", "Country"], rng.randint(0, 4))]
    rng.shuffle(titles)
    if rng.random() < 0.5:
        rng.shuffle(lines)
    return titles, [[line[title] for title in titles] for line in lines]


def bare_long_layout(rng, baskets):
    lines = [[str(n + 1), name] for n, basket in enumerate(baskets) for name in basket]
    if rng.random() < 0.5:
        rng.shuffle(lines)
    return None, lines


def two_key_layout(rng, baskets):
    lines = [[str(n // 4), day(n), name] for n, basket in enumerate(baskets) for name in basket]
    rng.shuffle(lines)
    return ["Member", "Date", "Item"], lines


def onehot_layout(rng, baskets):
    spellings = "1/0 TRUE/FALSE True/False yes/no Y/N x/ t/? 1.0/0.0 1/ 23/0"
    present, absent = rng.choice(spellings.split()).split("/")
    marks = list(present) if present == "23" else [present]
    rows = [[rng.choice(marks) if name in b else absent for name in NAMES] for b in baskets]
    if rng.random() < 0.5:
        return NAMES, rows
    return [rng.choice(["", "id"]), *NAMES], [[str(n), *row] for n, row in enumerate(rows)]


def list_layout(rng, baskets):
    write = rng.choice([str, json.dumps, "|".join, "; ".join])
    rows = [[str(n + 1), day(n), write(basket)] for n, basket in enumerate(baskets)]
    return ["id", "date", rng.choice(["items", "Products", "basket"])], rows


HEADED = [numbered_layout, long_layout, two_key_layout, onehot_layout, list_layout]
LAYOUTS = [ragged_layout, led_layout, bare_long_layout, *HEADED]


def as_csv(rng, titles, rows):
    rows = [titles, *rows] if titles else list(rows)
    if rng.random() < 0.3:
        rows.insert(rng.randrange(3, len(rows)), [])
    if titles and rng.random() < 0.4:
        rows = rng.choice([[["Sales report"]], [["Sales, May"], ["Exported", "today"], []]]) + rows
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(rng, titles, rows):
    typed = [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]
    return workbook(Data=[titles, *typed] if titles else typed)


def as_parquet(rng, titles, rows):
    columns = dict(zip(titles, map(list, zip(*rows, strict=True)), strict=True))
    parquet.write_table(pyarrow.table(columns), file := io.BytesIO())
    return file.getvalue()


def as_json(rng, titles, rows):
    records = [dict(zip(titles, row, strict=True)) for row in rows]
    lines = "\n".join(map(json.dumps, records))
    wrapped = json.dumps({"page": {"number": 1}, "results": records}, indent=2)
    return rng.choice([lines, wrapped, json.dumps(records)]).encode()


def as_arff(rng, titles, rows):
    def quote(cell):
        return "'" + cell.replace("\\", "\\\\").replace("'", "\\'") + "'" if cell else "?"

    head = [f"@attribute {quote(title or 'id')} string" for title in titles]
    body = [", ".join(map(quote, row)) for row in rows]
    return "\n".join(["% a comment", "@relation sales", *head, "@data", *body]).encode()


def as_xml(baskets):
    def order(number, basket):
        items = "".join(f"<item>{escape(name)}</item>" for name in basket)
        return f'<order id="{number}"><date>{day(number)}</date><items>{items}</items></order>'

    return "<orders>" + "\n".join(order(*pair) for pair in enumerate(baskets)) + "</orders>"


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def packed(rng, content):
    return rng.choice([content, content, gzip.compress(content), zipped({"data": content})])


def doubtful_lines():
    """Sixty people with a few words each, which could be baskets or the rows of a table."""
    rng = random.Random(0)
    people = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(60)]
    lines = [
        f"{person},{rng.choice(NAMES[7:16])},{rng.randrange(20, 90)}"
        for person in people
        for _ in range(rng.randint(1, 3))
    ]
    return "\n".join(["who,what,score", *lines])
