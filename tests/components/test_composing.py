"""What the analyst adds to the report, stars and compares, from the page to the file."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from ruleatlas.components import create_app
from ruleatlas.components.pages.library.versions import add_newer
from ruleatlas.components.router import draw_page
from ruleatlas.components.view import View
from ruleatlas.core.saving.identity import Sides, rule_key
from ruleatlas.service.storage.notes import REPORT_LINE, RULE_NOTE, STAR, Subject
from tests.calling import DRAWING, save
from tests.components.test_report import Report
from tests.core.segment_comparison.making import name, orders, with_pair

pytestmark = pytest.mark.usefixtures("patient")
KEPT, LOST, SUMMER, SUBSTITUTES = [10, 11], [20, 21], [30, 31], [2, 3]


def export(seed, first_day, days, *pairs):
    rng = np.random.default_rng(seed)
    held, dates = orders(rng, 10 * days), np.datetime64(first_day) + np.arange(10 * days) // 10
    for pair in pairs:
        held = with_pair(rng, held, pair, 0.1)
    is_july = dates.astype("M8[M]") == np.datetime64("2024-07")
    held[is_july] = with_pair(rng, held[is_july], SUMMER, 0.5)
    held[:, 3] &= ~held[:, 2]
    order, item = np.nonzero(held)
    lines = {"invoice": order + 10_000 * seed, "product": map(name, item), "date": dates[order]}
    text = pd.DataFrame(lines | {"store": np.array(["North", "South"])[order % 2]}).to_csv(
        index=False
    )
    return f"orders {seed}.csv", io.BytesIO(text.encode()), len(text)


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


@pytest.fixture
def dataset(store):
    added = store.datasets.add(*export(1, "2024-01-01", 300, KEPT, LOST)).id
    yield added
    for pick in store.picks.all(added):
        store.picks.remove(added, pick.key)


@pytest.fixture
def pick(client, analyse):
    def pick(address, title):
        """Press the button of the first thing with some words in its title."""
        parts = (x for part in draw_page(analyse(address)) if part for x in part._traverse())
        buttons = (x for x in parts if getattr(x, "data-route", "") == "pick")
        bodies = (json.loads(getattr(button, "data-body")) for button in buttons)
        body = next(one for one in bodies if one["add"] and title in json.dumps(one["subject"]))
        assert client.post("/pick", json=body).json == {}

    return pick


@pytest.fixture
def report(client, draw, tmp_path):
    def report(query):
        assert "Download the report" in draw(f"export?{query}")
        (file := tmp_path / "report.html").write_bytes(client.get(f"/report.html?{query}").data)
        return Report(file)

    return report


def star(store, dataset, pair, note=""):
    subject = Subject(rule_key(Sides((name(pair[0]),), (name(pair[1]),))), "", "")
    store.notes.write(dataset, STAR, subject, "★")
    store.notes.write(dataset, RULE_NOTE, subject, note)


def test_picks_come_in_the_analysts_order_with_their_lines(store, dataset, pick, report):
    pick(f"segments?dataset={dataset}&show=seasons", "by month")
    pick(f"segments?dataset={dataset}&by=date&segment=2024-07&search=item 3", "2024-07 against")
    pick(f"findings?dataset={dataset}", name(KEPT[0]))
    figure, _, finding = store.picks.all(dataset)
    store.picks.move(dataset, finding.key, -2)
    store.notes.write(
        dataset, REPORT_LINE, store.notes.subjects(dataset)[figure.key], "See <b>July</b>"
    )
    made = report(f"dataset={dataset}&with_details=false&with_appendix=false")
    words = ["times as many", "by month", "See <b>July</b>", "2024-07 against", "Search: item 3"]
    assert sorted(words, key=made.sections["picks"].index) == words
    assert list(made.sections) == ["", "picks", "clusters", "months", "places"]
    assert {address.removeprefix("#") for address in made.addresses} - made.ids == {"data:,"}
    assert "figure" in made.tags


def test_a_star_is_printed_with_its_note_and_a_substitute_as_one(store, dataset, report):
    star(store, dataset, KEPT, "Shelve these together")
    star(store, dataset, SUBSTITUTES, "Two brands")
    starred = report(f"dataset={dataset}").sections["starred"]
    for words in ("★ item 10 with item 11", "Shelve these", "★ item 02 seldom with item 03"):
        assert words in starred
    assert "⇒" not in starred


def test_the_first_page_has_seasons_and_says_what_narrows_it(dataset, report):
    first = report(f"dataset={dataset}").sections[""]
    assert "3,000 baskets and 40 items, 1 Jan 2024 to 26 Oct 2024." in first
    assert "What is seasonalJuly" in first
    assert "only those" not in first
    narrowed = report(f"dataset={dataset}&about=item 10&where=lift>1.1").sections[""]
    assert "The findings are only those about item 10." in narrowed
    assert "Filters: lift>1.1" in narrowed


def test_a_guests_report_has_only_the_picks_of_the_shared_analysis(store, client, dataset, pick):
    shared = f"segments?dataset={dataset}&show=seasons&search=item 3"
    pick(shared, name(SUMMER[0]))
    pick(f"segments?dataset={dataset}&show=seasons&search=item 1", "by month")
    base = f"/shared/{store.library.links.make(save(store, 'Summer', shared)).secret}/"
    query = f"dataset={dataset}&search=item 3"
    assert "Download" in client.post(base + DRAWING, json={"address": f"export?{query}"}).text
    picks = client.get(f"{base}report.html?{query}").text.partition('id="picks"')[2]
    picks = picks.partition("</section>")[0]
    assert "Peaks in July" in picks
    assert "by month" not in picks


def test_renaming_a_dataset_leaves_its_files_name_in_the_recipes(store, dataset, draw, report):
    store.datasets.rename(dataset, "Spring range")
    made = report(f"dataset={dataset}&with_appendix=true")
    assert "Spring range: what goes together" in made.sections[""]
    assert 'ruleatlas report "orders 1.csv"' in made.sections["method"]
    assert 'ruleatlas cluster \\"orders 1.csv' in draw(f"export?dataset={dataset}")


def test_newer_data_is_compared_and_the_picks_follow_it(store, dataset, pick, draw, report):
    star(store, dataset, KEPT)
    star(store, dataset, LOST)
    pick(f"findings?dataset={dataset}", name(KEPT[0]))
    before = report(f"dataset={dataset}").sections["picks"]
    files = [export(2, "2024-11-01", 50, KEPT), export(3, "2025-01-01", 50, KEPT)]
    added = [store.datasets.attach(dataset, *file).id for file in files]
    newer = add_newer(store, View.parse(f"data?dataset={dataset}"), added, 300)["dataset"]
    summary = "We compared 1,000 new baskets (1 Nov 2024 to 19 Feb 2025) with 3,000 earlier"
    page = draw(f"segments?dataset={newer}&show=changes")
    made = report(f"dataset={newer}&with_appendix=true")
    assert summary in page
    assert summary in made.sections[""]
    assert "No longer holds" in page
    assert "Still holdsitem 10 with item 11." in made.sections["rechecks"]
    assert "No longer holdsitem 20 with item 21." in made.sections["rechecks"]
    assert "times as many" in made.sections["picks"]
    assert made.sections["picks"] != before
    assert '"orders 2.csv" "orders 3.csv"' in made.sections["method"]
    assert "--earlier-files 1" in made.sections["method"]
    assert "themes-1.json holds the earlier themes" in made.sections["method"]
    assert "themes-1.json" in draw(f"export?dataset={newer}").partition("from the earlier ones")[2]
