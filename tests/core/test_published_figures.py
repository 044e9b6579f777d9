"""Real data against independent answers: R arules, R cluster, SciPy and the paper's tables."""

import csv
import gzip
from functools import cache
from statistics import fmean

import numpy as np
import pytest

from ruleatlas.core import LimitError, cluster, compare, mine, read, select, themes
from ruleatlas.core.clustering.cluster_rules import ClusterRules
from ruleatlas.core.clustering.labels import METHODS, LabelSettings, label_members
from ruleatlas.core.clustering.linkage import AVERAGE, link
from ruleatlas.core.clustering.similarity import SIMILARITIES, space
from tests.examples import as_data, shuffled

PAPER_RUNS = {
    "groceries": ("groceries.basket.csv", 0.005, 0.005),
    "income": ("income.basket.csv", 0.17, 0.5),
    "adult": ("adult.basket.csv.gz", 0.1, 0.5),
}
KEY = {entry.code: entry.key for entry in (*METHODS.values(), *SIMILARITIES.values())}
load = cache(read)


def expected(shared, name):
    with (gzip.open if name.endswith(".gz") else open)(shared / "expected" / name, "rt") as file:
        return list(csv.DictReader(file))


@cache
def paper_rules(shared, name):
    file, support, confidence = PAPER_RUNS[name]
    return mine(load(shared / "data" / file), support, confidence, 5)


@cache
def grid(shared, name):
    return compare(paper_rules(shared, name))


def means(shared, datasets, group):
    key = KEY.get(group, group)
    factor = "labels" if key in METHODS else "similarity" if key in SIMILARITIES else "algorithm"
    rows = [grid(shared, name).means(factor)[key] for name in datasets.split("+")]
    return tuple(
        fmean(row[figure] for row in rows) for figure in ("precision", "repetition_frequency")
    )


def test_rule_counts(shared):
    for row in expected(shared, "rule_counts.csv"):
        data = load(shared / "data" / row["dataset"])
        rules = mine(data, row["min_support"], row["min_confidence"], row["max_length"])
        assert len(rules) == int(row["rules"]), row


@pytest.mark.parametrize("name", ["groceries", "income"])
def test_rules_and_their_order(shared, name):
    ours = [
        [" & ".join(rule.antecedent), " & ".join(rule.consequent), *map(str, rule[2:])]
        for rule in paper_rules(shared, name)
    ]
    assert ours == [list(row.values()) for row in expected(shared, f"{name}.rules.csv.gz")]


def test_pam_cost(shared):
    for row in expected(shared, "pam_cost.csv"):
        clusters = cluster(
            paper_rules(shared, row["dataset"]), KEY[row["similarity"]], "pam", row["k"]
        )
        assert clusters.cost <= 1.01 * float(row["total_distance"]), row


def test_means_of_the_experiment(shared):
    for row in expected(shared, "labeling_means.csv"):
        precision, repetition = means(shared, row["datasets"], row["group"])
        assert precision == pytest.approx(float(row["P"]), abs=0.02), row
        assert repetition == pytest.approx(float(row["RF"]), abs=0.06), row
        if row["datasets"] == "adult+income" and row["group"] in ("LM-M", "LM-S", "LM-PU"):
            assert precision == pytest.approx(float(row["paper_P"]), abs=0.005), row
            assert repetition == pytest.approx(float(row["paper_RF"]), abs=0.05), row


def test_runs_that_do_not_depend_on_rule_order(shared):
    rows = [
        r
        for r in expected(shared, "labeling_runs.csv")
        if (r["similarity"], r["algorithm"]) == ("J-RT", "average")
    ]
    assert len(rows) == 120
    for row in rows:
        wanted = ("average", "transactions", int(row["k"]), KEY[row["method"]])
        (ours,) = (
            t
            for t in grid(shared, row["dataset"]).rows
            if (t.algorithm, t.similarity, t.k, t.labels) == wanted
        )
        assert (ours.precision, ours.repetition_frequency) == pytest.approx(
            (float(row["P"]), float(row["RF"])), abs=1e-5
        )


@pytest.mark.parametrize("datasets", ["adult+income", "groceries"])
def test_the_papers_rankings(shared, datasets):
    by_precision = sorted(
        ["LM-M", "LM-T", "LM-S", "LM-PU"], key=lambda group: means(shared, datasets, group)[0]
    )
    assert (by_precision[0], by_precision[-1]) == ("LM-T", "LM-PU")
    assert means(shared, datasets, "average")[1] > means(shared, datasets, "pam")[1]
    assert means(shared, datasets, "J-RT")[1] > means(shared, datasets, "J-RI")[1]


def test_table_5(shared):
    rules = paper_rules(shared, "income")
    clusters = cluster(rules, "transactions", "average", 5)
    labels = clusters.label("sahar")
    assert sorted(clusters.sizes) == [1, 459, 845, 930, 1479]
    assert (labels.precision, labels.repetition_frequency) == pytest.approx(
        (0.8493, 6 / 7), abs=1e-4
    )

    # The paper's own figures need the distances rounded to two decimals.
    points = space(rules, "transactions")
    everyone = np.arange(len(points.weights))
    rounded = (1 - (1 - points.between(everyone, everyone)).round(2)).astype(np.float32)
    assignments = link(rounded, points.weights, AVERAGE).cut(5)[0][points.of_rule]
    labels = label_members(ClusterRules(rules, assignments), LabelSettings("sahar"))
    assert sorted(np.bincount(assignments)) == [79, 617, 770, 1083, 1165]
    assert (labels.precision, labels.repetition_frequency) == pytest.approx(
        (0.8353, 0.875), abs=1e-4
    )


@pytest.mark.parametrize("name", PAPER_RUNS)
def test_distinctive_labels_identify_best(shared, name):
    by_method = grid(shared, name).means("labels")
    assert max(by_method, key=lambda method: by_method[method]["identification"]) == "distinctive"
    assert by_method["distinctive"]["precision"] >= 0.95


def test_groceries_has_communities(shared):
    clusters, labels = themes(load(shared / "data/groceries.basket.csv"), algorithm="communities")
    assert clusters.silhouette >= 0.2
    assert clusters.sizes.max() <= 0.25 * len(clusters.rules)
    assert {label.items for label in labels} >= {
        ("ham", "processed cheese", "white bread"),
        ("baking powder", "flour", "sugar"),
        ("Instant food products", "hamburger meat", "pasta"),
    }


@pytest.mark.parametrize("seed", range(3))
def test_nothing_beats_chance_in_shuffled_groceries(shared, seed):
    data = load(shared / "data/groceries.basket.csv")
    copy = as_data(shuffled(map(data.transaction, range(len(data))), seed))
    assert "Nothing beats chance" in select(mine(copy), sound=True).notices[-1]


def test_a_hopeless_setting_is_refused(shared):
    with pytest.raises(LimitError, match=r"min_support=0\.\d+ fits"):
        mine(load(shared / "data/chess.dat.gz"), 0.01, 0.5, max_length=100)
