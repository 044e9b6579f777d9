from ruleatlas.core import mine_objects
from ruleatlas.core.figures.objects import overlaps, star, value_clusters
from ruleatlas.core.figures.style import to_plotly
from tests.core.objects.making import JOB_LOG
from tests.core.test_figures import paths


def test_plotly_takes_the_figures_as_they_are_spelled():
    found = mine_objects(JOB_LOG, population="1").found
    features = zip(found.described.table.features, found.described.values, strict=True)
    drawn_star = star(found.clusters[0])
    assert "request.tags is java<br>(618)" in drawn_star["data"][1]["text"]
    for drawn in [drawn_star, overlaps(found), *(value_clusters(*one) for one in features)]:
        checked = to_plotly(drawn).to_plotly_json()
        for ours, theirs in zip(
            *([one["layout"], *one["data"]] for one in (drawn, checked)), strict=True
        ):
            known = {path[:depth] for path in paths(theirs) for depth in range(1, len(path) + 1)}
            assert paths(ours) <= known
