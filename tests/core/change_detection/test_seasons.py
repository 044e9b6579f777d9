from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.core import cluster, mine, seasons, segments, themes
from tests.core.segment_comparison.making import (
    ITEMS,
    as_transactions,
    attribute,
    name,
    orders,
    with_item,
    with_pair,
)

EXTRA = name(ITEMS)


def dated(rng, first="2023-01-01", days=365, count=4000):
    """Each order's day, and its month from 1 to 12."""
    dates = np.datetime64(first) + np.sort(rng.integers(0, days, count))
    return dates, dates.astype("M8[M]").astype(int) % 12 + 1


def with_season(rng, dates, is_high, rates=(0.3, 0.03), customers=None):
    held = with_item(orders(rng, len(dates)), rng.random(len(dates)) < np.where(is_high, *rates))
    return as_transactions(held, customers, dates)


@pytest.mark.parametrize(
    ("months", "words"),
    [((7,), "July"), ((3, 4), "March and April"), ((11, 12, 1), "November to January")],
)
def test_a_planted_season_is_found_with_its_months(months, words):
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    is_high = np.isin(month, months)
    data = with_season(rng, dates, is_high)
    (season,) = seasons(data).of_items
    assert (season.item, season.months, season.name, season.doubt) == (EXTRA, months, words, "")
    has = data.holding(np.array([ITEMS]))
    assert season.hits == (has[is_high].sum(), has[~is_high].sum())
    assert season.totals == (data.sizes[is_high].sum(), data.sizes[~is_high].sum())


def test_larger_baskets_in_december_are_no_season():
    def found(seed):
        rng = np.random.default_rng(seed)
        dates, month = dated(rng)
        sizes = 1 + rng.poisson(np.where(month == 12, 12, 2))
        return seasons(as_transactions(orders(rng, sizes=sizes), days=dates)).of_items

    assert sum(bool(found(seed)) for seed in range(20)) <= 2


def test_one_customers_month_is_no_season():
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    is_theirs = (month == 5) & (rng.random(len(month)) < 0.3)
    customers = np.where(is_theirs, -1, np.arange(len(month)))
    assert seasons(with_season(rng, dates, is_theirs, (1, 0.01))).of_items
    assert not seasons(with_season(rng, dates, is_theirs, (1, 0.01), customers)).of_items


def test_the_months_in_which_a_name_was_in_use_are_no_season():
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    is_sold, is_summer = rng.random(len(month)) < 0.2, np.isin(month, [6, 7])
    held = with_item(with_item(orders(rng, len(month)), is_sold & is_summer), is_sold & ~is_summer)
    data = as_transactions(held, days=dates)
    assert seasons(data).of_items[0].item == EXTRA
    codes = attribute("code", [*range(ITEMS), ITEMS, ITEMS])
    assert seasons(replace(data, stock_codes=codes)).of_items == ()


def test_a_peak_must_come_back_where_there_are_two_years():
    rng = np.random.default_rng(0)
    dates, month = dated(rng, days=730)
    assert not seasons(
        with_season(rng, dates, (month == 6) & (dates < dates[0] + 365), (0.8, 0.03))
    ).of_items
    (season,) = seasons(with_season(rng, dates, month == 6)).of_items
    assert season.period == "2024-06"


@pytest.mark.parametrize(("months", "doubt"), [((11, 12), "launch"), ((1, 2), "withdrawal")])
def test_a_peak_at_one_end_of_the_data_is_doubted(months, doubt):
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    found = seasons(with_season(rng, dates, np.isin(month, months), (0.3, 0)))
    assert found.of_items[0].doubt == doubt
    assert doubt[:6] in found.sentence(found.of_items[0])


def test_a_cluster_has_its_share_of_each_month_and_a_period_to_compare():
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    held, is_high = with_pair(rng, orders(rng, len(dates)), [32, 33], 0.1), np.isin(month, [9, 10])
    held[is_high] = with_pair(rng, held[is_high], [30, 31], 0.5)
    data = as_transactions(held, days=dates)
    common = list(map(name, range(30)))
    rules = mine(data, 0.06, 0.3, 2, bar_right=common, bar_left=common)
    clusters = cluster(rules, k=2, similarity="items")
    found = seasons(clusters)
    (own,) = (one for one in range(2) if 30 in clusters.item_codes(one))
    covered = clusters.covered(own)
    assert found.shares[own] == pytest.approx([covered[month == m].mean() for m in range(1, 13)])
    assert found.themes[own].name == "September and October"
    assert segments(data, segment=found.themes[own].period).sizes[0] == is_high.sum()


def test_three_months_have_a_course_but_no_season():
    rng = np.random.default_rng(0)
    dates, month = dated(rng, days=90)
    found = seasons(with_season(rng, dates, month == 2))
    assert (found.months, found.of_items) == (("2023-01", "2023-02", "2023-03"), ())


def test_one_themes_season_gives_the_others_none():
    rng = np.random.default_rng(0)
    dates, month = dated(rng)
    theme = np.where((month >= 8) & (rng.random(len(month)) < 0.6), 0, rng.integers(0, 4, 4000))
    tastes = np.where(np.arange(ITEMS) % 4 == theme[:, None], 30, 1) * np.arange(2, ITEMS + 2)
    clusters = themes(as_transactions(orders(rng, 4000, tastes=tastes), days=dates)).clusters
    found = seasons(clusters)
    assert [(one.cluster, one.name) for one in found.of_themes] == [
        (clusters.item_themes[0], "August to December")
    ]
    assert found.shares.sum(axis=0) == pytest.approx(1)
