"""Figures are plain dicts, so plotly checks them here."""

import numpy as np
import pytest

from ruleatlas.core import compare, mine
from ruleatlas.core.figures.comparison import precision_by_repetition
from ruleatlas.core.figures.data import basket_sizes, item_frequencies
from ruleatlas.core.figures.measure_graph import heat_map
from ruleatlas.core.figures.measure_values import distributions, pair_scatter, scatter_matrix
from ruleatlas.core.figures.ranks import rank_lines
from ruleatlas.core.figures.style import to_plotly
from ruleatlas.core.measures.study import study
from tests.examples import as_data, shop

KEYS = ["support", "confidence", "lift"]


@pytest.fixture(scope="module")
def figures():
    rules = mine(as_data(shop(0)), min_support=0.02)
    studied = study(rules)
    return [
        item_frequencies(rules.data),
        basket_sizes(rules.data),
        precision_by_repetition(compare(rules[:40]), str),
        heat_map(studied.correlation),
        pair_scatter(studied, rules, "lift", "support"),
        scatter_matrix(studied, KEYS),
        distributions(studied, KEYS),
        rank_lines(rules, np.arange(2), KEYS, np.array([[1.0, 5, 2], [2, 1, 9]]), 0),
    ]


def paths(value, start=()):
    if not isinstance(value, dict):
        return {start}
    return set().union(*(paths(part, (*start, key)) for key, part in value.items()))


def test_plotly_takes_each_figure_as_it_is_spelled(figures):
    """Its Python would also take `marker_color` or `xaxis1`, which a browser does not."""
    for drawn in figures:
        checked = to_plotly(drawn).to_plotly_json()
        pairs = zip(
            [drawn["layout"], *drawn["data"]], [checked["layout"], *checked["data"]], strict=True
        )
        for ours, theirs in pairs:
            known = {path[:depth] for path in paths(theirs) for depth in range(1, len(path) + 1)}
            assert paths(ours) <= known
