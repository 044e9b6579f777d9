import re
from fractions import Fraction

import numpy as np
import pytest

from ruleatlas.core import AtlasError, read
from ruleatlas.core.objects.feature_settings import to_toml
from ruleatlas.core.objects.modes import natural_ranges
from ruleatlas.core.objects.naming import span_names
from ruleatlas.core.objects.star import stars_on_a_line
from ruleatlas.core.objects.table import read_objects
from ruleatlas.core.objects.values import cluster_values
from tests.core.objects import naive
from tests.core.objects.making import clusters_of, covers_of, describe, random_records

ANIMALS = {"mammal": ["cat", "dog"], "animal": ["mammal", "parrot"]}
SHAPES = {"small": [0, 0, 4, 8], "middling": [3, 6, 7, 10], "large": [6, 10, 20, 20]}


def test_the_example_of_star_clustering():
    values = np.array([1.0, 2, 3, 4, 10, 11, 30])
    assert values[stars_on_a_line(values, np.ones(7), 1).stars].tolist() == [2, 4, 10, 30]
    assert clusters_of(values.tolist(), radius=1) == {"1–3": 3, "3–4": 2, "10–11": 2, "30": 1}


@pytest.mark.parametrize("seed", range(40))
def test_stars_on_a_line_match_the_definition(seed):
    rng = np.random.default_rng(seed)
    tenths, radius = rng.integers(-30, 30, rng.integers(1, 50)), int(rng.integers(0, 8))
    values, weights = np.unique(tenths, return_counts=True)
    found = stars_on_a_line(values / 10, weights, radius / 10)
    groups = {values[at]: set(values[a:b]) for at, a, b in zip(*found, strict=True)}
    assert groups == naive.star_groups(tenths.tolist(), lambda a, b: abs(a - b) <= radius)
    assert set().union(*groups.values()) == set(values)
    assert (np.diff(values[found.stars]) > radius).all()


def clusters_by_definition(column, settings):
    values = [value for value in column if value is not None]
    distinct = set(values)
    match settings:
        case {"radius": radius}:
            return [*naive.star_groups(values, lambda a, b: abs(a - b) <= radius).values()]
        case {"jaccard": least}:
            least = Fraction(str(least))
            return [*naive.star_groups(values, lambda a, b: naive.jaccard(a, b) >= least).values()]
        case {"cuts": cuts}:
            edges = [-99, *cuts, 99]
            return [{v for v in distinct if edges[i] <= v < edges[i + 1]} for i in range(3)]
        case {"method": "fuzzy"}:
            reach = [
                [v for v in distinct if naive.membership(v, *s) >= 0.5] for s in SHAPES.values()
            ]
            return list(map(set, reach))
        case {"method": "taxonomy"}:
            return [
                {v for v in distinct if naive.is_a(v, n, ANIMALS)} for n in {*distinct, *ANIMALS}
            ]
        case {"method": "members"}:
            return [{v for v in distinct if member in v} for member in "uvwz"]
        case {"all_of": _}:
            tests = [{"u", "v"}.intersection, {"w", "z"}.issubset, {"w"}.issubset, {"z"}.issubset]
            return [set(filter(test, distinct)) for test in tests]
    return [{value} for value in distinct]


def equality_by_definition(column, settings):
    def mean(cluster):
        held = [value for value in column if value in cluster]
        return Fraction(sum(held), len(held))

    def ranges(cluster):
        return {name for name, s in SHAPES.items() if naive.membership(mean(cluster), *s) >= 0.5}

    return {
        "strict": lambda own, other: own is other,
        "near": lambda own, other: abs(mean(own) - mean(other)) <= settings["epsilon"],
        "fuzzy": lambda own, other: own is other or bool(ranges(own) & ranges(other)),
        "is-a": lambda own, other: naive.is_a(*other, *own, ANIMALS),
    }[settings.get("criterion", "strict")]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("feature", "settings"),
    [
        ("size", {}),
        ("size", {"radius": 2}),
        ("size", {"cuts": [4, 9]}),
        ("size", {"method": "fuzzy", "shapes": SHAPES, "membership": 0.5}),
        ("size", {"criterion": "near", "epsilon": 2}),
        ("size", {"radius": 1, "criterion": "near", "epsilon": 2.5}),
        ("size", {"criterion": "fuzzy", "shapes": SHAPES, "membership": 0.5}),
        ("pet", {"method": "taxonomy", "taxonomy": ANIMALS}),
        ("pet", {"criterion": "is-a", "taxonomy": ANIMALS}),
        ("tags", {"method": "members"}),
        ("tags", {"method": "exact"}),
        ("tags", {"jaccard": 0.5}),
        ("tags", {"groups": {"early": ["u", "V"]}, "all_of": {"late": ["w", "z"]}}),
    ],
)
def test_methods_criteria_and_missing_values_match_their_definitions(seed, feature, settings):
    records, missing = random_records(seed), ["nothing", "value", "everything"][seed % 3]
    column = [tuple(r[feature]) if isinstance(r[feature], list) else r[feature] for r in records]
    clusters = list(filter(None, clusters_by_definition(column, settings)))
    expected = naive.covers(column, clusters, equality_by_definition(column, settings), missing)
    described = describe(records, **{feature: settings | {"missing": missing}})
    assert covers_of(described, feature) == expected


def ranges_of(numbers):
    values, weights = np.unique(numbers, return_counts=True)
    return [(values[a], values[b - 1]) for a, b in natural_ranges(values, weights)]


@pytest.mark.parametrize("seed", range(30))
def test_each_well_separated_mode_is_one_cluster_despite_outliers(seed):
    rng = np.random.default_rng(seed)
    count, digits = int(rng.choice([60, 300, 2_000, 30_000])), int(rng.choice([0, 1, 9]))
    sizes = (count * (0.1 + 0.7 * rng.dirichlet([1, 1, 1]))).astype(int)
    modes = [
        rng.lognormal(4, 0.3, sizes[0]),
        rng.uniform(880, 920, sizes[1]),
        rng.normal(7_200, 300, sizes[2]),
    ]
    modes = [mode.round(digits) for mode in modes]
    outliers = 20_000 * (1 + rng.pareto(0.7, count // 100))
    found = ranges_of(np.hstack([*modes, outliers]))
    for mode in modes:
        shares = sorted(np.mean((low <= mode) & (mode <= high)) for low, high in found)
        assert shares[-1] >= 0.97
    assert 3 <= len(found) <= 5


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "shape", ["normal", "lognormal", "standard_cauchy", "exponential", "random"]
)
def test_one_broad_mode_gives_a_handful_of_useful_ranges(seed, shape):
    numbers = getattr(np.random.default_rng(seed), shape)(size=3_000)
    shares = [np.mean((low <= numbers) & (numbers <= high)) for low, high in ranges_of(numbers)]
    assert 3 <= len(shares) <= 10
    assert min(shares) > 0.02
    assert max(shares) < 0.6


def test_the_thin_tail_of_a_count_is_not_cut_into_slivers():
    counts = np.random.default_rng(0).geometric(0.45, 20_000).tolist()
    assert min(clusters_of(counts, method="star").values()) > 400


def test_a_narrow_mode_on_a_long_tail_and_a_heap_of_zeros_stand_out():
    rng = np.random.default_rng(0)
    numbers = [*rng.lognormal(5, 1.5, 4_000), *rng.uniform(880, 920, 600), *[0] * 1_500]
    found = clusters_of(np.round(numbers).tolist())
    assert found["0"] >= 1_500
    assert any(re.fullmatch(r"8[78]\d–92\d", name) for name in found)


@pytest.mark.parametrize("seed", range(60))
def test_a_range_holds_exactly_the_values_that_its_name_says(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.standard_t(2, rng.integers(1, 400)) * 10.0 ** rng.integers(-6, 9)
    values, weights = np.unique(numbers.round(rng.choice([0, 2, 5])), return_counts=True)
    runs = natural_ranges(values, weights)
    assert {at for start, stop in runs for at in range(start, stop)} == set(range(len(values)))
    for (start, stop), name in zip(runs, span_names("number", values, runs), strict=True):
        ends = [float(end) for end in name.replace(" to ", "–").split("–")]
        inside = np.flatnonzero((ends[0] <= values) & (values <= ends[-1]))
        assert inside.tolist() == list(range(start, stop))


def test_quantiles_are_the_readers_ranges():
    records = [{"x": x * x / 8, "y": "ab"[x % 2]} for x in range(60)]
    ours = describe(records, x={"method": "intervals", "bins": 5}).data
    assert ours.items == read(records, layout="table", bins=5).items


def test_intervals_and_groups_of_numbers():
    numbers = list(range(100, 200, 2))
    assert clusters_of(numbers, split="width", bins=2) == {"under 149": 25, "149 or more": 25}
    groups = {"edge": [100, "190 to 200"]}
    assert clusters_of(numbers, groups=groups) == {"edge": 6, "other": 44}
    assert sum(clusters_of(numbers, method="fuzzy").values()) > len(numbers)


def test_times():
    times = [f"2024-{month:02}-{day:02} {day:02}:30" for month in (1, 2) for day in range(1, 15)]
    assert clusters_of(times) == {"00:00–05:59": 10, "06:00–11:59": 12, "12:00–17:59": 6}
    assert clusters_of(times, split="month") == {"January": 14, "February": 14}
    assert clusters_of(times[:1] * 2 + times[5:6], split="weekday") == {"Monday": 2, "Saturday": 1}
    assert clusters_of(times, split="hour")["14:00–14:59"] == 2
    halves = ["2024-01-01 01:30 to 2024-01-14 14:30", "2024-02-01 01:30 to 2024-02-14 14:30"]
    assert list(clusters_of(times, cuts=["2024-02-01"])) == halves
    assert list(clusters_of(times, radius=14 * 24)) == halves
    assert clusters_of(["08:10", "08:40", "21:00"], radius=1) == {"08:10–08:40": 2, "21:00": 1}


def test_an_invalid_number_is_missing_but_the_end_of_a_scale_is_not():
    assert clusters_of([*range(50, 90, 2), "broken"], cuts=[0], missing="value")["(missing)"] == 1
    assert clusters_of([1, 2, 3, 4, 5, 5, "6+"])["6+"] == 1


def test_saved_settings_give_the_same_clusters(tmp_path):
    odd = 'a: "b", c'
    records = [{**one, "in.side": {"x": odd if one["pet"] else "n"}} for one in random_records(1)]
    features = {
        "size": {"shapes": {"low": ["-inf", "-inf", 4, 6.5]}, "weight": 0.5},
        "pet": {"taxonomy": ANIMALS, "missing": "value"},
        "in.side": {"x": {"groups": {odd: [odd, "n"]}}},
    }
    first = describe(records, **features)
    assert f"in.side.x={odd}" in first.data.items
    file = tmp_path / "features.toml"
    file.write_text(to_toml(first.settings))
    table = read_objects(records, layout="table")
    assert cluster_values(table, features=file).settings == first.settings
    changed = cluster_values(table, features=file, feature=["size.weight=", "size.method=exact"])
    assert (changed.settings["size"].weight, changed.settings["size"].method) == (1, "exact")


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"sise": {"radius": 1}}, "no feature “sise”. Did you mean “size”"),
        ({"size": {"radios": 1}}, "“size.radios” is no setting"),
        ({"size": {"radius": -1}}, "Feature “size”: radius must be a number from 0"),
        ({"size": {"cuts": ["ten"]}}, "“ten” is no number"),
        ({"size": {"split": "month"}}, "only a time can be split by month"),
        ({"size": {"shapes": {"low": [3, 2, 1, 0]}}}, "four rising corners"),
        ({"size": {"shapes": {"high": [50, 60, 70, 80]}}}, "no value is in any"),
        ({"pet": {"method": "star"}}, "a category cannot have the method star"),
        ({"pet": {"criterion": "near"}}, "cannot have the criterion near"),
        ({"pet": {"groups": {"g": ["cow"]}}}, "no object has “cow”"),
        ({"pet": {"groups": "cat"}}, "needs a name, a colon and a list"),
        ({"pet": {"taxonomy": {"cat": ["dog"], "dog": ["cat"]}}}, "runs in a circle"),
    ],
)
def test_a_bad_feature_setting_is_explained(features, message):
    with pytest.raises(AtlasError, match=message):
        describe(random_records(0), **features)


def test_a_modes_tail_does_not_reach_across_a_void():
    sparse = np.linspace(3, 3.7, 8)
    low = np.repeat([1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.9], [1, 1, 2, 7, 13, 13, 7, 4, 2])
    assert ranges_of(np.hstack([low, sparse, np.linspace(3.9, 6, 92).round(1)]))[0] == (1, 1.9)


def test_a_number_of_ranges_chooses_intervals():
    assert clusters_of(list(range(100, 200)) * 2, bins=2) == {"under 150": 100, "150 or more": 100}


def test_a_group_may_be_called_other():
    found = clusters_of(list(range(20)) * 2, groups={"other": ["1 to 3"]})
    assert found == {"other": 6, "in no group": 34}


def test_a_taxonomy_of_unknown_values_is_refused():
    with pytest.raises(AtlasError, match=r"no object has “catt”.*The values are “cat”"):
        clusters_of(["cat", "dog"] * 3, taxonomy={"pet": ["catt"]})


def test_times_that_share_an_hour_are_clustered_by_date():
    assert len(clusters_of([f"2024-03-{day:02} 09:0{day % 3}" for day in range(1, 29)] * 2)) > 1


def test_a_range_within_a_day_names_it_once():
    times = ["2024-03-01 09:00", "2024-03-01 09:30", "2024-03-01 23:30", "2024-03-02 00:15"]
    assert list(clusters_of(times * 2, radius=1)) == [
        "2024-03-01 09:00–09:30",
        "2024-03-01 23:30 to 2024-03-02 00:15",
    ]


@pytest.mark.parametrize(
    ("spelling", "notice"),
    [
        ("2024-03-0{}T09:00:00+09:00", "shown in UTC"),
        ("0{}/03/2024", "could begin with the day or the month"),
        ("2024-03-0{} 09:00", None),
    ],
)
def test_a_doubt_about_times_is_told(spelling, notice):
    records = [{"when": spelling.format(day), "kind": "a"} for day in (1, 2, 4, 4)]
    notices = read_objects(records, layout="table").notices
    assert [notice in text for text in notices] == [True] * bool(notice)


def test_the_distance_between_times_is_in_hours():
    found = clusters_of(["09:00", "10:00", "15:00"] * 2, criterion="near", epsilon=1)
    assert found == {"09:00 or similar": 4, "10:00 or similar": 4, "15:00": 2}


def test_an_entry_changes_only_its_own_setting_of_the_file(tmp_path):
    (tmp_path / "features.toml").write_text("[size]\nradius = 2\nweight = 3\n")
    table = read_objects(random_records(0), layout="table")
    described = cluster_values(table, tmp_path / "features.toml", "size.weight=5")
    assert (described.settings["size"].radius, described.settings["size"].weight) == (2, 5)


@pytest.mark.parametrize("settings", [{}, {"method": "exact"}, {"method": "fuzzy"}], ids=str)
def test_numbers_that_differ_only_by_rounding_errors_are_one_cluster(settings):
    sums_of_shares = [1 + at * 2.3e-16 for at in range(20)] * 5
    assert clusters_of(sums_of_shares, **settings) == {"1": 100}
