import json
import random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact, nchypergeom_fisher

from ruleatlas.cli import main
from ruleatlas.core import InputError, SettingError, read, segments, themes
from ruleatlas.core.segment_comparison.cluster_shares import compare_clusters
from ruleatlas.core.segment_comparison.shares import Sample
from ruleatlas.core.segment_comparison.splits import split_by, splits
from ruleatlas.core.statistics import contrast
from tests.core.finding_search import naive
from tests.core.finding_search.making import baskets_of, long_data, long_frame, planted, two_stores
from tests.examples import as_data, shop
from tests.processes import ROOT

NONE = {"rules": 0, "clusters": 0, "items": 0}


def compared(data, **settings):
    return segments(themes(data).clusters, **settings)


def random_halves(baskets, seed):
    return long_data(baskets, half=random.Random(seed).choices(["left", "right"], k=len(baskets)))


@pytest.mark.parametrize("seed", range(3))
def test_random_halves_show_no_difference(seed):
    found = compared(random_halves(shop(seed), seed))
    assert found.differing == NONE
    assert min(found.tested.values()) > 0
    assert found.summary.startswith("No difference shows")


def test_random_halves_of_groceries_show_no_difference(shared):
    baskets = baskets_of(read(shared / "data/groceries.basket.csv"))
    assert [compared(random_halves(baskets, seed)).differing for seed in range(3)] == [NONE] * 3


def test_larger_baskets_are_no_difference():
    rng, baskets = np.random.default_rng(0), shop(0, 8000)
    stores = ["Large" if rng.random() < len(basket) / 12 else "Small" for basket in baskets]
    found = compared(long_data(baskets, store=stores), segment="Large")
    assert found.mean_items[0] > 1.8 * found.mean_items[1]
    assert found.differing == NONE


def test_a_pair_planted_in_one_store_is_the_rule_that_differs():
    north, south = planted(shop(0), [{"item 1", "item 2"}], 300), shop(1)
    found = segments(two_stores(north, south), segment="south")
    (rule,) = found.rules
    assert (found.names, found.sizes) == (("South", "North"), (3000, 3000))
    assert {*rule.antecedent, *rule.consequent} == {"item 1", "item 2"}
    assert rule.totals == tuple(len(naive.holders(x, rule.antecedent)) for x in (south, north))
    assert rule.hits == tuple(len(naive.holders(x, ["item 1", "item 2"])) for x in (south, north))
    assert found.verdict(rule).startswith(f"{1 / rule.ratio:.1f} times as often in North")


def test_a_popular_item_does_not_make_its_rules_differ():
    found = segments(two_stores(planted(shop(0), [{"item 1"}], 1000), shop(1)))
    assert (found.items[0].consequent, found.rules) == (("item 1",), ())


def test_an_item_that_nearly_all_have_does_not_make_a_rule_of_a_popular_one():
    north, south = planted(shop(0, 500), [{"rare"}], 90), planted(shop(1, 500), [{"rare"}], 8)
    found = segments(two_stores(*(planted(x, [{"postage"}], 450, 5) for x in (north, south))))
    assert (found.items[0].consequent, found.rules) == (("rare",), ())


def test_a_theme_of_one_store_is_the_cluster_that_differs():
    north = planted(shop(0), [{"tea a", "tea b", "tea c"}], 200)
    clusters, labels = themes(two_stores(north, shop(1)))
    (found,) = segments(clusters).clusters
    assert labels[found.cluster].items == ("tea a", "tea b", "tea c")
    assert sum(found.hits) == clusters.coverage[found.cluster]


@pytest.fixture(scope="module")
def year():
    days = np.datetime64("2023-01-01") + np.arange(3650) // 10
    baskets = shop(0, 3340) + planted(shop(1, 310), [{"item 1"}], 200)
    return long_data(baskets, date=[f"{day} 23:59:00" for day in days])


def test_periods_include_both_their_ends(year):
    found = segments(year, segment="2023-12", versus="2023-01..2023-02-03")
    assert (found.sizes, found.items[0].consequent) == ((310, 340), ("item 1",))
    assert segments(year, segment="2023-12").sizes == (310, 3340)
    assert segments(year).notices == (
        "The earlier half is 2023-01-01 to 2023-07-02.",
        "The later half is 2023-07-03 to 2023-12-31.",
    )
    offered = splits(year)["date"].offered
    assert (offered["2023-04..2023-06"], offered["2023-02"]) == (910, 280)


def test_what_is_in_both_periods_is_left_out(year):
    found = segments(year, segment="2023-01..2023-02", versus="2023-02..2023-03")
    assert found.sizes == (310, 310)
    assert "280 baskets in both" in found.notices[0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"by": "shop"}, "cannot be formed by “shop”. Try “date”"),
        ({"segment": "March"}, "is no period"),
        ({"segment": "2023-13"}, "is no period"),
        ({"segment": "1999"}, "“1999” has no basket in the data"),
        ({"segment": "2023-05", "versus": "2023"}, "outside the other segment"),
    ],
)
def test_a_bad_segment_is_explained(year, settings, words):
    with pytest.raises(SettingError, match=words):
        segments(year, **settings)


def test_plain_baskets_have_no_segments():
    with pytest.raises(InputError, match="nothing to form segments by"):
        segments(as_data(shop(0, 100)))


def test_a_tiny_segment_shows_nothing():
    found = segments(long_data(shop(0, 60), store=["a"] * 58 + ["b", "c"]), "store", "b", "c")
    assert found.summary == "Too few to compare: b (1 basket) and c (1 basket)."


def test_a_value_is_compared_with_empty_cells_only_where_there_is_no_other():
    coupons = ["yes"] * 40 + [None] * 50
    assert segments(long_data(shop(0, 90), coupon=coupons)).sizes == (40, 50)
    assert segments(long_data(shop(0, 99), coupon=coupons + ["no"] * 9)).sizes == (40, 9)


def test_a_table_is_split_by_a_column_which_is_not_compared():
    rng = np.random.default_rng(0)
    sex = rng.choice(["f", "m", None], 900)
    job = np.where(rng.random(900) < np.where(sex == "f", 0.8, 0.3), "desk", "field")
    table = pd.DataFrame({"sex": sex, "job": job})
    found = compared(read(table, layout="table"), by="sex", segment="f")
    assert found.names == ("sex=f", "sex=m")
    assert found.sizes == (sum(sex == "f"), sum(sex == "m"))
    assert [one.consequent for one in found.items] == [("job=field",)]  # and so not "job=desk"
    assert found.clusters == ()


def test_both_values_are_compared_where_a_column_also_has_empty_cells():
    job = ["desk"] * 200 + ["field"] * 100 + [None] * 200 + ["field"] * 100
    table = pd.DataFrame({"sex": ["f"] * 300 + ["m"] * 300, "job": job[:-50] + ["desk"] * 50})
    found = segments(read(table, layout="table"), by="sex", segment="f")
    assert {one.consequent for one in found.items} == {("job=desk",), ("job=field",)}


def test_a_cluster_keeps_its_number_where_others_are_not_compared():
    clusters = themes(data := as_data(shop(0))).clusters
    is_odd = np.arange(len(data)) % 2 == 1
    sample = Sample.of(data, np.array([~is_odd, is_odd]), False)
    tests = compare_clusters(clusters, {2: clusters.covered(2)}, sample, np.array([], int))
    assert (tests.right.tolist(), tests.hits.sum()) == ([2], clusters.covered(2).sum())


@pytest.mark.parametrize("seed", range(10))
def test_the_statistics_match_naive_and_fisher(seed):
    rng = np.random.default_rng(seed)
    totals = rng.integers(0, 200, (1, 2, 6)) * (rng.random(6) < 0.8) + [1, 0, 0, 0, 0, 0]
    hits = rng.binomial(totals, [[0.3], [0.4]])
    (a, c), (b, d) = hits[0], (totals - hits)[0]
    tables = [*zip(a, b, c, d, strict=True), (0.5,) * 4]
    assert np.ravel(
        contrast.log_odds_ratio(hits, totals, np.ones_like(hits[:, 0]))
    ) == pytest.approx(naive.log_odds_ratio(tables))
    pooled = [counts.sum(axis=2, keepdims=True) for counts in (hits, totals)]
    table = [[a.sum(), b.sum()], [c.sum(), d.sum()]]
    exact = 2 * min(fisher_exact(table, side).pvalue for side in ("less", "greater"))
    assert contrast.share_test(*pooled)[0] == pytest.approx(exact, rel=0.5)
    assert contrast.share_ratio(*pooled)[0] == pytest.approx(
        a.sum() / (a + b).sum() / (c.sum() / (c + d).sum())
    )


@pytest.mark.parametrize("odds", [0.1, 1, 6])
def test_the_moments_at_an_odds_ratio_are_near_the_exact_ones(odds):
    found = contrast.at_odds_ratio(
        np.array([[[50], [70]]]), np.array([[[90], [400]]]), np.array([odds])
    )
    exact = nchypergeom_fisher(490, 90, 120, odds)
    assert np.ravel(found[:2]) == pytest.approx(exact.stats(), rel=0.02)
    assert found.third[0] == pytest.approx(exact.stats("s") * exact.std() ** 3, rel=0.1)


def test_a_change_of_confidence_in_a_small_segment_is_found():
    small = [x | {"item 2"} if "item 1" in x and at % 4 else x for at, x in enumerate(shop(1, 600))]
    (rule,) = segments(two_stores(shop(0, 6000), small)).rules
    assert {*rule.antecedent, *rule.consequent} == {"item 1", "item 2"}


def test_the_error_rate_is_shared_in_full_and_favours_the_promising():
    shares = contrast.allowances(np.array([1.0, 5.0, 1.0]))
    assert shares == pytest.approx((np.array([1, 3, 1]) / 5 + 1 / 3) / 2)


def test_a_shift_in_a_tied_pair_is_found_where_an_even_share_of_the_error_rate_misses_it():
    pair = [{"item 1", "item 2"}]
    found = segments(two_stores(planted(shop(0), pair, 182), planted(shop(1), pair, 80)))
    (rule,) = found.rules
    assert {*rule.antecedent, *rule.consequent} == {"item 1", "item 2"}
    assert rule.p_value * found.tested["rules"] / 2 > 0.05 / 3


def test_only_rare_and_near_sizes_share_a_band():
    sizes = np.repeat([1, 2, 10, 11, 12, 15, 16, 40], [5, 5, 300, 150, 60, 5, 5, 5])
    bands = dict(zip(sizes.tolist(), contrast.size_bands(sizes).tolist(), strict=True))
    assert bands == {1: 0, 2: 1, 10: 2, 11: 3, 12: 3, 15: 4, 16: 4, 40: 5}


def test_the_command_names_the_cluster(tmp_path, capsys):
    baskets = planted(shop(0, 1500), [{"tea a", "tea b", "tea c"}], 200) + shop(1, 1500)
    file = tmp_path / "stores.csv"
    long_frame(baskets, store=["North"] * 1500 + ["South"] * 1500).to_csv(file, index=False)
    main(["segments", str(file), "--by", "store", "--segment", "South", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["names"] == ["South", "North"]
    assert sorted(answer["clusters"][0]["label"]) == ["tea a", "tea b", "tea c"]
    main(["segments", str(file)])
    assert "times as often in North" in capsys.readouterr().out


def test_germany_differs_from_france(shared):
    data = read(shared / "data/online_retail.long.csv.gz")
    found = segments(data, by="country", segment="Germany", versus="France")
    assert found.sizes == (457, 392)
    assert found.rules == ()  # not POSTAGE, which nearly all have, with what France likes
    assert (found.items[0].consequent, found.items[0].hits) == (("RABBIT NIGHT LIGHT",), (23, 74))


def store(with_tea):
    return [{"bread", "tea" if number < with_tea else "coffee"} for number in range(200)]


# By Fisher's test the p-values are 0.012 and 0.0037. Three items may each have 5% / 3 / 3.
@pytest.mark.parametrize(("north", "differing"), [(113, set()), (115, {"coffee", "tea"})])
def test_items_have_a_third_of_the_error_rate(north, differing):
    found = segments(two_stores(store(north), store(200 - north)), by="store")
    assert found.tested["items"] == 3
    assert {difference.consequent[0] for difference in found.items} == differing


def test_a_carrier_bag_on_the_same_groceries_is_the_only_difference(shared):
    baskets = baskets_of(read(shared / "data/groceries.basket.csv"))
    found = compared(two_stores(baskets, planted(baskets, [{"carrier"}], len(baskets) // 2)))
    assert [one.consequent for one in found.items] == [("carrier",)]
    assert found.rules + found.clusters == ()


@pytest.mark.parametrize(("sample", "column"), [("penguins", "species"), ("mushroom", "class")])
def test_a_table_is_split_by_its_outcome_or_its_most_telling_column(sample, column):
    assert split_by(read(ROOT / f"assets/samples/{sample}.csv.gz"), "").name == column
