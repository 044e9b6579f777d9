"""Tests of whether themes, profiles or clusters are commoner in one of two segments."""

import numpy as np

from ..clustering.clusters import Clusters
from ..ground.memo import remembered
from ..theme_search.themes import ItemThemes
from .design_effects import group_sums
from .shares import Sample, Tests, compare_shares, mask_matrix


def compare_clusters(
    clusters: Clusters,
    covered: dict[int, np.ndarray],
    sample: Sample,
    settled: np.ndarray,
) -> Tests:
    """`settled` are the items that differ so much that they distort the baskets' size."""
    # A cluster's own items stay in the size: without them it could say who holds the cluster.
    own = np.concatenate([clusters.item_codes(cluster) for cluster in covered])
    outside, columns = np.setdiff1d(settled, own), np.arange(len(covered))
    held = mask_matrix(mask[sample.rows] for mask in covered.values())
    tests = compare_shares(sample.without(outside), held, columns)
    if isinstance(clusters, ItemThemes) and len(lone := _lone(clusters, sample, settled)):
        item_themes = clusters.item_themes.copy()
        item_themes[lone] = -1
        counts = sample.lines @ mask_matrix(item_themes == theme for theme in covered)
        resized = sample.without(np.append(outside, lone))
        again = compare_shares(resized, counts > 1, columns)
        tests = tests._replace(p_value=np.maximum(tests.p_value, again.p_value))
    return tests._replace(right=np.array(list(covered)))


def _lone(themes: ItemThemes, sample: Sample, settled: np.ndarray) -> np.ndarray:
    """The items that differ far more than the rest of their theme. It must differ without them."""
    shares = group_sums(sample.lines, settled, sample.is_second, 2) / np.bincount(sample.is_second)
    gaps, theme = np.ptp(shares, axis=1), themes.item_themes[settled]
    others = np.bincount(theme + 1, gaps)[theme + 1] - gaps
    return settled[(theme >= 0) & (gaps > 2 * others)]


@remembered
def covered_by(clusters: Clusters, by: str, skipped: tuple[int, ...]) -> dict[int, np.ndarray]:
    """Each cluster's transactions. What names the column `by` would differ by definition."""
    if skipped and clusters.follows_paper:
        rules, distinct = clusters.rules, clusters.rules.distinct
        is_fair = ~np.isin(distinct.items, skipped).any(axis=1)
        group = np.where(is_fair, clusters.groups[distinct.first_rule], -1)
        return {
            cluster: rules.covers.holding_any(distinct.patterns[group == cluster])
            for cluster in range(len(clusters))
        }
    return {
        cluster: clusters.covered(cluster)
        for cluster in range(len(clusters))
        if all(one["column"] != by for one in clusters.details(cluster).get("conditions", ()))
    }
