import json

import pytest

from ruleatlas.cli import main
from ruleatlas.core import cluster, mine, overview, read
from ruleatlas.core.clustering.labels import METHODS
from ruleatlas.core.export.bundles import bundle_table
from ruleatlas.core.summaries.clusters import summarise

GROCERY = "assets/samples/grocery.csv.gz"


@pytest.fixture(scope="module")
def with_unrelated():
    clusters = cluster(mine(read(GROCERY), 0.02), "items", k=3)
    assert clusters.unrelated.sum() > 100
    return clusters


@pytest.mark.parametrize("method", METHODS)
def test_a_label_and_a_size_are_of_the_rules_shown(with_unrelated, method):
    for one in summarise(with_unrelated, with_unrelated.label(method)):
        shown = list(with_unrelated.members(one.index))
        assert set(one.items) == {item for rule in shown for item in (*rule[0], *rule[1])}
        assert set(one.label.items) <= set(one.items)
        assert one.size == len(shown)
        assert one.rule in shown


def test_unrelated_rules_do_not_make_a_cluster_swallow_the_rest():
    baskets = [[f"a{pair}", f"b{pair}"] for pair in range(12)] * 3
    clusters = cluster(mine(read(baskets), 0, 0), "items", k=3)
    assert clusters.sizes.tolist() == [2, 2, 2]
    assert not any("swallows" in text for text in summarise(clusters, clusters.label()).warnings)


def test_the_command_the_frame_and_the_export_give_one_size(with_unrelated, capsys):
    main(
        ["cluster", GROCERY, "--min-support", "0.02", "-k", "3", "--similarity", "items", "--json"]
    )
    printed, labels = json.loads(capsys.readouterr().out), with_unrelated.label()
    sizes = [one["size"] for one in printed["clusters"]]
    assert sizes[2] == 282
    assert sum(sizes) + printed["unrelated"] == printed["rule_count"]
    assert overview(with_unrelated, labels)["size"].tolist() == sizes
    exported = bundle_table(with_unrelated, labels, None).columns["rules"]
    assert exported.read(slice(None)).tolist() == sizes
