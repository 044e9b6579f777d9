import json
import random

import numpy as np
import pytest

from ruleatlas.core.reading.cells import cell_text
from ruleatlas.core.reading.lists import split_list, without_quantities
from tests.core.reading.writing import baskets_of, canonical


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


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ([{"id": 7, "name": "tea, {hot}"}, {"id": None, "name": "jam"}], ["tea, {hot}", "jam"]),
        ([{"product": 7, "n": 2}, {"product": 9, "n": 1}], ["7", "9"]),
        ({"tea": 2, "jam": 0, "rye": True, "oil": None, "fig": False}, ["tea", "rye"]),
        ({"size": "L", "gift": 1}, ["size=L", "gift"]),
    ],
)
def test_objects_in_a_cell_give_their_names(write, cell, names):
    assert split_list(write(cell), "") == names


@pytest.mark.parametrize("spelled", ["{1} x {0}", "{0} × {1}", "{0} x{1}"])
def test_quantities_in_a_list_are_no_part_of_the_names(load, spelled):
    rng = random.Random(0)
    baskets = [rng.sample(["tea", "jam", "rye", "oil", "fig"], 3) for _ in range(40)]
    cells = (";".join(spelled.format(name, rng.randint(1, 3)) for name in one) for one in baskets)
    data = load("id,items\n" + "\n".join(f"T{n},{cell}" for n, cell in enumerate(cells)))
    assert baskets_of(data) == canonical(baskets)
    assert "Took the quantities off the items in items." in data.notices


@pytest.mark.parametrize(
    "names", [["2 x 4 stud", "4 x 4 stud"], ["2 x tea", "3 x tea", "jam"], ["2 x tea", "6 x egg"]]
)
def test_sizes_and_packs_stay_in_the_names(names):
    assert without_quantities(names) == names
