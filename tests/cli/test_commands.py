import csv
import json
import subprocess
import sys

import pytest

from ruleatlas.cli import main
from ruleatlas.core import cluster, correlate, mine, read
from tests.examples import BUNDLES, shop, shuffled, write_baskets


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


@pytest.fixture
def as_json(run):
    def as_json(*arguments):
        status, out, err = run(*arguments, "--json")
        assert status == 0, err
        return json.loads(out, parse_constant=pytest.fail)

    return as_json


def test_inspect(as_json, shop_file):
    result = as_json("inspect", shop_file)
    assert (result["layout"], result["transactions"]) == ("basket", 3000)
    assert result["items"]["tea a"] == sum("tea a" in basket for basket in shop(0))


def test_mine_gives_the_librarys_rules(as_json, shop_file):
    result = as_json(
        "mine",
        shop_file,
        "--min-support",
        0.02,
        "--require-right",
        "tea a",
        "--require-right",
        "tea b",
    )
    rules = mine(read(shop_file), 0.02, require_right=["tea a", "tea b"])
    assert len(rules) > 0
    assert result["rules"] == json.loads(json.dumps([rule._asdict() for rule in rules]))


def test_mine_filters_only_when_asked(as_json, shop_file):
    assert (
        len(as_json("mine", shop_file)["rules"])
        > 10 * len(as_json("mine", shop_file, "--sound")["rules"])
        > 0
    )


def test_cluster_gives_themes_unless_a_mining_option_is_given(as_json, shop_file):
    result = as_json("cluster", shop_file)
    assert sorted(found["label"] for found in result["clusters"]) == sorted(map(sorted, BUNDLES))
    assert "themes" in " ".join(result["notices"])
    assert len(as_json("cluster", shop_file, "-k", 3)["clusters"]) == 3

    result = as_json("cluster", shop_file, "--min-support", 0.02, "-k", 6, "--labels", "sahar")
    clusters = cluster(mine(read(shop_file), 0.02), k=6)
    assert (result["rule_count"], result["cost"]) == (len(clusters.rules), clusters.cost)
    assert result["precision"] == clusters.label("sahar").precision
    assert result["exact"] is True


def test_cluster_says_when_nothing_beats_chance(run, tmp_path):
    status, _, err = run("cluster", write_baskets(tmp_path / "noise.csv", shuffled(shop(0), 0)))
    assert status == 0
    assert "Nothing beats chance" in err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("inspect", "3,000 baskets"),
        ("mine", "⇒"),
        ("cluster", "tea a"),
        ("compare", "popescul-ungar"),
    ],
)
def test_tables(run, shop_file, command, words):
    status, out, _ = run(command, shop_file)
    assert status == 0
    assert words in out


@pytest.mark.parametrize("command", ["mine", "cluster", "compare", "measures"])
def test_no_rules_is_a_result(run, as_json, shop_file, command):
    assert run(command, shop_file, "--min-support", 0.9)[0] == 0
    assert "No rules" in " ".join(as_json(command, shop_file, "--min-support", 0.9)["notices"])


def test_compare_rows(as_json, shop_file):
    rows = as_json("compare", shop_file, "--min-support", 0.02)["rows"]
    assert len(rows) == 200
    assert list(rows[0]) == [
        "algorithm",
        "similarity",
        "k",
        "labels",
        "precision",
        "repetition_frequency",
        "identification",
        "largest_share",
        "score",
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["mine", "--min-support", "20"], "share from 0 to 1"),
        (["mine", "--max-rules", "10"], "fits"),
        (["mine", "-o", "rules.doc"], ".csv"),
        (["cluster", "-k", "many"], "k must be"),
        (["cluster", "--labels", "best"], "popescul-ungar"),
        (["cluster", "--nonsense"], "No such option"),
    ],
)
def test_bad_input_gives_one_message(run, shop_file, arguments, words):
    status, out, err = run(*arguments, shop_file)
    assert (status, out) == (2, "")
    assert words in err.splitlines()[-1]


def test_output_never_replaces_the_input(run, tmp_path):
    file = write_baskets(tmp_path / "in.csv", [{"a", "b"}])
    assert run("mine", file, "-o", file)[0] == 2
    assert file.read_text() == "a,b\n"


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(run, tmp_path):
    file = write_baskets(tmp_path / "in.csv", [{"=1+1", "[red]b\x1b[2J"}] * 3 + [{"c"}])
    status, out, _ = run("mine", file, "--layout", "basket", "-o", tmp_path / "out.csv")
    assert status == 0
    assert "[red]b" in out
    assert "\x1b" not in out
    with (tmp_path / "out.csv").open() as written:
        assert [row[:6] for row in csv.reader(written)][1] == [
            "'=1+1",
            "[red]b\x1b[2J",
            "4",
            "3",
            "3",
            "3",
        ]


def test_the_core_and_the_commands_import_no_web_code():
    code = (
        "import sys, ruleatlas.cli; print(sorted({'dash', 'flask', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_shared_cases(run, as_json, shared):
    for case in json.loads((shared / "cases/cases.json").read_text()):
        file, arguments, expect = shared / "cases" / case["file"], case["args"], case["expect"]
        if "error_mentions" in expect:
            status, _, err = run("mine", file, *arguments)
            assert status == 2
            assert all(word in err for word in expect["error_mentions"])
            continue
        if "clusters" in expect:
            assert len(as_json("cluster", file, *arguments)["clusters"]) == expect["clusters"]
            arguments = arguments[: arguments.index("--similarity")]
        mined = as_json("mine", file, *arguments)
        found = [[rule["antecedent"], rule["consequent"], rule["n_ab"]] for rule in mined["rules"]]
        assert (mined["transactions"], len(found)) == (expect["transactions"], expect["rules"]), (
            case["name"]
        )
        assert all(list(rule.values()) in found for rule in expect.get("has_rules", ())), case[
            "name"
        ]


def test_measures(as_json, run, shop_file):
    result = as_json("measures", shop_file, "--method", "spearman", "--threshold", 0.9)
    found = correlate(mine(read(shop_file)), "spearman", 0.9)
    assert result["rule_count"] == found.rule_count
    assert result["correlations"]["lift"]["phi"] == found.pair("lift", "phi").r
    assert [(tuple(c["measures"]), c["representative"]) for c in result["clusters"]] == [
        (family.measures, family.representative) for family in found.clusters
    ]
    assert "families" in run("measures", shop_file)[1]


def test_any_measure_can_be_exported(run, shop_file, tmp_path):
    run(
        "mine",
        shop_file,
        "--where",
        "conviction>1.5",
        "--measure",
        "all",
        "-o",
        tmp_path / "out.csv",
    )
    with (tmp_path / "out.csv").open() as written:
        rows = list(csv.DictReader(written))
    measures = mine(read(shop_file)).measures().query("conviction > 1.5")
    assert len(rows) == len(measures) > 0
    for key in measures.columns.drop("count"):
        assert [float(row[key]) for row in rows] == pytest.approx(list(measures[key]), nan_ok=True)
