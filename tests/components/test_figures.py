import numpy as np
import plotly.graph_objects as go
import pytest

from ruleatlas.core import themes
from ruleatlas.core.clustering.profile import profile
from ruleatlas.core.figures.cluster_items import item_bars, item_graph
from ruleatlas.core.figures.style import wrapped
from tests.examples import as_data, shop


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("convenient breakfast/wholesome snacks", ["convenient", "breakfast/", "wholesome snacks"]),
        ("surface_below_ring=scaly", ["surface_below_", "ring=scaly"]),
        ("x" * 20 + " <b>", ["x" * 17, "xxx &lt;b&gt;"]),
    ],
)
def test_a_name_is_broken_between_its_words(name, lines):
    assert wrapped(name, 17).split("<br>") == lines


def test_plotly_accepts_the_figures_that_skip_its_checks():
    clusters = themes(as_data(shop(0))).clusters
    items = profile(clusters.rules, np.flatnonzero(clusters.groups == 0))
    assert [bars.type for bars in go.Figure(item_bars(items, "red")).data] == ["bar", "bar"]
    *arrows, nodes = go.Figure(item_graph(items, "red")).data
    places = list(zip(nodes.x, nodes.y, strict=True))
    ends = [end for one in arrows for end in zip(one.x, one.y, strict=True) if end in places]
    drawn = {tuple(map(places.index, pair)) for pair in zip(ends[::2], ends[1::2], strict=True)}
    assert len(places) == 3
    assert drawn == set(zip(*items.links.nonzero(), strict=True))
