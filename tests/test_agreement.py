"""The page, the report, the command, the export and Python tell the same figures."""

import csv
import io
import json
import re
import shlex
from html import unescape
from urllib.parse import urlencode

import pytest
from dash.development.base_component import Component

from ruleatlas import core
from ruleatlas.cli import main
from ruleatlas.components import create_app
from ruleatlas.components.report import write_report
from ruleatlas.components.router import draw_page
from ruleatlas.core.export.recipes import spelled
from ruleatlas.service.storage.datasets import SAMPLES

FILES = {sample.id: sample.path for sample in SAMPLES}
CASES = {
    "themes": ("grocery", {}),
    "five themes": ("grocery", {"k": 5}),
    "orphans": ("grocery", {"similarity": "items", "k": 8, "labels": "medoid"}),
    "communities": ("grocery", {"algorithm": "communities"}),
    "all rules": ("grocery", {"themes": False, "min_support": 0.02, "k": 3, "similarity": "items"}),
    "linkage": ("penguins", {"themes": False, "algorithm": "average", "k": 4, "labels": "sahar"}),
    "filtered": ("penguins", {"algorithm": "pam", "where": ["confidence>=80%"], "k": 6}),
    "profiles": ("penguins", {}),
}


def text_of(part):
    if isinstance(part, Component):
        return text_of(getattr(part, "children", None))
    if isinstance(part, list | tuple):
        return " ".join(map(text_of, part))
    return "" if part is None else str(part)


def cards_on(part):
    """The text of each card of a cluster, by the cluster's number."""
    if isinstance(part, list | tuple):
        return {number: text for one in part for number, text in cards_on(one).items()}
    if not isinstance(part, Component):
        return {}
    if "card" in (getattr(part, "className", None) or "").split():
        found = re.search(r"[?&]cluster=([1-9]\d*)", getattr(part, "href", ""))
        return {int(found[1]): text_of(part)} if found else {}
    return cards_on(getattr(part, "children", None))


def cards_in(report):
    articles = re.findall(r'<article[^>]* id="cluster-(\d+)"(.*?)</article>', report, re.DOTALL)
    return {int(number): unescape(re.sub(r"<[^>]*>", " ", text)) for number, text in articles}


@pytest.mark.parametrize("case", CASES)
def test_every_front_end_tells_the_same_clusters(case, store, analyse, capsys, tmp_path):
    dataset, settings = CASES[case]
    settings = dict(settings)
    file, as_themes = FILES[dataset], settings.pop("themes", True)

    if as_themes:
        clusters, labels = core.themes(file, **settings)
    else:
        others = {name: value for name, value in settings.items() if name != "min_support"}
        method, rules = others.pop("labels", None), core.mine(file, settings.get("min_support"))
        clusters = core.cluster(rules, **others)
        labels = clusters.label(method)
    expected = {
        index + 1: (row["title"], row["size"], row["transactions"])
        for index, row in core.overview(clusters, labels).iterrows()
    }
    assert len(expected) > 2
    for number, (_, size, _) in expected.items():
        assert len(clusters.members(number - 1)) == size

    mode = "--themes" if as_themes else "--all-rules"
    main(["cluster", str(file), mode, *shlex.split(spelled(settings)), "--json"])
    printed = json.loads(capsys.readouterr().out)["clusters"]
    assert {c["number"]: (c["title"], c["size"], c["transactions"]) for c in printed} == expected

    query = urlencode(
        {"dataset": dataset, "rules": "themes" if as_themes else "all", **settings}, doseq=True
    )
    page = cards_on(draw_page(analyse(f"clusters?{query}&shown=99")))
    draw_page(analyse(f"export?{query}"))
    client = create_app(store).server.test_client()
    rows = csv.DictReader(io.StringIO(client.get(f"/bundles.csv?{query}").data.decode("utf-8-sig")))
    exported = {
        int(r["cluster"]): (r["title"], int(r["rules"]), int(r["transactions"])) for r in rows
    }
    assert exported == expected

    write_report(file, tmp_path / "report.html", themes=as_themes, **settings)
    written = cards_in((tmp_path / "report.html").read_text("utf-8"))
    assert cards_in(client.get(f"/report.html?{query}").text) == written
    assert page.keys() == expected.keys()
    assert len(written) >= min(len(expected), 12)
    for cards in (page, written):
        for number, text in cards.items():
            title, size, transactions = expected[number]
            words = set(re.findall(r"\w+", title)) - {"and"}  # a card may list a label's items
            assert words <= set(re.findall(r"\w+", text))
            assert re.search(rf"(?<![\d,]){transactions:,} ", text)
            assert set(re.findall(r"([\d,]+) rules?\b(?! each|\))", text)) <= {f"{size:,}"}
