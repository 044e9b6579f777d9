import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ruleatlas.cli import main
from ruleatlas.core import LimitError, cluster, mine, overview, read, themes, write_rules
from ruleatlas.core.clustering.labels import METHODS
from ruleatlas.core.ground.notices import why_empty
from ruleatlas.core.pipeline import CLUSTER, LABEL, Run
from ruleatlas.core.summaries.themes import without_rules_text
from ruleatlas.core.theme_search import pairs
from ruleatlas.core.theme_search.by_place import by_place
from ruleatlas.core.theme_search.stability import stability
from tests.core.theme_search import naive
from tests.core.theme_search.making import letters_of, planted
from tests.examples import as_data, shop, shuffled


@pytest.fixture(scope="module")
def orders():
    """Six themes as order lines, in which an item costs its number plus one."""
    lines = [
        (f"order {number}", item, 1 + int(item[1:]), "North" if "a00" in basket else "South")
        for number, basket in enumerate(planted(0, 6))
        for item in sorted(basket)
    ]
    return pd.DataFrame(lines, columns=["order", "product", "price", "store"])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("count", "size"), [(2, None), (6, None), (11, None), (12, 5), (14, None)])
def test_planted_themes_are_found_with_their_number(count, size, seed):
    found = themes(as_data(planted(seed, count, size=size))).clusters
    assert sorted(letters_of(found)) == list("abcdefghijklmn"[:count])
    assert (found.item_themes >= 0).all()


def test_shuffled_baskets_give_no_themes():
    for seed in range(12):
        baskets = planted(seed, 6, 1000) if seed % 2 else shop(seed, 1000)
        found, labels = themes(as_data(shuffled(baskets, seed)))
        assert (len(found), len(labels)) == (0, 0)
        assert "shuffled copy" in why_empty(found.notices)


@pytest.mark.parametrize(
    ("count", "items", "more"), [(30, 15, 0.3), (100, 60, 0.3), (2000, 400, 0.1)]
)
def test_random_orders_that_mostly_have_one_line_seldom_give_themes(count, items, more):
    wrong = 0
    for rng in map(np.random.default_rng, range(40)):
        shares, sizes = rng.dirichlet(np.ones(items)), 1 + rng.poisson(more, count)
        baskets = [{f"x{x}" for x in rng.choice(items, size, p=shares)} for size in sizes]
        wrong += bool(len(themes(as_data(baskets)).clusters))
    assert wrong <= 2


@pytest.mark.parametrize(
    "baskets", [[["a"]], [["a"], ["b"]] * 30, [["a", "b"]] * 30, [list("abc")] * 2]
)
def test_baskets_with_nothing_to_group(baskets):
    assert overview(*themes(read(baskets, layout="basket"), algorithm="themes")).empty


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("count", [1, 4])
def test_a_few_strong_pairs_do_not_make_themes_of_the_noise_around_them(count, seed):
    rng = np.random.default_rng(seed)
    baskets = [{f"x{x}" for x in rng.integers(300, size=size)} for size in rng.geometric(0.2, 8000)]
    pairs = [{f"x{2 * one}", f"x{2 * one + 1}"} for one in range(count)]
    for pair in pairs:
        for row in rng.integers(len(baskets), size=90):
            baskets[row] |= pair
    found = themes(as_data(baskets)).clusters
    items = [set(found.own_items(one)) for one in range(len(found))]
    assert all(any(pair <= own for own in items) for pair in pairs)
    assert all(any(pair <= own for pair in pairs) for own in items)


@pytest.mark.parametrize("k", [1, 3, 8])
def test_k_can_be_set(k):
    assert len(themes(as_data(planted(0, 6)), k=k).clusters) == k


@pytest.mark.parametrize(("step", "same"), [(-1, 10), (0, 12), (1, 11)])
def test_a_k_near_the_suggested_one_leaves_the_other_themes_alone(step, same):
    data = read("assets/samples/grocery.csv.gz")
    usual, near = themes(data).clusters, themes(data, k=12 + step).clusters
    assert (len(usual), len(near)) == (12, 12 + step)
    leading = [
        {frozenset([*found.own_items(one)][:2]) for one in range(len(found))}
        for found in (usual, near)
    ]
    assert len(leading[0] & leading[1]) >= same


def test_a_k_that_cannot_be_met_is_said():
    data = as_data(shop(0))
    assert "hold together, not 40" in themes(data, k=40).clusters.notices[0]
    with pytest.raises(LimitError, match="more than 50 themes"):
        themes(data, k=51, algorithm="themes")
    assert themes(data, k=51).clusters.algorithm == "pam"


def test_the_order_of_rows_and_items_changes_nothing():
    def run(seed):
        rng = random.Random(seed)
        baskets = [rng.sample(sorted(basket), len(basket)) for basket in planted(0, 7, purity=0.35)]
        rng.shuffle(baskets)
        found = themes(read(baskets, layout="basket"))
        return overview(*found).to_json(), stability(found.clusters).returns.tolist()

    assert run(1) == run(2)


@pytest.mark.parametrize("given", [{}, {"k": 4}])
def test_the_settings_in_force_give_the_same_themes(given):
    run = Run(as_data(planted(0, 6)), given)
    again = Run(run.source, run.in_force(LABEL))
    assert again.fetch(CLUSTER).item_themes.tolist() == run.fetch(CLUSTER).item_themes.tolist()
    assert again.fetch(LABEL) == run.fetch(LABEL)


@pytest.mark.parametrize(
    ("given", "algorithm"),
    [
        ({"similarity": "items"}, "pam"),
        ({"search": "tea"}, "pam"),
        ({"resolution": 2}, "communities"),
    ],
)
def test_a_setting_of_the_papers_algorithms_switches_to_them(given, algorithm):
    found = themes(as_data(shop(0)), **given).clusters
    assert (found.algorithm, found.rules.funnel[-1].name) == (algorithm, "varied")


def test_a_rule_belongs_to_the_theme_of_most_of_its_items():
    rules = mine(as_data([*planted(0, 4, 1000), *[{"x", "y"}] * 4]), 0.003, 0.2, 3)
    found = cluster(rules, algorithm="themes")
    theme_of = dict(zip(rules.data.items, found.item_themes.tolist(), strict=True))
    assert found.groups.tolist() == [naive.theme_of_rule(rule, theme_of) for rule in rules]
    assert found.unrelated.sum() == 2
    touched = [{theme_of[item] for item in (*rule[0], *rule[1])} for rule in rules]
    assert found.links[0, 1] == sum({0, 1} <= own for own in touched) > 0
    assert [touched[row] for row in found.medoids] == [{one} for one in range(4)]


@pytest.mark.parametrize("method", METHODS)
def test_every_labelling_method_works_with_a_theme_that_has_no_rules(method):
    found, labels = themes(as_data(planted(0, 4)), labels=method, algorithm="themes", search="a0")
    assert sorted(found.sizes > 0) == [False] * 3 + [True]
    assert [{item[0] for item in label.items} for label in labels] == list(
        map(set, letters_of(found))
    )
    assert "00 with " in without_rules_text(found, int(found.sizes.argmin()))


def test_the_figures_mean_what_they_say(orders):
    data = read(orders)
    found, labels = themes(data)
    for one, row in overview(found, labels).iterrows():
        own = orders[orders["product"].isin(row["items"])]
        assert row["own_value"] == own["price"].sum()
        assert row["line_share"] == pytest.approx(len(own) / len(orders))
        assert (
            row["transactions"]
            == (own.groupby("order").size() > 1).sum()
            == found.covered(one).sum()
        )
        places = by_place(found)
        shares = own.groupby("store").size() / orders.groupby("store").size()
        assert dict(zip(places.names, places.shares[one], strict=True)) == pytest.approx(
            dict(shares)
        )
    assert found.own_values.sum() == orders["price"].sum()
    assert list(found.coverage) == sorted(found.coverage, reverse=True)


def test_the_command_gives_titles_items_and_subthemes(orders, tmp_path, capsys):
    orders.to_csv(file := tmp_path / "orders.csv", index=False)
    main(["cluster", str(file), "--json", "--rank-by", "value"])
    printed = json.loads(capsys.readouterr().out)["clusters"]
    frame = overview(*themes(file), rank_by="value")
    assert frame["own_value"].is_monotonic_decreasing
    for key in ("title", "transactions", "own_value", "size"):
        assert [one[key] for one in printed] == frame[key].tolist()
    assert all(
        set(part["items"]) <= set(one["items"]) for one in printed for part in one["subthemes"]
    )
    main(["cluster", str(file)])
    assert frame["title"].iloc[0] in capsys.readouterr().out


def test_subthemes_are_the_groups_within_a_theme():
    baskets = planted(0, ["a", "b", "ab", "ab", "c", "d", "cd", "cd"], 6000, per_theme=6)
    found = themes(as_data(baskets), k=2).clusters
    parts = [part["items"] for one in range(2) for part in found.details(one)["subthemes"]]
    assert sorted(letters_of(found)) == ["ab", "cd"]
    assert sorted("".join({item[0] for item in items}) for items in parts) == list("abcd")


def test_a_rare_item_joins_by_its_company_and_a_fee_joins_nothing():
    baskets = planted(0, 6)
    of_c = [
        basket for basket in baskets if len(basket) > 3 and {item[0] for item in basket} == {"c"}
    ]
    for basket in of_c[:8]:
        basket.add("rare")
    for basket in of_c:
        basket.add("POSTAGE")
    data = as_data(baskets)
    data = replace(data, aside=np.array([data.items.index("POSTAGE")], np.int32))
    found = cluster(mine(data), algorithm="themes")
    assert sorted(letters_of(found)) == ["a", "b", "cr", "d", "e", "f"]


def test_too_many_pairs_are_sampled(monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_PAIRS", 20_000)
    data = as_data(planted(0, 6))
    assert len(pairs.Baskets.of(data).chosen) < len(data) / 2
    assert sorted(letters_of(themes(data).clusters)) == list("abcdef")


def test_planted_themes_come_back_in_halves_and_forced_ones_do_not():
    data = as_data(planted(0, 4, per_theme=30))
    real, forced = (stability(themes(data, k=k).clusters) for k in (4, 12))
    assert {real.verdict(one) for one in range(4)} == {"firm"}
    assert "tentative" in map(forced.verdict, range(len(forced.returns)))


def test_new_baskets_get_their_theme():
    found = themes(as_data(planted(0, 3))).clusters
    new = read([["a00", "b01", "b02"], ["unknown"], ["c05", "unknown"]], layout="basket")
    assert [[*letters_of(found), ""][one] for one in found.basket_themes(new)] == ["b", "", "c"]


def test_rules_without_their_baskets_get_a_few_clusters(tmp_path):
    write_rules(mine(as_data(shop(0)), 0.02, 0.2), file := tmp_path / "rules.csv")
    found = themes(file).clusters
    assert (found.algorithm, found.rules.has_transactions) == ("pam", False)
    assert 4 <= len(found) <= 7
