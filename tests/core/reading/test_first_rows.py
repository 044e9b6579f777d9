"""Which rows at a file's top are remarks, which are titles, and which are data."""

import random

import pytest

from tests.core.reading.writing import WORDS, baskets_of

NAMES = [f"{kind} {word}" for kind in ("red", "small") for word in WORDS]
UNFAMILIAR = ["kuitti", "tuote", "maara", "hinta", "laji", "paikka"]


def some(rng, stock, least=1, most=5):
    return rng.sample(stock, rng.randint(least, most))


def unheard(rng):
    return "".join(rng.choices("bcdfglmnaeiou", k=8))


ROWS = {
    "words": lambda r, n: some(r, WORDS),
    "names": lambda r, n: some(r, NAMES),
    "numbers": lambda r, n: sorted(some(r, range(1, 60))),
    "codes": lambda r, n: [f"A{code}" for code in some(r, range(100, 160))],
    "triples": lambda r, n: some(r, WORDS, 3, 3),
    "after an id": lambda r, n: [n + 1, *some(r, WORDS)],
    "after a name": lambda r, n: [unheard(r), *some(r, WORDS)],
    "after a date": lambda r, n: [f"2024-03-{n % 28 + 1:02}", *some(r, WORDS)],
    "lines": lambda r, n: [f"C{500 + n // 3}", NAMES[n % 32], r.randint(1, 4), n % 32 + 0.5],
    "table": lambda r, n: [r.randint(18, 70), r.choice("fm"), r.randint(500, 900) / 10],
    "scale": lambda r, n: [r.randint(1, 5) for _ in range(5)],
}
REMARKS = {
    "caption": [["Sales of the north shop in May"]],
    "word and gap": [["Report"], []],
    "pairs and gap": [["Exported by", "Ann Lee"], ["Period", "May 2024"], []],
    "comment": [["# made by the till"]],
}


def rows_of(kind, count=40):
    rng = random.Random(count)
    return [list(map(str, ROWS[kind](rng, number))) for number in range(count)]


def text_of(rows, is_padded=False):
    width = max(map(len, rows)) * is_padded
    return "".join(",".join(row + [""] * (width - len(row))) + "\n" for row in rows)


def lines(kind, count=40, is_padded=False):
    return text_of(rows_of(kind, count), is_padded)


def top_of(data):
    return data.account.settings["skip_rows"], data.account.settings["header"]


@pytest.mark.parametrize("is_padded", [False, True])
@pytest.mark.parametrize("is_titled", [False, True])
@pytest.mark.parametrize("kind", ROWS)
def test_remarks_above_the_data_change_nothing(load, kind, is_titled, is_padded):
    rows = rows_of(kind)
    rows = [UNFAMILIAR[: max(map(len, rows))]] * is_titled + rows
    clean = load(text_of(rows, is_padded))
    assert top_of(clean) == (0, is_titled)
    for name, above in REMARKS.items():
        data = load(text_of(above + rows, is_padded))
        assert top_of(data) == (len(above), is_titled), name
        assert baskets_of(data) == baskets_of(clean), name


def test_a_caption_above_a_dozen_baskets_is_left_out(load):
    assert len(load("Sales of the north shop in May\n" + lines("words", 12))) == 12


RARE = text_of([[unheard(random.Random(n)), unheard(random.Random(99 + n))] for n in range(1, 40)])
ONLY_DATA = {
    "rare items as wide as the next": "caviar,quail,lobster\n"
    + "tea,jam\ntea\njam,rye,ham,tea\n" * 9,
    "a rare item above padded rows": "caviar,,\n" + "tea,jam,\ntea,,\njam,rye,tea\n" * 9,
    "a long name in a tiny file": "extra large brown eggs\ntea,jam\ntea\njam,tea\n",
    "a long name that comes again": "large brown farm eggs\n"
    + lines("words")
    + "tea,large brown farm eggs\n",
    "a long name beside another": "large brown farm eggs,caviar\n" + lines("words"),
    "a long name among rare ones": "large brown farm eggs\n" + RARE + "tea\n",
    "a gap after every basket": "caviar\n\n" + lines("words").replace("\n", "\n\n"),
    "a gap after common items": "tea\njam\n\n" + lines("words"),
    "a gap after a large basket": "caviar,quail,lobster\n\n" + lines("words"),
    "a gap after a rare number": "977\n\n" + lines("numbers"),
    "a total that is an item": "total,tea\n" + lines("numbers") + "total,7\n",
    "numbers that count up": "1,2,3\n" + lines("numbers"),
    "numbers that count up in full rows": "1,2,3\n2,5,9\n1,3,7\n3,5,7\n1,2,9\n",
    "numbers that count up among longer rows": "1,2\ntea,1,jam\njam,2,rye\ntea,jam\n",
    "numbers like years": "2001,2002,2003\n2001,2005,2009\n2002,2003,2009\n2001,2003,2005\n",
    "years in uneven rows": "tea,2001,2002,2003\ntea,2001\n2002,2003\ntea,2003,2001\n",
    "numbers that are no years": "tea,3001,3002,3003\n" * 2 + "jam,3001,3002,3007\n",
    "items with the names of titles": "ticket,basket\nticket,basket,tea\ntea,jam\n",
    "items with the names of titles, and again apart": "ticket,basket\ntea,ticket\njam,basket\n",
    "an item with the name of a title": "ticket\ntea,jam\n" + "tea,jam\n" * 40 + "ticket\n",
    "one basket of numbers": "17,23,42,99\n",
    "one basket with an item twice": "tea,jam,tea,jam\n",
    "four rare items": "caviar,quail,lobster,truffle\ntea,jam,rye,ham,figs\ntea,jam\nrye,ham\n",
    "rare items above as rare": "caviar,quail\n" + RARE + "tea\n" * 50,
}


@pytest.mark.parametrize("name", ONLY_DATA)
def test_a_first_row_of_data_is_kept(load, name):
    data = load(ONLY_DATA[name])
    assert (*top_of(data), len(data)) == (0, False, sum(map(bool, ONLY_DATA[name].splitlines())))


TABLE = lines("table")
WORDED = text_of([[WORDS[n % 3], WORDS[3 + n % 4], WORDS[7 + n % 5]] for n in range(40)])
# Each gives the text, the rows above its header, and the rows of data.
HEADED = {
    "a comment with commas": ("# by Ann, Bo\nage,sex,kg\n" + TABLE, 1, 40),
    "a comment with many commas": (
        "# by Ann, Bo, Cy\nage,sex,kg,ok\n" + TABLE.replace("\n", ",1\n"),
        1,
        40,
    ),
    "a gap below the header": ("ika,paino\n\n" + "".join(f"{n},{n}.5\n" for n in range(40)), 0, 40),
    "units and a gap": ("ika,paino\nv,kg\n\n" + "".join(f"{n},{n}.5\n" for n in range(40)), 0, 40),
    "a gap below familiar titles": ("id,items\n\n1,tea,jam\n2,tea\n3,jam,rye\n", 0, 3),
    "familiar words in a remark": ("Store,Total\nid,item,qty\n1,tea,1\n1,jam,1\n2,tea,1\n", 1, 2),
    "numbered from 0": ("0,1,2\n7,8,9\n4,7,9\n4,8,9\n", 0, 3),
    "numbered above padded rows": ("1,2,3\n7,8,\n4,7,9\n4,,\n", 0, 3),
    "numbered above words": ("1,2,3\ntea,jam\ntea\njam,rye,tea\n", 0, 3),
    "mostly familiar": ("item,brand,size,kuitti\ntea,jam\ntea\njam,rye,tea,ham\n", 0, 3),
    "joined files": ("item,name\ntea,jam\nrye,tea\nitem,name\njam,rye\ntea,ham\n", 0, 4),
    "one number among the titles": (
        "ika,7,laji,paikka\n"
        + "".join(f"{n},{n % 9 + 2},{WORDS[n % 3]},x{WORDS[n % 4]}\n" for n in range(40)),
        0,
        40,
    ),
    "questions above words": ("a,b,c\nWhat first?,What next?,What last?\n" + WORDED, 0, 40),
    "rare words above words": ("a,b,c\ncaviar,quail,\n" + WORDED, 0, 41),
    "partly rare words above words": ("a,b,c\ncaviar,quail,tea\n" + WORDED, 0, 41),
    "rare words above a few words": (
        "item,brand,size\ncaviar,quail,lobster\n" + "tea,jam,rye\n" * 5,
        0,
        6,
    ),
    "a word that the numbers below have too": (
        "age,sex,kg\nunknown,f,unknown\n" + TABLE + "unknown,m,unknown\n",
        0,
        42,
    ),
    "flags spelled otherwise": ("tea,jam\nyes,no\n1,0\n1,1\n0,1\n", 0, 4),
    "dashes as missing values": ("age,sex,kg\n-,-,-\n" + TABLE + "-,f,-\n", 0, 42),
    "a first row with no id, of common words": (
        "id,colour,size\n,red,red\n" + "".join(f"{n},red,{'SL'[n % 2]}\n" for n in range(9)),
        0,
        10,
    ),
    "a first row with no id, of numbers": (
        "id,age,kg\n,99,99\n" + "".join(f"{n},{20 + n},{70 - n}\n" for n in range(9)),
        0,
        10,
    ),
    "several rows with no id": (
        "id,colour,size\n,mauve,mauve\n"
        + "".join(f"{n or ''},red,{'SL'[n % 2]}\n" for n in range(9)),
        0,
        10,
    ),
    "a sparse column of numbers": (
        "laji,7,paikka\n"
        + "".join(f"{n}.5,{'' if n % 5 else n + 20},{WORDS[n % 3]}\n" for n in range(40)),
        0,
        40,
    ),
    "a title that spells no value": (
        "ika,none\n" + "".join(f"{n + 20},{n}.5\n" for n in range(12)),
        0,
        12,
    ),
    "rare words in every row": (
        "item,brand,size\n" + "".join(f"x{w},y{w},z{w}\n".replace(" ", "") for w in NAMES),
        0,
        32,
    ),
    "a first row with no id": (
        "id,colour,size\n,mauve,huge\n"
        + "".join(f"{n},{'red' if n % 2 else 'blue'},{'SL'[n % 3 > 0]}\n" for n in range(9)),
        0,
        10,
    ),
}


@pytest.mark.parametrize("name", HEADED)
def test_the_header_is_found_and_no_more(load, name):
    text, above, count = HEADED[name]
    data = load(text)
    assert (*top_of(data), len(data)) == (above, True, count)
