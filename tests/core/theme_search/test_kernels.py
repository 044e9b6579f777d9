import numpy as np
import pytest

from ruleatlas.core.data.itemsets import renumbering
from ruleatlas.core.theme_search import grouping, joining, pairs
from ruleatlas.core.theme_search.places import item_places, scales
from tests.core.theme_search import naive
from tests.core.theme_search.making import planted
from tests.examples import as_data, shop


@pytest.mark.parametrize("seed", range(4))
def test_pairs_match_naive_and_add_up_over_parts(seed):
    baskets = shop(seed, 200)
    data = as_data(baskets)
    whole, items = pairs.Baskets.of(data), np.random.default_rng(seed).permutation(40)[:25]
    found, weights = pairs.count_pairs(whole, items, 40), whole.weights[whole.band]
    for basket, weight in zip(baskets, weights, strict=True):
        assert weight == pytest.approx(max(len(basket) - 1, 1) ** -0.5, rel=0.05)
    counts, names = naive.observed(baskets, weights), data.names(items)
    assert found.observed.tolist() == [[counts[a, b] for b in names] for a in names]
    assert found.counts.tolist() == data.item_counts[items].tolist()
    parts = (whole._replace(chosen=part) for part in np.array_split(whole.chosen, 3))
    assert (
        sum(pairs.count_pairs(part, items, 40).observed for part in parts) == found.observed
    ).all()


def test_each_item_is_expected_in_as_many_pairs_as_it_has():
    found = item_places(as_data(shop(0))).pairs
    assert np.abs(found.excess.sum(axis=1) / found.observed.sum(axis=1)).max() < 1e-3


def test_the_eigenvectors_of_many_items_are_those_of_a_full_solver():
    places = item_places(as_data(planted(0, 8, 4000, per_theme=60)))
    scale = scales(places.pairs)
    exact = np.linalg.eigvalsh(places.pairs.excess / np.outer(scale, scale))[::-1]
    assert len(places.items) > 400
    assert places.values[:7] == pytest.approx(exact[:7], rel=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_moving_items_matches_naive(seed):
    rng = np.random.default_rng(seed)
    ties = np.triu(rng.normal(size=(24, 24)), 1).astype(np.float32)
    ties += ties.T
    sizes, start = rng.dirichlet(np.ones(24)), rng.integers(-1, 4, 24)
    held, group = grouping.membership(start, 4), start.copy()
    grouping._move_items(ties, sizes, start, 1.5, 0.3, group, held.T @ ties, sizes @ held)
    assert group.tolist() == naive.after_one_pass(ties, sizes, start, 1.5, 0.3, 4)


@pytest.mark.parametrize("seed", range(4))
def test_ties_to_themes_and_basket_counts_match_naive(seed):
    baskets, rng = shop(seed, 150), np.random.default_rng(seed)
    data, themes = as_data(baskets), rng.integers(-1, 3, 40).astype(np.int32)
    banded, rare = pairs.Baskets.of(data), np.flatnonzero(themes < 0)
    shares, found = rng.random((len(banded.weights), 3)), np.zeros((2, len(rare), 3))
    joining._add_ties(*banded, themes, renumbering(rare, 40), shares, *found)
    theme_of = dict(zip(data.items, themes, strict=True))
    by_basket = (banded.weights[banded.band], shares[banded.band])
    for row, item in enumerate(data.names(rare)):
        expected = naive.ties_to_themes(baskets, *by_basket, theme_of, item)
        assert found[:, row] == pytest.approx(np.array(expected))
    assert joining.basket_counts(data, themes, 3).tolist() == [
        sum(sum(theme_of[item] == one for item in basket) > 1 for basket in baskets)
        for one in range(3)
    ]
