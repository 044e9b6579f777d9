"""Transactions written in any layout, dialect and format read back the same, with no help."""

import random

import numpy as np
import pytest

from ruleatlas.core.reading.formats import streams
from tests.core.reading import writing
from tests.core.reading.writing import baskets_of, canonical, random_baskets


def check(load, content, baskets):
    data = load(content)
    assert baskets_of(data) == canonical(baskets)
    assert list(data.items) == sorted(set(data.items)) and data.item_counts.all()
    assert (data.offsets.dtype, data.codes.dtype) == (np.int64, np.int32)
    assert data.offsets.flags.c_contiguous and data.codes.flags.c_contiguous
    # The page sends the detected settings back with each correction.
    assert baskets_of(load(content, **data.account.settings)) == canonical(baskets)
    for other in data.account.alternatives:
        assert load(content, **other.settings).account.settings != data.account.settings


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("layout", writing.LAYOUTS)
def test_delimited_text(load, layout, seed):
    rng = random.Random(f"{layout.__name__} {seed}")
    baskets = random_baskets(rng)
    check(load, writing.packed(rng, writing.as_csv(rng, *layout(rng, baskets))), baskets)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("layout", writing.HEADED)
@pytest.mark.parametrize(
    "write", [writing.as_xlsx, writing.as_parquet, writing.as_json, writing.as_arff]
)
def test_other_formats(load, write, layout, seed):
    rng = random.Random(f"{write.__name__} {layout.__name__} {seed}")
    baskets = random_baskets(rng)
    check(load, writing.packed(rng, write(rng, *layout(rng, baskets))), baskets)


@pytest.mark.parametrize("seed", range(5))
def test_xml(load, seed):
    baskets = random_baskets(random.Random(seed))
    check(load, writing.as_xml(baskets), baskets)


@pytest.mark.parametrize("seed", range(20))
def test_numbered_items(load, seed):
    rng = random.Random(seed)
    baskets = random_baskets(rng, [str(number) for number in range(rng.choice([8, 30, 5000]))])
    separator = rng.choice([" ", "  ", ",", "\t"])
    check(load, "\n".join(separator.join(basket) for basket in baskets), baskets)


@pytest.mark.parametrize("seed", range(12))
def test_the_size_of_blocks_changes_nothing(load, monkeypatch, seed):
    monkeypatch.setattr(streams, "_LARGEST_BLOCK", 512)
    rng = random.Random(seed)
    baskets = [["tea", "jam"]] * 100 + random_baskets(rng)
    write = [writing.as_csv, writing.as_json, writing.as_arff][seed % 3]
    check(load, write(rng, *writing.long_layout(rng, baskets)), baskets)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["€", "™", "Tuë Fösô-Saçvésü", "£5", "25°C"])
def test_a_lone_odd_letter_among_much_punctuation(load, name, encoding):
    text = f"TEA,{name},JAM\n" + "t,?,?\n?,t,t\n" * 9
    assert name in load(text.encode(encoding)).items
