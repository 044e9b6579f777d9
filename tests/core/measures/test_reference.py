"""Against answers computed elsewhere: at 60 digits, by R arules, and on the paper's data."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from ruleatlas.core import mine, read
from ruleatlas.core.data.formulas.catalogue import MEASURES, PAPER, evaluate
from ruleatlas.core.measures.correlation import correlate
from ruleatlas.core.measures.study import study
from tests.core.measures import making

pytestmark = pytest.mark.filterwarnings("error")

OTHER_FORMULA_IN_ARULES = {
    *("casualConfidence", "casualSupport", "collectiveStrength", "jMeasure", "leastContradiction")
}


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "expected/mushroom.measure_clusters.json").read_text())


@pytest.fixture(scope="module")
def mushroom(shared):
    data = read(shared / "data/mushroom.table.csv")
    return mine(data, min_support=0.125, min_confidence=0, max_length=5)


@pytest.fixture(scope="module")
def studied(mushroom):
    return study(mushroom)


def test_vectors_computed_at_60_digits(shared):
    vectors = pd.read_csv(shared / "expected/measure_vectors.csv")
    assert len(vectors) == 29
    for row in vectors.to_dict("records"):
        counts = making.counts(row["n"], row["n_a"], row["n_b"], row["n_ab"])
        for key in (*PAPER, "implication_intensity"):
            atol = 1e-12 if key == "j_measure" else 0
            assert_allclose(evaluate(key, counts), row[key], 1e-9, atol, err_msg=f"{key} {row}")


def test_groceries_match_arules(shared):
    theirs = pd.read_csv(shared / "expected/groceries.arules_measures.csv.gz")
    data = read(shared / "data/groceries.basket.csv")
    rules = mine(data, min_support=0.005, min_confidence=0.005, max_length=5)
    ours = rules.measures()
    assert len(ours) == len(theirs) == 2050
    row_of = {(frozenset(r.antecedent), *r.consequent): row for row, r in enumerate(rules)}
    lefts = theirs["antecedent"].str.split(" & ").map(frozenset)
    ours = ours.iloc[[row_of[sides] for sides in zip(lefts, theirs["consequent"], strict=True)]]

    # arules leaves out the empty left side when it compares a rule with its shorter forms.
    assert (~np.isclose(ours["improvement"], theirs["improvement"])).sum() == 1217
    theirs["improvement"] = np.minimum(theirs["improvement"], theirs["addedValue"])
    for name in ("boost", "LIC"):
        theirs[name] = np.minimum(theirs[name], theirs["lift"])

    key_of = {name: key for key, measure in MEASURES.items() for name in measure.arules}
    assert set(theirs.columns[6:]) == set(key_of) | OTHER_FORMULA_IN_ARULES
    for name, key in key_of.items():
        assert_allclose(ours[key], theirs[name], 1e-9, 1e-12, err_msg=name)
    assert_allclose(ours["j_measure"] * np.log(2), theirs["jMeasure"], 1e-9, 1e-12)


def test_mushroom_clusters(studied, expected):
    found = studied.correlation
    assert found.rule_count == expected["rule_count"]
    for threshold in (0.85, *expected["policy"]["clusters_unchanged_for_thresholds"]):
        clusters = found.at(threshold).clusters
        for cluster, wanted in zip(clusters, expected["clusters"], strict=True):
            assert list(cluster.measures) == wanted["members"]
            assert cluster.representative == wanted["representative"]
            weakest = cluster.weakest and round(cluster.weakest.r, 6)
            assert weakest == wanted["weakest_pair_r"]
    assert expected["pair_counts"] == {
        "strong_positive": len(found.strongly_positive),
        "strong_negative": len(found.strongly_negative),
        "uncorrelated": len(found.uncorrelated),
    }


def test_mushroom_correlations(mushroom, studied, expected):
    by_rank = correlate(mushroom, "spearman")
    assert [list(cluster.measures) for cluster in by_rank.clusters] == expected["spearman_clusters"]
    for wanted in expected["correlations"]:
        keys = wanted["a"], wanted["b"]
        assert studied.correlation.pair(*keys).used == wanted["rules_used"]
        assert studied.correlation.pair(*keys).r == pytest.approx(wanted["pearson"], abs=1e-6)
        assert by_rank.pair(*keys).r == pytest.approx(wanted["spearman"], abs=1e-6)


def test_mushroom_distributions(studied, expected):
    fields = {"inf": "infinite", "nan": "undefined", "min": "minimum", "max": "maximum"}
    fields["excess_kurtosis"] = "kurtosis"
    for key, wanted in expected["distributions"].items():
        found = {
            name: getattr(studied.distributions[key], fields.get(name, name)) for name in wanted
        }
        assert found == pytest.approx(wanted, rel=1e-8)


def test_mushroom_best_rules(mushroom, studied, expected):
    winners = study(mushroom, top=1).tops
    tied = expected["rules_tied_at_rank_1"]
    assert {key: winners[key].tied for key in tied} == tied
    assert (mushroom.n_b[studied.tops["confidence"].rows] < mushroom.n).all()
    best = [studied.best(cluster.measures) for cluster in studied.correlation.clusters[:2]]
    assert [(len(rules.union), len(rules.intersection)) for rules in best] == [(50, 0), (26, 0)]
