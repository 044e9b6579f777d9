import csv
import io
import random
from itertools import accumulate, chain, pairwise

import numpy as np
import pytest

from ruleatlas.core import InputError, LimitError
from ruleatlas.core.data.itemsets import tally
from ruleatlas.core.reading import arrays, limits
from ruleatlas.core.reading.formats.tokenizer import tokenize
from tests.core.reading import naive


def split(text, separator, block):
    data = text.encode()
    cells = tokenize((data[at : at + block] for at in range(0, len(data), block)), separator)
    distinct = cells.texts.take(np.arange(len(cells.texts)))
    assert len(set(distinct)) == len(distinct)
    return [[distinct[code] for code in cells.codes[a:b]] for a, b in pairwise(cells.offsets)]


def unpadded(rows):
    return [row[: naive.filled_width(row)] for row in rows]


@pytest.mark.parametrize("seed", range(60))
def test_tokenizer_matches_csv_on_written_files(seed):
    rng = random.Random(seed)
    separator = rng.choice(",;\t|")
    pieces = [*'ab é\xa0à",;|\t\n', "\r\n", "a stretch of text, just over a span long"]
    rows = [
        ["".join(rng.choices(pieces, k=rng.randint(0, 5))) for _ in range(rng.randint(0, 6))]
        for _ in range(30)
    ]
    ending = rng.choice(["\n", "\r\n", "\r"])
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    text = file.getvalue()
    found = split(text, separator, rng.choice([1, 3, 50, 10_000]))
    assert unpadded(found) == unpadded(naive.tokenize(text, separator))


@pytest.mark.parametrize("seed", range(20))
def test_tokenizer_matches_csv_on_any_text_that_it_accepts(seed):
    rng = random.Random(seed)
    accepted = 0
    for _ in range(50):
        separator, letters = rng.choice([(",", 'aab ,,"\n\r'), (" ", "aab  \t\n\r")])
        text = "".join(rng.choices(letters, k=rng.randint(0, 25)))
        try:
            found = split(text, separator, rng.choice([1, 2, 100]))
        except InputError:
            with pytest.raises(csv.Error):
                list(csv.reader(io.StringIO(text, ""), skipinitialspace=True, strict=True))
        else:
            assert unpadded(found) == unpadded(naive.tokenize(text, separator))
            accepted += 1
    assert accepted > 25


def test_tokenizer_grows_its_table():
    rows = [
        [f"cell {number % 7000}" for number in range(start, start + 3000)]
        for start in (0, 2500, 5000)
    ]
    assert split("\n".join(map(",".join, rows)), ",", 20_000) == rows


def ints(values):
    return np.array(values, np.int32)


@pytest.mark.parametrize("seed", range(30))
def test_row_kernels_match_their_twins(seed):
    rng = random.Random(seed)
    rows = [rng.choices(range(5), k=rng.randint(0, 6)) for _ in range(rng.randint(0, 12))]
    flat = list(chain.from_iterable(rows))
    codes, offsets = ints(flat), np.array(list(accumulate(map(len, rows), initial=0)))
    assert tally(codes, 5).tolist() == [flat.count(code) for code in range(5)]

    widths = arrays.filled_widths(codes, offsets)
    assert widths.tolist() == list(map(naive.filled_width, rows))

    encoded = arrays.encode_column(codes, offsets[:-1], widths, seed % 4, 5)
    assert [part.tolist() for part in encoded] == naive.encode_column(rows, seed % 4)

    wanted = rng.choices([True, False], k=3)
    found = arrays.filled_cells(codes, offsets[:-1], widths, np.array(wanted))
    assert list(zip(*found, strict=True)) == naive.filled_cells(rows, wanted)

    picks = rng.choices(range(len(rows)), k=len(rows))
    gathered = arrays.gather_runs(codes, offsets, ints(picks))
    assert gathered.tolist() == [code for pick in picks for code in rows[pick]]


@pytest.mark.parametrize("seed", range(30))
def test_grouping_kernels_match_their_twins(seed):
    rng = random.Random(seed)
    size = rng.randint(0, 30)
    owners, codes = rng.choices(range(8), k=size), rng.choices(range(6), k=size)
    if seed % 2:
        owners.sort()
    recode = rng.choices(range(-1, 4), k=6)
    offsets, values, repeats = arrays.group(ints(owners), ints(codes), ints(recode), 9)
    groups = [sorted(values[a:b]) for a, b in pairwise(offsets)]
    assert (groups, repeats) == naive.group(owners, codes, recode, 9)

    first, unlike = arrays.first_filled(ints(owners), ints(codes), 9, size)
    assert (first.tolist(), unlike) == naive.first_filled(owners, codes, 9)
    assert arrays.first_filled(ints(owners), ints(codes), 9, 2)[1] == min(unlike, 3)


@pytest.mark.parametrize("before", range(100, 104))
def test_a_refusal_comes_through_from_either_thread(monkeypatch, before):
    monkeypatch.setattr(limits.ROWS, "most", 1_000)
    with pytest.raises(LimitError):  # only the long block is too much
        tokenize([b"a\n"] * before + [b"a\n" * 1_000] + [b"a\n"] * 50, ",")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_within_quotes_count_towards_a_line_number(end):
    text = end.join(['a,"two', 'lines"', "b,c", 'd,"open', ""])
    with pytest.raises(InputError, match="on line 4 "):
        tokenize([text.encode()], ",")
