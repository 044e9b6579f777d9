"""The copied command and the copied Python are run, and must give what the pages show."""

import csv
import json
import subprocess
from urllib.parse import urlencode

import pytest

from ruleatlas.cli import main
from ruleatlas.components.pages.export.recipes import recipes
from ruleatlas.core import mine, read
from ruleatlas.core.pipeline import CLUSTER, LABEL, SELECT, STUDY_MINED
from ruleatlas.core.pipeline.findings import FINDINGS
from tests.core.export.awkward import NAMES
from tests.core.rule_import import foreign
from tests.examples import shop

FILE = '-Tom\'s "shop" $(touch x).csv'
RENAMED = {"tea a": NAMES[-1], "tea b": "-5% off", "item 1": "it's", "item 2": "back\\slash"}
VIEWS = {
    "themes": {},
    "a k that communities does not use": {"algorithm": "communities", "k": 3, "sound": "false"},
    "all rules": {
        "rules": "all",
        "layout": "basket",
        "min_support": 0.015,
        "bar_left": ["-5% off", "it's"],
        "drop_items": ["back\\slash"],
        "where": ["lift>=1.2", "count>10"],
        "algorithm": "average",
        "k": 4,
        "labels": "sahar",
        "method": "spearman",
        "threshold": 0.7,
        "about": NAMES[-1],
    },
    "recounted": {"rules_from": "rules.csv"},
    "only rules": {"dataset": "rules.csv"},
    "merged": {"merge": ["item -> The rest"]},
    "objects": {"dataset": "penguins", "population": "table", "tolerance": 1},
    "a sample": {"dataset": "penguins", "min_confidence": 0.9},
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    with (folder / FILE).open("w", newline="") as file:
        csv.writer(file).writerows([RENAMED.get(x, x) for x in sorted(row)] for row in shop(0))
    (folder / "rules.csv").write_text(foreign.mlxtend(mine(read(folder / FILE), 0.02)))
    return folder


@pytest.fixture
def repeat(folder, upload, analyse, monkeypatch, capsys):
    def repeat(view, recipe):
        settings = {"dataset": FILE, **VIEWS[view], "recipe": recipe}
        if settings["dataset"] != "penguins":
            settings["dataset"] = upload(folder / settings["dataset"])
        if "rules_from" in settings:
            settings["rules_from"] = upload(folder / "rules.csv", to=settings["dataset"])
        analysis = analyse(f"export?{urlencode(settings, doseq=True)}")
        command, python = recipes(analysis)
        monkeypatch.chdir(folder)
        # A real shell divides the words.
        script = f'ruleatlas() {{ printf "%s\\0" "$@"; }}\n{command} --json'
        words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True)
        main(words.stdout.split("\0")[:-1])
        exec(python, names := {})
        assert not (folder / "x").exists()
        return analysis, json.loads(capsys.readouterr().out), names

    return repeat


@pytest.mark.parametrize("view", VIEWS)
def test_clusters(repeat, view):
    analysis, printed, names = repeat(view, "cluster")
    clusters, labels = analysis.fetch(CLUSTER), analysis.fetch(LABEL)
    assert len(clusters) > 1
    assert list(names["rules"]) == list(clusters.rules)
    assert names["clusters"].assignments.tolist() == clusters.assignments.tolist()
    assert names["labels"] == labels
    shown = [(list(label.items), size) for label, size in zip(labels, clusters.sizes, strict=True)]
    assert [(one["label"], one["size"]) for one in printed["clusters"]] == shown


@pytest.mark.parametrize("view", ["themes", "all rules"])
def test_rules_findings_and_measures(repeat, view):
    analysis, printed, names = repeat(view, "mine")
    rules = list(analysis.fetch(SELECT))
    assert list(names["rules"]) == rules
    assert printed["rules"] == json.loads(json.dumps([rule._asdict() for rule in rules]))

    analysis, printed, names = repeat(view, "findings")
    sentences = [finding.sentence for finding in analysis.fetch(FINDINGS).together]
    assert [finding.sentence for finding in names["result"].together] == sentences != []
    assert [finding["sentence"] for finding in printed["findings"]] == sentences[:10]

    analysis, printed, names = repeat(view, "measures")
    families = analysis.fetch(STUDY_MINED).correlation.at(analysis.view["threshold"]).clusters
    expected = [list(family.measures) for family in families]
    assert [list(family.measures) for family in names["result"].clusters] == expected
    assert [family["measures"] for family in printed["clusters"]] == expected
