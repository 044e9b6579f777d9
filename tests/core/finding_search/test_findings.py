import json
import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, hypergeom

from ruleatlas.cli import main
from ruleatlas.core import (
    SettingError,
    findings,
    mine,
    mine_objects,
    read,
    themes,
)
from ruleatlas.core.finding_search import search
from ruleatlas.core.finding_search.candidates import leading_candidates
from ruleatlas.core.finding_search.finding import percent
from ruleatlas.core.statistics.chance import normal_tail, share_interval
from ruleatlas.core.statistics.soundness import evidence, evidence_below
from ruleatlas.core.summaries.findings import finding_sections
from tests.core.finding_search import naive
from tests.core.finding_search.making import baskets_of, itemsets, planted, rule_finding
from tests.examples import BUNDLES, as_data, random_baskets, shop, shuffled


@pytest.fixture(scope="module")
def groceries(shared):
    return baskets_of(read(shared / "data/groceries.basket.csv"))


def test_the_findings_of_a_shop_are_its_bundles_and_the_first_differ():
    baskets = shop(0)
    found = findings(as_data(baskets)).together
    pairs = [set(pair) for bundle in BUNDLES for pair in combinations(bundle, 2)]
    assert all(pair in itemsets(found) for pair in pairs)
    assert all(any(items <= bundle for bundle in BUNDLES) for items in itemsets(found))
    assert len({frozenset(items) for items in itemsets(found)}) == len(found)
    assert len({finding.consequent[0].split()[0] for finding in found[:7]}) == len(BUNDLES)
    for one in found[:5]:
        assert one.n_a == len(naive.holders(baskets, one.antecedent))
        assert one.n_ab == len(naive.holders(baskets, one.antecedent + one.consequent))
        assert one.expected == pytest.approx(naive.expected(baskets, *one[:2]))
        assert 1 < one.low < one.ratio < one.high


def test_a_shuffled_shop_has_nothing_to_say():
    found = findings(as_data(shuffled(shop(1), 1)))
    assert (len(found.together), len(found.substitutes), len(found.dependencies)) == (0, 0, 0)
    assert found.summary.startswith("Nothing holds.")


def test_findings_ignore_the_order_of_baskets():
    baskets = shop(2, 1000)
    forwards, backwards = (findings(as_data(x)).together for x in (baskets, baskets[::-1]))
    assert list(forwards) == list(backwards) != []


def with_either(baskets, pair, partner="tea a", seed=0):
    """Baskets with the partner get one item of the pair."""
    rng = random.Random(seed)
    taken = [{rng.choice(pair)} if partner in basket else set() for basket in baskets]
    return [basket | own for basket, own in zip(baskets, taken, strict=True)]


def test_substitutes_avoid_each_other_and_keep_the_same_company():
    baskets = with_either(shop(3), ["milk", "cream"])
    baskets = [x - {"item 2"} if "item 1" in x else x for x in baskets]  # no company in common
    (found,) = findings(as_data(baskets)).substitutes
    assert itemsets([found]) == [{"milk", "cream"}]
    without_first = naive.expected(baskets, *found[:2], lambda x: len(x - {*found.antecedent}))
    assert found.expected == pytest.approx(without_first)
    assert found.sentence.endswith(f"by chance about {without_first:.0f} would.")
    for item in ("milk", "cream"):
        assert findings(as_data(baskets), about=item).substitutes[0].antecedent == (item,)


def test_the_values_of_one_column_are_no_substitutes():
    baskets = with_either(shop(3), ["paid=cash", "paid=card"])
    assert len(findings(as_data(baskets)).substitutes) == 0


@pytest.fixture(scope="module")
def staff():
    rng = np.random.default_rng(0)
    degree = rng.integers(3, size=900)
    is_high = rng.random(900) < np.where(degree == 2, 0.8, 0.2)
    columns = {
        "degree": np.array(["school", "college", "doctor"])[degree],
        "years": np.array(["ten", "fifteen", "twenty"])[degree],
        "pay": np.where(is_high, "high", "low"),
        "eyes": rng.choice(["blue", "brown", None], 900),
    }
    return read(pd.DataFrame(columns), layout="table")


def test_a_table_lists_what_holds_by_construction_apart(staff):
    found = findings(staff, keep_restating=True)
    assert {"degree=doctor", "years=twenty"} in itemsets(found.dependencies)
    assert all(one.n_ab == one.n_a for one in found.dependencies)
    assert all(any("pay=" in item for item in items) for items in itemsets(found.together))
    assert not any("eyes=" in item for items in itemsets(found.together) for item in items)
    assert len(found.substitutes) == 0


def test_one_stray_row_does_not_hide_a_dependency():
    table = pd.DataFrame(
        {"town": ["x"] * 200 + ["y"] * 200, "zone": ["p"] * 199 + ["q"] * 200 + ["p"]}
    )
    found = findings(read(table, layout="table"), keep_restating=True)
    assert (len(found.together), len(found.dependencies)) == (0, 2)


def test_the_panel_gives_a_tables_rule_the_plain_base_rate(staff):
    finding = (found := findings(staff)).together[0]
    again = rule_finding(found, *finding[:2])
    assert again.expected == pytest.approx(finding.expected)


def test_findings_about_one_item_lead_to_it_and_keep_the_certain(staff):
    found = findings(staff, "Doctor", keep_restating=True)
    assert {one.consequent for one in found.together} == {("degree=doctor",)}
    first, doctors = found.together[0], staff.item_counts[staff.items.index("degree=doctor")]
    assert (first.antecedent, first.n_ab) == (("years=twenty",), doctors)
    assert first.ratio == pytest.approx(len(staff) / doctors)  # whatever cells are empty
    assert found.together.count_covered() == doctors
    with pytest.raises(SettingError, match="Did you mean “degree=doctor”"):
        findings(staff, about="doct")


@pytest.mark.parametrize("baskets", [[{"a", "b"}] * 19, [{"a"}, {"b"}] * 30, [{"a", "b"}]])
def test_too_little_data_is_said_to_be_so(baskets):
    found = findings(as_data(baskets))
    assert (len(found.together), found.examined) == (0, 0)
    assert "needs at least 20" in found.summary
    assert findings(as_data(baskets), about="a").examined == 0
    assert list(found.together.to_frame())[:2] == ["antecedent", "consequent"]


def test_the_search_takes_the_lowest_count_that_fits(monkeypatch):
    monkeypatch.setattr(search, "MAX_EXAMINED", 1000)
    data = as_data(shop(0))
    found = findings(data)
    assert found.examined <= 1000 < len(mine(data, (found.min_count - 1) / len(data), 0, 3))


@pytest.mark.parametrize("seed", range(4))
def test_the_search_for_one_item_gives_what_mining_would(seed):
    data = as_data(shop(seed, 1500))
    item = data.items[seed * 9]
    mined = mine(data, 20 / len(data), 0, 3, require_right=item)
    assert sorted(leading_candidates(data, seed * 9, 10_000)) == sorted(mined) != []


@pytest.mark.parametrize("seed", range(4))
def test_dropping_hopeless_rules_early_changes_no_verdict(seed):
    rules = mine(as_data(random_baskets(seed)), 0.02, 0, 4)
    exact, quick = evidence_below(rules, 1).p_value, evidence_below(rules, 0.3).p_value
    assert np.array_equal(np.minimum(exact, 0.3), np.minimum(quick, 0.3))


def test_tolerant_rules_are_tested_on_their_own_transactions():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(["p", "q", "r"], (300, 4)), columns=list("abcd"))
    rules = mine_objects(table, tolerance=1, population="table", min_confidence=0.2)["table"]
    assert len(rules)
    assert evidence(rules).expected == pytest.approx(rules.n_a * rules.n_b / rules.n)


@pytest.mark.parametrize(("count", "total"), [(0, 9), (21, 109), (50, 50), (1, 100_000)])
def test_the_interval_is_wilsons(count, total):
    reference = binomtest(count, total).proportion_ci(method="wilson")
    assert share_interval(count, total) == pytest.approx(tuple(reference), rel=1e-3, abs=1e-12)


def test_a_share_reads_as_none_or_all_only_if_it_is():
    shares = [0, 0.00004, 0.012, 0.29, 0.9996, 1]
    assert list(map(percent, shares)) == ["0%", "0.004%", "1.2%", "29%", "99.96%", "100%"]


@pytest.mark.parametrize("options", [{}, {"algorithm": "communities", "min_support": 0.015}])
def test_a_finding_is_linked_only_to_a_theme_that_agrees(options):
    baskets = shop(0)
    for basket in [basket for basket in baskets if "tea a" in basket][:25]:
        basket.add("fork")
    data = as_data(planted(baskets, [{"paint a", "tea a"}], 0 if options else 90))
    clusters = themes(data, **options).clusters
    found = finding_sections(findings(data), 99, clusters)["findings"].entries
    linked = {frozenset(itemsets([one.finding])[0]): one.cluster for one in found}
    assert linked[frozenset(["fork" if options else "paint a", "tea a"])] is None
    for bundle in BUNDLES:
        cluster = linked[frozenset(sorted(bundle)[:2])]
        assert bundle <= set(data.names(clusters.item_codes(cluster)))


def test_the_command_prints_and_writes_them(shop_file, tmp_path, capsys):
    main(["findings", str(shop_file), "--top", "3", "--json", "-o", str(tmp_path / "all.csv")])
    answer, found = json.loads(capsys.readouterr().out), findings(read(shop_file)).together
    assert [one["sentence"] for one in answer["findings"]] == [one.sentence for one in found[:3]]
    assert {"antecedent", "consequent", "n_ab"} <= answer["findings"][0].keys()
    assert len(pd.read_csv(tmp_path / "all.csv")) == sum(answer["totals"].values())
    main(["findings", str(shop_file)])
    assert found[0].sentence in capsys.readouterr().out


def test_groceries_gives_the_known_pairs(groceries):
    found = findings(as_data(groceries))
    assert [(*one.antecedent, *one.consequent, one.n_ab) for one in found.together[:5]] == [
        ("liquor", "bottled beer", 46),
        ("liquor", "red/blush wine", 21),
        ("Instant food products", "hamburger meat", 30),
        ("flour", "sugar", 49),
        ("popcorn", "salty snack", 22),
    ]
    # The exact test agrees. The normal tail alone would also pass chocolate with waffles.
    assert len(found.together) == 22
    ratio = 49 / naive.expected(groceries, ["flour"], ["sugar"])
    assert found.together[3].sentence == (
        "Of the 171 baskets with flour, 49 (29%) also hold sugar: "
        f"{ratio:.1f} times as many as baskets of that size would by chance."
    )


def test_shuffled_groceries_gives_nothing_but_what_is_planted(groceries):
    silent = 0
    for seed in range(20):
        found = findings(as_data(baskets := shuffled(groceries, seed)))
        silent += not (len(found.together) or len(found.substitutes))
    assert silent >= 18
    names = ["tea", "honey", "rice", "mustard", "ham", "candles", "oil", "jam", "beef", "soups"]
    pairs = [set(names[at : at + 2]) for at in range(0, 10, 2)]
    top = itemsets(findings(as_data(planted(baskets, pairs, 40))).together[:5])
    assert sorted(map(sorted, top)) == sorted(map(sorted, pairs))


def test_a_foul_odour_marks_a_poisonous_mushroom(shared):
    found = findings(read(shared / "data/mushroom.table.csv"), about="poisonous").together
    assert found[0].sentence.startswith("Of the 2,160 rows with “odor is foul”, 2,160 (100%)")
    assert found[0].ratio == pytest.approx(8124 / 3916)
    assert found[0].estimate == ("2.075", "2.071 to 2.075")


def test_the_normal_tail_is_corrected_for_whole_counts():
    exact, observed = hypergeom(400, 200, 200), np.arange(95, 112)
    tail = normal_tail(observed, exact.mean(), exact.var())
    assert tail.tolist() == pytest.approx(exact.sf(observed - 1), abs=0.001)
