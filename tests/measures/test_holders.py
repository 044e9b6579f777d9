import numpy as np
import pytest
from examples import random_rules

from ruleatlas.core.measures.best import top_rules
from ruleatlas.core.measures.holders import holders


@pytest.mark.parametrize("seed", range(5))
def test_holders_match_naive(seed):
    _, rules = random_rules(seed)
    cluster = (np.arange(len(rules)) % 9).tolist()
    best = {row for key in ("lift", "fisher_p") for row in top_rules(rules, key, 2).rows}
    held = [cluster[row] for row in best]
    found = holders(rules, np.array(cluster), ["lift", "fisher_p"], 2)
    assert found.best.tolist() == [held.count(one) for one in range(9)]
    assert found.saved == np.mean([one not in held for one in cluster]) > 0
