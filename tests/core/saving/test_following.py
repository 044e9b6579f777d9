from itertools import permutations

import pytest

from ruleatlas.core import cluster, mine, read
from ruleatlas.core.saving.following import follow, item_shares
from ruleatlas.core.saving.identity import cluster_keys


def clusters_of(*groups):
    """One cluster for each group of letters, the first group's first."""
    baskets = [list(group) for place, group in enumerate(groups) for _ in range(20 - place)]
    return cluster(mine(read(baskets), min_support=0, max_length=2), k=len(groups))


def followed(earlier, later):
    before, after = clusters_of(*earlier), clusters_of(*later)
    keys = cluster_keys(before)
    found = follow(dict(zip(keys, item_shares(before), strict=True)), after)
    return {later[one]: earlier[keys.index(key)] for one, key in found.items()}


def test_a_share_is_an_items_part_of_the_places_in_a_clusters_rules():
    rules = mine(read([["a", "b"]] * 5 + [["a", "c"]] * 5), min_support=0)
    assert item_shares(cluster(rules, k=1, similarity="items")) == (
        {"a": 0.5, "b": 0.25, "c": 0.25},
    )


@pytest.mark.parametrize(
    ("earlier", "later", "expected"),
    [
        (["abc", "xyz"], ["xyz", "abcd"], {"xyz": "xyz", "abcd": "abc"}),
        (["abcde"], ["ab", "cde"], {"cde": "abcde"}),  # a split
        (["ab", "cde"], ["abcde"], {"abcde": "cde"}),  # a merge
        (["abcd"], ["abxyz", "cw"], {}),
        (["abcdefghij"], ["ab", "cd", "ef", "gh", "ij"], {}),
    ],
)
def test_a_cluster_goes_on_in_the_one_that_holds_most_of_it(earlier, later, expected):
    assert followed(earlier, later) == expected


def test_the_very_same_cluster_wins_over_any_that_is_alike():
    clusters = clusters_of("abc")
    (key,), (shares,) = cluster_keys(clusters), item_shares(clusters)
    for earlier in permutations([(key, {}), ("alike", shares)]):
        assert follow(dict(earlier), clusters) == {0: key}
