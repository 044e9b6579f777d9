from collections import defaultdict

import pandas as pd
import pytest
from examples import as_data, shop

from ruleatlas.core import cluster, mine
from ruleatlas.core.export.bundles import write_bundles


def test_a_bundles_share_is_of_all_transactions(tmp_path):
    baskets = shop(0, 500)
    clusters = cluster(mine(as_data(baskets), 0.02, 0.2, 2), k=4)
    write_bundles(clusters, tmp_path / "bundles.csv")
    covered = defaultdict(set)
    for rule, group in zip(clusters.rules, clusters.groups, strict=True):
        items = {*rule.antecedent, *rule.consequent}
        covered[group] |= {at for at, basket in enumerate(baskets) if items <= basket}
    table = pd.read_csv(tmp_path / "bundles.csv")
    shown = [covered[number] for number in range(4)]
    assert table["transactions"].tolist() == [len(own) for own in shown]
    assert table["share"].tolist() == pytest.approx([len(own) / 500 for own in shown])
