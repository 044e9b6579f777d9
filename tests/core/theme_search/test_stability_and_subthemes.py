from dataclasses import replace

import numpy as np

from ruleatlas.core import read, themes
from ruleatlas.core.theme_search.pairs import Baskets
from ruleatlas.core.theme_search.places import places_among
from ruleatlas.core.theme_search.stability import stability
from ruleatlas.core.theme_search.subthemes import subthemes_of
from tests.core.theme_search.making import planted


def test_a_theme_that_mixes_the_true_ones_does_not_come_back():
    found = themes(planted(0, 3, count=1_500)).clusters
    mixed = replace(found, item_themes=np.arange(len(found.item_themes)) % 3)
    assert stability(found).returns.tolist() == [6, 6, 6]
    assert not stability(mixed).returns.any()


def test_the_subtheme_with_the_most_lines_comes_first():
    baskets = [["a", "b"]] * 100 + [["c", "d"]] * 300 + [["e", "f"]] * 200
    data = read(baskets)
    pairs = places_among(Baskets.of(data), np.arange(6), 6).pairs
    assert subthemes_of(pairs, np.arange(6)).tolist() == [2, 2, 0, 0, 1, 1]
