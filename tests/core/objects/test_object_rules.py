import gzip
import json
from fractions import Fraction

import numpy as np
import pytest

from ruleatlas.cli import main
from ruleatlas.core import (
    InputError,
    LimitError,
    SettingError,
    cluster,
    mine,
    mine_objects,
    read,
    select,
)
from ruleatlas.core.objects.leading_rules import leading_rules
from tests.core.objects import naive
from tests.core.objects.making import JOB_LOG, counted_rules, item_sets, random_records

ANIMALS = {"mammal": ["cat", "dog"], "animal": ["mammal", "parrot"]}
ALL = {"layout": "table", "min_support": 0.1, "min_confidence": 0.4, "max_length": 3}


def clash(one, other):
    return naive.feature_of(one) == naive.feature_of(other) != "tags"


def weighted(seed):
    weights = np.random.default_rng(seed).choice([0.1, 0.2, 0.3, 1], 4).tolist()
    weights = dict(zip(["kept", "pet", "size", "tags"], weights, strict=True))
    features = {name: {"weight": weight} for name, weight in weights.items()}
    features["size"] |= {"radius": 2, "missing": ["nothing", "value", "everything"][seed % 3]}
    features["pet"]["taxonomy"] = ANIMALS
    return features, {name: Fraction(str(weight)) for name, weight in weights.items()}


@pytest.mark.parametrize("seed", range(16))
def test_rules_match_the_definition_at_any_tolerance(seed):
    (features, weights), tolerance = weighted(seed), [0, 0.2, 0.3, 1][seed % 4]
    sizes = {"max_length": 3 + seed // 12, "max_consequent": 1 + seed // 8}
    records = random_records(seed, 70 if seed < 12 else 20)
    options = ALL | sizes | {"features": features, "tolerance": tolerance, "population": "table"}
    rules = mine_objects(records, **options)["table"]
    limits = (len(records) // 10, Fraction(2, 5), *sizes.values())
    expected = naive.rules(item_sets(rules.data), clash, weights, Fraction(str(tolerance)), *limits)
    assert counted_rules(rules) == expected != {}
    assert [str(rule).split(" ⇒ ") for rule in rules] == sorted(str(r).split(" ⇒ ") for r in rules)


def test_tolerant_rules_have_their_own_covers():
    (features, weights), tolerance = weighted(3), Fraction(3, 10)
    records = random_records(3, 200)
    rules = mine_objects(records, **ALL, features=features, tolerance=0.3)["table"][::7]
    held, covers = item_sets(rules.data), []
    for index, rule in enumerate(rules):
        left, right = rules.side_masks(index)
        assert left.tolist() == [naive.meets(o, rule.antecedent, weights, tolerance) for o in held]
        covers.append(np.flatnonzero(left & right))
    sets = rules.covers.of(rules.distinct.patterns)
    assert sets.sizes.tolist() == rules.n_ab.tolist() == list(map(len, covers))
    expected = [[len({*a} & {*b}) for b in covers[:9]] for a in covers[:9]]
    assert sets.shared(sets)[:9, :9].tolist() == expected
    assert len(cluster(rules, k=3).label("medoid")) == 3
    assert len(select(rules, sound=True, merge_mirrors=True)) < len(rules)


@pytest.mark.parametrize("seed", range(6))
def test_rules_inside_and_between_clusters_match_the_definition(seed):
    (features, weights), tolerance = weighted(seed), [0, 0.2][seed % 2]
    views = {"view": ["kept, pet", "size, tags"], "all_features": seed > 3}
    found = mine_objects(
        random_records(seed), **ALL, **views, features=features, tolerance=tolerance
    )
    everyone, tolerance = item_sets(found["table"].data), Fraction(str(tolerance))
    members = {one.number: set(found.members(one.number)) for one in found.clusters}
    view = {one.number: set(one.features) for one in found.clusters}
    pairs = [(a, b) for a in view for b in view if a < b and view[a] != view[b]]
    pairs = [(a, b) for a, b in pairs if len(members[a] & members[b]) > 4]
    assert [one.clusters for one in found] == [(), *((number,) for number in view), *pairs]
    assert pairs

    for numbers, rules in (found.populations[1], found.populations[-1]):
        used = set().union(*map(view.get, numbers))
        used = set(weights) if views["all_features"] else used
        rows = set().union(*map(members.get, numbers))
        local = [{item for item in everyone[at] if naive.feature_of(item) in used} for at in rows]
        limits = (-(-len(rows) // 10), Fraction(2, 5), 3)
        expected = {
            (left, right): counts
            for (left, right), counts in naive.rules(
                local, clash, weights, tolerance, *limits
            ).items()
            if len(numbers) == 1
            or all(view[number] & set(map(naive.feature_of, left + right)) for number in numbers)
        }
        assert counted_rules(rules) == expected
        overall = rules.to_frame()[["table_n", "table_n_a", "table_n_b", "table_n_ab"]]
        assert list(overall.itertuples(index=False, name=None)) == [
            naive.counts(everyone, *rule[:2], weights, tolerance) for rule in rules
        ]


def test_a_pairs_rule_takes_from_each_view_what_the_other_lacks():
    options = {"view": ["kept, pet", "kept, tags"], "all_features": True, "min_confidence": 0}
    pair = mine_objects(random_records(0, 99), **ALL | options).populations[-1]
    used = {frozenset(map(naive.feature_of, r.antecedent + r.consequent)) for r in pair.rules}
    assert pair.kind == "inter"
    assert not any(item.startswith("size=") for item in pair.rules.data.items)
    assert used == {frozenset({"pet", "tags"}), frozenset({"kept", "pet", "tags"})}


@pytest.mark.parametrize(("size", "least"), [(12, 3), (100, 10), (1_000, 20)])
def test_a_clusters_default_support_is_a_share_but_not_a_handful(size, least):
    found = mine_objects([{"a": "x", "b": "y"}] * size, layout="table", view="a,b", population="1")
    assert found[1].thresholds.min_count == least


def test_the_limit_of_rules_holds_for_all_populations_together():
    records, options = random_records(0), ALL | {"view": "kept, pet"}
    largest = max(len(one.rules) for one in mine_objects(records, **options))
    with pytest.raises(LimitError, match="rules together"):
        mine_objects(records, **options, max_rules=largest)


def test_a_tolerant_search_says_when_the_length_cut_it_off():
    def is_cut(length):
        options = ALL | {"max_length": length, "tolerance": 0.5, "population": "table"}
        found = mine_objects([dict.fromkeys("abc", "x")] * 4, **options)
        return any("cut their rules off" in text for text in found.notices)

    assert (is_cut(2), is_cut(3)) == (True, False)


def test_members_of_a_set_meet_but_not_with_their_own_group():
    features = {"tags": {"all_of": {"both": ["u", "v"]}}}
    rules = mine_objects(
        random_records(0, 99), **ALL | {"min_support": 0, "min_confidence": 0}, features=features
    )
    itemsets = [{*rule.antecedent, *rule.consequent} for rule in rules["table"]]
    assert {"tags=u", "tags=v"} in itemsets
    assert {"tags=w", "tags=both"} in itemsets
    assert not any({"tags=u", "tags=both"} <= itemset for itemset in itemsets)


@pytest.mark.parametrize("tolerance", [0, 1])
def test_constraints_and_limits_apply_to_every_population(tolerance):
    options = ALL | {"view": ["kept, pet", "size, tags"], "tolerance": tolerance}
    options["min_confidence"] = 0.2
    records = random_records(0, 99)
    free = mine_objects(records, **options)
    bound = mine_objects(records, **options, require_right="pet=cat", bar_left="tags=u")
    assert 0 < len(bound) < len(free)
    for every, some in zip(free, bound, strict=True):
        kept = [
            r for r in every.rules if "pet=cat" in r.consequent and "tags=u" not in r.antecedent
        ]
        assert list(some.rules) == kept
    with pytest.raises(LimitError, match="max_rules=5"):
        mine_objects(records, **options, max_rules=5)


@pytest.mark.parametrize("seed", range(5))
def test_strict_settings_give_the_plain_miners_rules(seed):
    records = [*random_records(seed), {"kept": "P", "size": 3.0}, {"pet": None}]
    limits = {key: value for key, value in ALL.items() if key != "layout"}
    plain = mine(read(records, layout="table"), **limits)
    assert list(mine_objects(records, **ALL)["table"]) == list(plain) != []


@pytest.mark.parametrize("name", ["mushroom", "income"])
def test_strict_settings_give_the_plain_miners_rules_on_public_tables(shared, name):
    file, limits = shared / "data" / f"{name}.table.csv", {"min_support": 0.2, "max_length": 4}
    ours = mine_objects(file, population="table", **limits)["table"]
    assert list(ours) == list(mine(read(file), **limits))


def test_the_papers_rules_on_flags(shared):
    features = {"colours": {"all_of": {"red and white": ["red", "white"]}}}
    found = mine_objects(
        shared / "data/flags.table.csv", features=features, min_support=0.2, max_length=2
    )
    counts, both = counted_rules(found["table"]), ("colours=red and white",)
    assert counts[("religion=Other Christian",), both][1::2] == (60, 41)
    assert counts[("colours=blue",), both][1::2] == (100, 63)


@pytest.fixture(scope="module")
def jobs():
    return list(map(json.loads, gzip.decompress(JOB_LOG.read_bytes()).splitlines()))


def summary(found):
    stars = [(str(one), one.size, one.satellites, one.traits) for one in found.clusters]
    return found.features, stars, [(one.clusters, list(one.rules)) for one in found]


@pytest.mark.parametrize("tolerance", [0, 1])
def test_the_order_of_rows_and_columns_changes_nothing(jobs, tolerance):
    rng, some = np.random.default_rng(0), jobs[:700]
    shuffled = [dict(reversed(some[at].items())) for at in rng.permutation(len(some))]
    first, second = (mine_objects(rows, tolerance=tolerance) for rows in (some, shuffled))
    assert summary(first) == summary(second)


@pytest.mark.parametrize("has_wild_values", [False, True])
def test_the_planted_dependencies_lead_with_default_settings(jobs, has_wild_values):
    rng = np.random.default_rng(0)

    def disturbed(job):
        wild = {key: round(rng.lognormal(8, 4), 2) for key in ("seconds", "memory_mb")}
        return job | {"run": job["run"] | wild} if rng.random() < 0.03 else job

    found = mine_objects(list(map(disturbed, jobs)) if has_wild_values else JOB_LOG)
    rules = found["table"]
    leading = [str(rules[row]) for row in leading_rules(rules, found.found, ())[:18]]
    assert {
        "project=physics & site=Geneva ⇒ run.seconds=880–920",
        "project=climate ⇒ request.tags=mpi",
        "project=climate ⇒ submitted=00:00–05:59",
        "request.tags=gpu & site=Lyon ⇒ run.status=failed",
    } <= set(leading)
    assert any("project=genomics" in text and "run.memory_mb=2" in text for text in leading)
    kinds = [one for one in found.clusters if "project" in one.features]
    projects = {one.star.values[one.features.index("project")] for one in kinds}
    assert projects == {"climate", "genomics", "physics", "testing"}


def test_what_only_echoes_the_choice_of_members_is_not_telling():
    records = [{"a": f"a{n % 4}", "b": f"b{n // 4 % 4}"} for n in range(320)]
    found = mine_objects(records, layout="table", view=["a", "b"], population="1+5")
    rules = found["1+5"]
    assert counted_rules(rules)[("a=a1",), ("b=b0",)] == (140, 20, 80, 20)
    assert len(leading_rules(rules, found.found, (1, 5))) == 0


def test_chance_is_not_telling():
    rng = np.random.default_rng(0)
    records = [{name: f"v{rng.integers(5)}" for name in "abcdefgh"} for _ in range(600)]
    for record in records:
        record["y"] = "yes" if rng.random() < (0.7 if record["a"] == "v0" else 0.1) else "no"
    found = mine_objects(records, min_support=0.005, max_length=3, population="table")
    rules = found["table"]
    leading = [rules[row] for row in leading_rules(rules, found.found, ())]
    assert {*leading[0].antecedent, *leading[0].consequent} == {"a=v0", "y=yes"}
    assert len(rules) > 500
    assert {item[0] for rule in leading for item in rule.antecedent + rule.consequent} == {"a", "y"}


def test_an_unknown_cluster_or_population_is_refused():
    found = mine_objects(random_records(0), layout="table", view="kept")
    for number in (0, -1, 3):
        with pytest.raises(SettingError, match="no object cluster"):
            found.members(number)
    for name, words in ((3, "Choose from “table”, “1”, “2”"), ("x", "population must be")):
        with pytest.raises(SettingError, match=words):
            found[name]


def test_a_star_in_two_ranges_is_named_by_their_ends():
    numbers = np.random.default_rng(1).normal(300, 60, 400).round(1).tolist()
    found = mine_objects([{"x": x, "y": "k"} for x in numbers], layout="table", view="x")
    ends = {end for name in found.features["x"] for end in name.split("–")}
    stars = {one.star.values[0] for one in found.clusters}
    assert stars - set(found.features["x"])
    assert {end for name in stars for end in name.split("–")} <= ends


def test_adult_gives_readable_kinds(shared):
    found = mine_objects(shared / "data/adult.table.csv.gz", population="1")
    husbands = found.clusters[0]
    assert husbands.star.values == ("Married-civ-spouse", "Husband", "Male")
    assert husbands.traits[0].item == "income=large"
    assert found.features["hours-per-week"]["40"] == 22_803
    assert found.features["capital-gain"]["0"] == 44_807
    assert 10 < len(found.clusters) < 30


def test_xml_and_json_give_the_same_features(tmp_path):
    records = [
        {"site": "ab"[n % 2], "run": {"s": n % 3 + 2}, "tag": ["x", f"y{n % 2}"]} for n in range(9)
    ]
    jobs = (
        f'<job site="{r["site"]}"><run><s>{r["run"]["s"]}</s></run><tag>x</tag>'
        f"<tag>{r['tag'][1]}</tag></job>"
        for r in records
    )
    (tmp_path / "log.xml").write_text(f"<log>{''.join(jobs)}</log>")
    (tmp_path / "log.json").write_text(json.dumps({"jobs": records}))
    expected = {
        "site": {"a": 5, "b": 4},
        "run.s": {"2": 3, "3": 3, "4": 3},
        "tag": {"x": 9, "y0": 5, "y1": 4},
    }
    assert mine_objects(tmp_path / "log.xml").features == expected
    assert mine_objects(tmp_path / "log.json").features == expected


def test_baskets_are_refused_with_a_reason(shop_file):
    with pytest.raises(InputError, match="holds baskets of items"):
        mine_objects(shop_file)


def test_the_command(tmp_path, capsys):
    settings, saved, output = (tmp_path / name for name in ("in.toml", "out.toml", "rules.csv"))
    settings.write_text("[run.seconds]\ncuts = [600]\n")
    files = ["--features", settings, "--save", saved, "-o", output]
    main(["objects", *map(str, [JOB_LOG, *files]), "--min-support", "0.1", "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert answer["features"]["run.seconds"][0] == {"name": "under 600", "count": 2_719}
    assert all(one["size"] >= 600 and one["features"] for one in answer["clusters"])
    assert {rule["kind"] for rule in answer["rules"]} == {"table", "intra", "inter"}
    frame = mine_objects(JOB_LOG, features=saved, min_support=0.1).to_frame()
    assert [(r["n_ab"], r["table"]["n_a"]) for r in answer["rules"]] == list(
        zip(frame.n_ab, frame.table_n_a, strict=True)
    )
    assert len(output.read_text().splitlines()) == len(frame) + 1

    settings.write_text("[age")
    with pytest.raises(SystemExit, match="2"):
        main(["objects", str(JOB_LOG), "--features", str(settings)])
    assert "not valid TOML" in capsys.readouterr().err
