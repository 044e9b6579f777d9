import json
import random

import numpy as np
import pytest

from ruleatlas.core.reading.cells import cell_text
from ruleatlas.core.reading.lists import split_list
from tests.core.reading.writing import baskets_of


@pytest.mark.parametrize("seed", range(20))
def test_a_written_list_gives_its_names_back(seed):
    rng = random.Random(seed)
    pieces = ["a", "é", ", ", '"', "'", '", "', "', '", "[", "]", "\\", ";"][: 3 + seed]
    for _ in range(50):
        names = [f"x{''.join(rng.choices(pieces, k=3))}x" for _ in range(rng.randint(1, 4))]
        for write in (json.dumps, repr, cell_text):
            assert split_list(write(names), "") == split_list(write(names), "comma") == names


def test_a_collection_is_trimmed_and_loses_what_is_missing():
    assert cell_text([" tea ", "", 'a "b"']) == r'["tea", "a \"b\""]'
    assert cell_text(np.array(["tea", None, 2.0, np.nan, 7], object)) == '["tea", "2", "7"]'
    assert cell_text([]) == cell_text([" ", None]) == ""


@pytest.mark.parametrize("comma", [", ", " ,", " , "])
@pytest.mark.parametrize("fewest", [1, 2])
def test_spaces_around_commas_do_not_make_a_lists_mark_the_separator(load, comma, fewest):
    rng = random.Random(0)
    rows = [[f"T{n}", "|".join(rng.sample("ABCDEFGH", rng.randint(fewest, 3)))] for n in range(80)]
    plain, spaced = (load("\n".join(map(m.join, [["id", "items"], *rows]))) for m in (",", comma))
    assert baskets_of(spaced) == baskets_of(plain)
