import json
import random

import numpy as np
import pytest

from ruleatlas.core.reading.cells import cell_text
from ruleatlas.core.reading.lists import split_list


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
