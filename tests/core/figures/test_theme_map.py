from itertools import combinations
from urllib.parse import parse_qs

import numpy as np
import pytest

from ruleatlas.core import cluster, mine, read, themes
from ruleatlas.core.clustering.layout import area, depth
from ruleatlas.core.figures.lettering import Line
from ruleatlas.core.figures.map_canvas import Focus
from ruleatlas.core.figures.style import to_plotly
from ruleatlas.core.figures.theme_map import HEIGHT, WIDTH, theme_map
from ruleatlas.core.summaries.cluster_map import MOST_CLUSTERS, cluster_map
from ruleatlas.core.theme_search.titles import SEPARATOR
from tests.core.theme_search.making import planted
from tests.examples import as_data, shop


@pytest.fixture(scope="module")
def grocery():
    found = themes(read("assets/samples/grocery.csv.gz"))
    return found.clusters, cluster_map(*found)


def texts(figure):
    return figure["data"][-1]["text"]


def opened_by(figure):
    return [parse_qs(one) for trace in figure["data"] for one in trace.get("customdata", ())]


def test_regions_hold_their_items_and_grow_with_their_share(grocery):
    found, drawn = grocery
    for one, region in drawn.regions.items():
        for part in region.parts:
            assert depth(region.outline, part.outline).min() > -1e-6
            assert depth(part.outline, np.array([spot.place for spot in part.spots])).min() > 0
            assert {spot.item for spot in part.spots} <= found.own_items(one).keys()
    areas = [area(region.outline) for region in drawn.regions.values()]
    assert np.corrcoef(areas, found.line_shares)[0, 1] > 0.95
    assert all(link.rules == found.links[link.one, link.other] > 0 for link in drawn.links)


def test_every_theme_is_titled_in_full_words_and_takes_a_click(grocery):
    found, drawn = grocery
    figure = theme_map(drawn, {0: "<a>Mine"})
    written = "".join(texts(figure)).replace(" ", "")
    assert "&lt;a&gt;Mine" in written and "…" not in written
    for title in found.titles[1:]:
        assert title.split(SEPARATOR)[0].replace(" ", "").replace("&", "&amp;") in written
    assert {int(one["cluster"][0]) for one in opened_by(figure)} == set(range(1, len(found) + 1))


@pytest.mark.parametrize("focus", [Focus(), Focus(0), Focus(1, 0), Focus(4, -1)])
def test_texts_stay_in_view_and_clear_of_each_other(grocery, focus):
    trace = to_plotly(theme_map(grocery[1], focus=focus)).data[-1]
    font = trace.textfont
    lines = map(Line, (text.replace("&amp;", "&") for text in trace.text), font.size, font.weight)
    boxes = [
        (x, y, line.width / 2, line.size / 2)
        for x, y, line in zip(trace.x, trace.y, lines, strict=True)
    ]
    assert len(boxes) > 5
    assert all(w < x < WIDTH - w and h < y < HEIGHT - h for x, y, w, h in boxes)
    for (x, y, w, h), (u, v, p, q) in combinations(boxes, 2):
        assert abs(x - u) >= w + p or abs(y - v) >= h + q


def test_an_item_too_small_for_a_dot_is_drawn_when_it_is_open():
    found = themes(as_data(planted(0, 2, per_theme=400)))
    drawn = cluster_map(*found)
    dotted = {spot.item for part in drawn.regions[0].parts for spot in part.spots}
    rarest = max(found.clusters.own_items(0).keys() - dotted)
    leading = drawn.regions[0].parts[0].spots[0].item
    figure = theme_map(drawn, focus=Focus(0, -1, rarest, ((leading, "when=x"),)))
    assert rarest.capitalize() in texts(figure)
    assert {"when": ["x"]} in opened_by(figure)


@pytest.mark.parametrize("k", [1, 2, 30])
def test_clusters_of_rules_are_mapped_too(k):
    clusters = cluster(mine(as_data(shop(0)), 0.01, 0.1, 3), "items", k=k)
    drawn = cluster_map(clusters, clusters.label(), k - 1)
    assert len(drawn.regions) == min(k, MOST_CLUSTERS)
    for focus in (Focus(faded=frozenset({0})), Focus(k - 1)):
        assert any(one["cluster"] == [str(k)] for one in opened_by(theme_map(drawn, focus=focus)))
