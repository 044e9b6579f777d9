import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from ruleatlas.core.clustering import layout


def alike(count, seed=0):
    points = np.random.default_rng(seed).random((count, 2))
    return np.exp(-squareform(pdist(points)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [1, 2, 3, 12, 50])
def test_regions_tile_the_frame_and_their_areas_follow_the_sizes(count, seed):
    sizes = np.random.default_rng(seed).uniform(2, 4, count)
    centres = layout.region_centres(alike(count, seed), sizes)
    cells = layout.regions(layout.frame(), centres @ [1, 1j], sizes)
    areas = np.array(list(map(layout.area, cells))) / layout.area(layout.frame())
    assert areas.sum() == pytest.approx(1)
    assert areas == pytest.approx(sizes / sizes.sum(), rel=0.3)
    for cell in cells:
        assert layout.depth(cell, layout.rounded(cell, 0.016, 0.09)).min() > 0.0159


@pytest.mark.parametrize("seed", range(10))
def test_a_tiny_cluster_beside_a_huge_one_keeps_a_region(seed):
    sizes = np.random.default_rng(seed).pareto(0.3, 14)
    centres = layout.region_centres(alike(14, seed), sizes)
    cells = layout.regions(layout.frame(), centres @ [1, 1j], sizes)
    assert min(map(layout.area, cells)) > 0.01 * layout.area(layout.frame())


def test_near_on_the_map_means_similar():
    centres = layout.region_centres(alike(12), np.ones(12))
    assert np.corrcoef(pdist(centres), squareform(alike(12), checks=False))[0, 1] < -0.7
