from fractions import Fraction

import numpy as np
import pytest

from ruleatlas.core import SettingError, mine_objects
from ruleatlas.core.objects.clusters import cluster_objects
from tests.core.objects import naive
from tests.core.objects.making import describe, item_sets, random_records


def members(found):
    return sorted(found.members(one.number).tolist() for one in found.clusters)


@pytest.mark.parametrize("seed", range(30))
def test_object_clusters_match_the_definition(seed):
    rng, records = np.random.default_rng(seed), random_records(seed, 90)
    view, weights = ["kept", "pet", "size", "tags"], rng.choice([0.1, 0.2, 0.3, 1], 4).tolist()
    features = {name: {"weight": weight} for name, weight in zip(view, weights, strict=True)}
    features["size"]["radius"] = 1
    described = describe(records, **features)
    exact = [Fraction(str(weight)) for weight in weights]
    needed = sum(exact[: 1 + seed % 4])
    similarity = {"strict": True} if needed == sum(exact) else {"agreement": float(needed)}
    found = cluster_objects(described, view=", ".join(view), cluster_support=0.03, **similarity)

    def state(held, feature):
        """In the order of the values, with the missing one last."""
        names = [item.partition("=")[2] for item in held if item.startswith(feature)]
        names = [int(name.split("–")[0]) for name in names] if feature == "size" else names
        return tuple(sorted(names))

    class Ordered(tuple):
        def __lt__(self, other):
            return [(not own, own) for own in self] < [(not own, own) for own in other]

    objects = [Ordered(state(held, name) for name in view) for held in item_sets(described.data)]
    assert members(found) == naive.object_clusters(objects, exact, needed, 3)
    assert [one.size for one in found.clusters] == found.overlaps.diagonal().tolist()


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [[0, 1], [2], [3]]),
        ({"missing": "value"}, [[0, 1], [2], [3], [4]]),
        ({"missing": "everything"}, [[0, 1, 2, 3, 4]]),
        ({"criterion": "is-a", "taxonomy": {"dog": ["pug"]}}, [[0, 1, 2], [3]]),
    ],
)
def test_criteria_and_missing_values_decide_what_agrees(settings, expected):
    records = [{"pet": pet, "kept": "k"} for pet in ("pug", "pug", "dog", "cat", None)]
    assert members(cluster_objects(describe(records, pet=settings), view="pet")) == expected


def couples():
    sorts = {"husband married male": 50, "wife married female": 30, "child single male": 40}
    sorts |= {"child single female": 30, "husband married female": 1}
    rows = [text.split() for text, count in sorts.items() for _ in range(count)]
    return [dict(zip(("role", "status", "sex"), row, strict=True)) for row in rows]


def test_a_typical_star_is_no_rare_blend():
    described = describe(couples())
    by_degree = cluster_objects(described, view="role, status, sex").clusters[0]
    assert (by_degree.star.values, by_degree.size) == (("husband", "female", "married"), 81)
    typical = cluster_objects(described, view="role, status, sex", typical_stars=True).clusters
    assert [(one.star.values[0], one.size) for one in typical] == [
        ("child", 70),
        ("husband", 51),
        ("wife", 31),
    ]
    assert typical[0].agreeing == (70, 40, 70)
    assert list(map(str, typical[0].differences(typical[0].satellites[0]))) == ["sex is female"]


def test_in_a_view_lighter_than_the_agreement_all_features_must_agree():
    found = cluster_objects(describe(couples()), view="role, sex", agreement=3)
    assert found.views[0].similarity == "agree in every feature"
    assert [one.size for one in found.clusters] == [50, 40, 30, 30]


def test_views_are_proposed_from_features_that_depend_on_each_other():
    rng = np.random.default_rng(0)
    hidden = rng.integers(3, size=(2, 2_000))
    columns = dict.fromkeys("abc", hidden[0]) | dict.fromkeys("de", hidden[1])
    columns = {
        name: np.where(rng.random(2_000) < 0.8, column, rng.integers(3, size=2_000))
        for name, column in columns.items()
    } | {"noise": rng.integers(3, size=2_000)}
    records = [{name: f"{name}{c[at]}" for name, c in columns.items()} for at in range(2_000)]
    found = cluster_objects(describe(records))
    assert {one.features: one.similarity for one in found.views} == {
        ("a", "b", "c"): "agree in at least 2 of the 3 features",
        ("d", "e"): "agree in every feature",
    }
    unrelated = cluster_objects(describe(records, **{name: {"method": "ignore"} for name in "bce"}))
    assert unrelated.clusters == ()
    assert "No features depend on each other" in unrelated.notices[0]


def test_traits_are_what_else_is_commoner_among_the_members():
    found = mine_objects(couples(), layout="table", view="status")
    traits = {trait.item: (trait.count, trait.table_count) for trait in found.clusters[1].traits}
    assert (str(found.clusters[1]), traits) == ("status=single", {"role=child": (70, 70)})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"view": "role, age"}, "no feature “age”"),
        ({"view": "role", "feature": "role.method=ignore"}, "is in a view but is left out"),
        ({"strict": True, "agreement": 2}, "leave agreement out"),
        ({"view": "role", "population": "9"}, "no object cluster 9"),
        ({"view": "role", "population": "1+2"}, "are no pair"),
        ({"population": "first"}, "population must be table"),
        ({"k": 3}, "no setting k"),
    ],
)
def test_a_bad_setting_is_explained(settings, message):
    with pytest.raises(SettingError, match=message):
        mine_objects(couples(), layout="table", **settings)


def test_no_view_is_proposed_of_features_that_meet_by_chance():
    rng = np.random.default_rng(0)
    records = [{name: f"v{rng.integers(5)}" for name in "abcd"} for _ in range(100)]
    for record in records:
        record["e"] = record["a"] if rng.random() < 0.7 else "v0"
    assert [view.features for view in cluster_objects(describe(records)).views] == [("a", "e")]


def sorts(**counts):
    """Records from words such as `xyz`, with a letter for each of the features a, b and c."""
    return [
        {name: None if letter == "_" else letter for name, letter in zip("abc", word, strict=True)}
        for word, count in counts.items()
        for _ in range(count)
    ]


def test_a_typical_star_is_complete_and_brings_new_members():
    records = sorts(xx_=50, xxx=20, xxz=20, yyy=30, yyz=8, yzz=2)
    found = cluster_objects(describe(records), view="a,b,c", typical_stars=True)
    stars = [("".join(one.star.values), one.size) for one in found.clusters]
    assert stars == [("xxx", 90), ("yyy", 38)]


def test_a_cluster_counts_its_satellites_and_those_that_agree_with_its_star():
    records = [{"a": a, "b": b} for a, b in [(2, "x")] * 6 + [(3, "x")] * 3 + [(9, "x"), (2, "y")]]
    described = describe(records, a={"criterion": "near", "epsilon": 1})
    (one,) = cluster_objects(described, view="a,b", agreement=1).clusters
    assert (one.size, one.star.count, one.satellite_count, one.agreeing) == (11, 6, 3, (10, 10))


def test_a_trait_is_clearly_commoner_among_the_members():
    records = sorts(xyp=23, xyq=17, xzp=1, wzp=26, wzq=33)
    first = cluster_objects(describe(records), view="a").clusters[1]
    assert [tuple(vars(trait).values()) for trait in first.traits] == [("b=y", 40, 40, "b")]


def test_the_pairs_that_go_together_most_come_first():
    found = cluster_objects(describe(sorts(xpk=50, xqk=10, ypk=10, yqk=30)), view=["a", "b"])
    assert found.pairs_by_affinity[:2] == [(2, 4), (1, 3)]


def test_a_feature_that_restates_another_is_in_no_proposed_view():
    found = cluster_objects(describe(sorts(xxp=80, xxq=20, yyp=20, yyq=80)))
    assert len(found.restatements) == 1
    assert [len(view.features) for view in found.views] == [2]


def test_members_keep_their_rows_and_ids_when_a_row_is_left_out():
    kinds = ["x", None, "y", "x", "y"]
    records = [{"id": f"job-{row}", "kind": kind} for row, kind in enumerate(kinds)]
    found = mine_objects(records, layout="table", view="kind")
    assert found.members(1) == [0, 3]
    ids = found.found.described.table.ids
    assert [ids.values[code] for code in ids.codes] == ["job-0", "job-2", "job-3", "job-4"]


def test_a_trait_is_worded_whole_if_its_feature_has_an_equals_sign():
    records = [{"kind": "p", "pay>=50": "yes"}, {"kind": "q", "pay>=50": "no"}] * 30
    (trait,) = cluster_objects(describe(records), view="kind").clusters[0].traits
    assert (trait.condition.column, trait.condition.values) == ("pay>=50", ("yes",))
