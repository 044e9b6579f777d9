import json
from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.cli import main
from ruleatlas.core import (
    SettingError,
    cluster,
    findings,
    mine,
    overview,
    read,
    regroup,
    themes,
    topics,
    worth,
)
from ruleatlas.core.data.transactions import Series
from ruleatlas.core.saving.identity import cluster_keys, rows_of, rule_key
from ruleatlas.core.taxonomy.families import Merge, shared_phrase
from ruleatlas.core.taxonomy.levels import as_columns
from ruleatlas.core.taxonomy.topics import spoken, titles
from tests.core.taxonomy import naive
from tests.core.taxonomy.orders import write_orders
from tests.examples import NAMES, as_data, plain, random_baskets, shop, shuffled

# "a" names an item and a group, "f" is not listed, and the group "alone" has one item.
GROUP = {"a": "a", "a !": "a", "a b": "x", "ab": "x", "B2": "y", "c": "y", "d": "alone", "é": "y"}
ABOVE = {"a": "top", "x": "top", "y": "low", "alone": "low"}
AISLE = {item: ABOVE[group] for item, group in GROUP.items()}


@pytest.fixture(scope="module")
def taxonomy(tmp_path_factory):
    file = tmp_path_factory.mktemp("taxonomy") / "taxonomy.csv"
    rows = [f"{item},{GROUP[item]},{AISLE[item]}" for item in GROUP]
    file.write_text("\n".join(["item,group,aisle", *rows]))
    return file


@pytest.fixture
def orders(tmp_path):
    return write_orders(tmp_path / "orders.csv")


def baskets_of(data):
    return [set(data.transaction(index)) for index in range(len(data))]


def itemsets(rules):
    return [{*rule.antecedent, *rule.consequent} for rule in rules]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("level", "category"), [("group", GROUP), ("AISLE", AISLE)])
def test_a_level_replaces_each_item_by_its_category(taxonomy, seed, level, category):
    baskets = random_baskets(seed)
    data = regroup(as_data(baskets), taxonomy=taxonomy, level=level)
    assert baskets_of(data) == naive.lifted(baskets, category)
    assert list(data.items) == sorted(data.items)


@pytest.mark.parametrize("seed", range(8))
def test_across_levels_no_rule_joins_an_item_to_its_ancestor(taxonomy, seed):
    baskets = [*random_baskets(seed), set(NAMES[:9])]
    line = {item: {item} for item in NAMES}
    for item, group in GROUP.items():
        line[item] |= {f"{group} (group)", f"{AISLE[item]} (aisle)"} - {"alone (group)"}
    extended = as_data([set().union(*map(line.get, basket)) for basket in baskets])
    every = mine(extended, 0.05, 0.3, 3)
    is_apart = [all(len(items & own) < 2 for own in line.values()) for items in itemsets(every)]
    mixed = regroup(as_data(baskets), taxonomy=taxonomy, across_levels=True)
    assert plain(mine(mixed, 0.05, 0.3, 3)) == plain(every.take(np.array(is_apart)))
    assert 0 < sum(is_apart) < len(every)


def test_added_categories_take_no_place_in_a_basket(tmp_path):
    plain_data = as_data(shuffled(shop(0), 0))
    rows = [f"{item},kind {at % 12},aisle {at % 3}" for at, item in enumerate(plain_data.items)]
    (file := tmp_path / "kinds.csv").write_text("\n".join(["item,kind,aisle", *rows]))
    data = regroup(plain_data, taxonomy=file, across_levels=True)
    assert data.own_sizes.tolist() == plain_data.sizes.tolist()
    assert findings(data).summary.startswith("Nothing holds.")
    assert len(findings(data, about="aisle 0 (aisle)").substitutes) == 0
    with pytest.raises(SettingError, match="mixed with their categories"):
        regroup(data, merge="tea")


def test_an_item_without_a_category_at_a_level_keeps_its_narrower_one(tmp_path):
    rows = ["item,group,aisle", "a,x,top", "b,x,top", "c,y,top", "d,z,", "e,z,", "g,w,low"]
    (file := tmp_path / "gaps.csv").write_text("\n".join(rows))
    data = regroup(as_data([{"a", "d", "f"}]), taxonomy=file, level="aisle")
    assert data.items == ("f", "top", "z")
    assert "lacks 1 of the 3 items" in data.notices[-2]


def test_a_category_is_kept_apart_from_an_item_of_its_name(taxonomy):
    data = regroup(as_data([{"ab", "a b"}, {"x (group)"}]), taxonomy=taxonomy, across_levels=True)
    assert baskets_of(data) == [{"ab", "a b", "x (group)*"}, {"x (group)"}]


def test_merging_takes_whole_words_in_any_order():
    baskets = [["RED LUNCH BAG", "Bag, lunch  blue", "tea"], ["steak", "teacup", "lunchbag"]]
    data = regroup(read(baskets), merge=["lunch bag", "tea* -> Tea things", "red", "ste"])
    assert baskets_of(data) == [
        {"lunch bag (any)", "Tea things"},
        {"steak", "Tea things", "lunchbag"},
    ]
    assert [notice[:8] for notice in data.notices[-4:]] == ["Merged 2"] * 2 + ["No item "] * 2
    alone = regroup(read([*baskets, ["jam"]]), merge="lunch* bag", only_merged=True)
    assert baskets_of(alone) == [{"lunch* bag (any)"}, set(), set()]


@pytest.mark.parametrize(
    "settings", [{"merge": "tea"}, {"level": "category"}, {"across_levels": True}]
)
def test_regrouping_keeps_what_belongs_to_the_transactions(orders, settings):
    data = read(orders)
    regrouped = regroup(data, **settings)
    assert regrouped.items != data.items and len(regrouped) == len(data)
    assert data.amounts and data.times and data.attributes
    for field in ("amounts", "times", "attributes"):
        assert getattr(regrouped, field) is getattr(data, field)


def test_a_merged_item_keeps_the_categories_that_its_parts_share(taxonomy):
    data = regroup(read([["a", "a b", "c"], ["a !", "d"]]), taxonomy=taxonomy, merge="a")
    assert data.items == ("a (any)", "c", "d")
    assert as_columns(data.categories) == {
        "group": ["", "y", "alone"],
        "aisle": ["top", "low", "low"],
    }


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"level": "aisle"}, "Give a taxonomy"),
        ({"across_levels": True}, "needs categories"),
        ({"merge": "?"}, "takes words"),
    ],
)
def test_a_setting_that_cannot_work_is_explained(settings, message):
    with pytest.raises(SettingError, match=message):
        regroup(read([["a", "b"]]), **settings)


@pytest.mark.parametrize("seed", range(8))
def test_precision_and_repetition_at_each_level_match_naive(taxonomy, seed):
    data = regroup(as_data([*random_baskets(seed), set(NAMES[:9])]), taxonomy=taxonomy)
    clusters = cluster(mine(data, 0, 0, 3), k=4)
    labels = clusters.label("popescul-ungar", 1 + seed % 2)
    rules = [itemsets(clusters.members(one)) for one in range(4)]
    items = [set(label.items) for label in labels]
    for level, category in zip(topics(clusters, labels).levels, (GROUP, AISLE), strict=True):
        assert list(map(set, level.labels)) == naive.lifted(items, category)
        assert level[2:] == pytest.approx(naive.quality(rules, items, category))


@pytest.mark.parametrize(
    ("label", "topic"),
    [
        (["a b", "ab"], "x"),
        (["a", "ab", "c"], "a, x and y"),
        (["a", "ab", "c", "d"], "top, y and alone"),
        (["a", "ab", "c", "d", "f"], "top, low and f"),
        (["ab", "top (aisle)", "y (group)"], "top and y"),
    ],
)
def test_a_topic_is_the_most_specific_few_categories(taxonomy, label, topic):
    data = regroup(as_data([set(NAMES)] * 2), taxonomy=taxonomy, across_levels=True)
    clusters = cluster(mine(data, max_length=2), k=1)
    labels = clusters.label("medoid")
    labels = replace(labels, labels=(replace(labels[0], leading=tuple(label)),))
    assert list(topics(clusters, labels)) == [topic]


def test_the_largest_group_of_categories_gives_way_first(tmp_path):
    rows = [f"{item},{item} kind,{'few' if item in 'ab' else 'many'}" for item in "abcde"]
    (file := tmp_path / "aisles.csv").write_text("\n".join(["item,kind,aisle", *rows]))
    data = regroup(as_data([set("abcde")] * 2), taxonomy=file, taxonomy_columns=["kind", "aisle"])
    clusters = cluster(mine(data, min_support=1), k=1)
    labels = clusters.label("medoid")
    labels = replace(labels, labels=(replace(labels[0], leading=tuple("abcde")),))
    assert list(topics(clusters, labels)) == ["a kind, b kind and many"]


def test_it_shows_where_a_compound_category_ends():
    assert spoken(["fruit and nuts", "dairy"]) == "fruit and nuts + dairy"


def test_without_a_taxonomy_a_topic_is_the_words_that_items_share():
    assert shared_phrase(["RED JUMBO BAG", "Jumbo  bag toys", "POSTAGE"]) == "JUMBO BAG"
    for names in (["SET OF 3 TINS", "SET OF 3 MUGS"], ["tea"], ["cap=red", "cap=flat"]):
        assert shared_phrase(names) == ""
    assert shared_phrase(["bag (any)", "mug (any)"]) == ""


def test_a_title_is_the_topic_told_apart_or_else_the_label():
    clusters, labels = themes(as_data(shop(0, 1000)), algorithm="pam", k=5)
    items = [["tea a", "tea b"], ["tea c", "tea b"], ["camp a", "camp b"], ["baby a"]]
    items.append(["item 1", "tea a", "camp a", "baby a"])
    renamed = (replace(one, leading=tuple(x)) for one, x in zip(labels, items, strict=True))
    assert titles(clusters, replace(labels, labels=tuple(renamed))) == (
        "tea: a",
        "tea: c",
        "camp",
        "baby a",
        "item 1, tea a and camp a",
    )


def test_groceries_has_the_expected_topics(shared):
    data = read(shared / "data/groceries.basket.csv")
    file = shared / "data/groceries.taxonomy.csv"
    assert [len(regroup(data, taxonomy=file, level=f"level{n}").items) for n in (2, 1)] == [55, 10]
    assert "dairy produce and fruit" in list(
        topics(*themes(data, taxonomy=file, algorithm="communities"))
    )


@pytest.mark.parametrize("seed", range(8))
def test_value_matches_naive(seed):
    baskets = random_baskets(seed)
    amounts = np.random.default_rng(seed).normal(20, 15, len(baskets))
    data = replace(as_data(baskets), amounts=Series("sales", np.append(np.nan, amounts[1:])))
    clusters = cluster(mine(data, 0, 0, 3), k=3)
    expected = [
        naive.value(baskets[1:], amounts[1:], itemsets(clusters.members(one))) for one in range(3)
    ]
    found = worth(clusters)
    assert [*found.values, found.total] == pytest.approx([*expected, amounts[1:].sum()])
    assert found.notices[0].startswith("1 of ")


def test_python_and_the_command_rank_by_value(orders, capsys):
    frame = overview(*themes(read(orders)), rank_by="value")
    assert frame["topic"].iloc[0] == "paint" and frame["own_value"].is_monotonic_decreasing
    main(["cluster", str(orders), "--rank-by", "value", "--json"])
    printed = json.loads(capsys.readouterr().out)
    assert [(one["number"] - 1, one["value"]) for one in printed["clusters"]] == list(
        frame["value"].items()
    )
    assert printed["levels"][0]["labels"][0] == ["paint"]
    main(["cluster", str(orders), "--algorithm", "communities"])
    assert "by category: precision 1.00" in capsys.readouterr().out


def test_no_amounts_and_no_rules():
    with pytest.raises(SettingError, match="no column of amounts"):
        overview(*themes(as_data(shop(0, 500))), rank_by="value")
    assert {"title", "label", "size"} < set(overview(*themes(read([["a"], ["b"]]))))


def test_keys_follow_content_and_not_numbers():
    content = {}
    for baskets in (shop(0), [{"aaa"}, *shop(0)[::-1]]):  # which shifts every item's code
        for k in range(2, 9):
            clusters = themes(as_data(baskets), algorithm="pam", k=k).clusters
            for one, key in enumerate(cluster_keys(clusters)):
                rules = frozenset(map(rule_key, clusters.members(one)))
                assert content.setdefault(key, rules) == rules
    assert len(set(content.values())) == len(content) < sum(range(2, 9))


def test_saved_keys_never_change():
    rules = mine(read([["é", "b"]] * 2))
    assert cluster_keys(cluster(rules, k=1)) == ("7b2fcaf35c2d3693",)
    assert rows_of(rules, ['[["é"], ["b"]]', '[["b"], ["c"]]']) == {'[["é"], ["b"]]': 1}


def test_half_of_the_names_are_too_few_to_name_a_family():
    names = ["red lunch bag", "blue lunch bag", "tea pot", "jam jar"]
    assert shared_phrase(names) == ""
    assert shared_phrase(names[:3]) == "lunch bag"


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("绿茶", ["龙井绿茶", "绿茶饼干", "红茶"]),
        ("चाय", ["हरी चाय", "चाय मसाला", "चीनी योग"]),
        ("чай", ["зелёный чай", "чай в пакетиках", "чайник"]),
    ],
)
def test_words_are_found_in_any_script(search, names):
    assert Merge.parse(search).matches(names) == [0, 1]
    assert shared_phrase(names) == (search if " " in names[0] else "")
