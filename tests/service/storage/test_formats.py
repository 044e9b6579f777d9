"""Data folders that earlier releases wrote. `format-N-analyses.json` has what each one showed."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.notes import cluster_remarks, marked_rules
from ruleatlas.components.reopening import saved_view
from ruleatlas.components.view import View
from ruleatlas.core import mine, read
from ruleatlas.core.pipeline import CLUSTER
from ruleatlas.core.pipeline.saved import RESTORE
from ruleatlas.core.saving.identity import cluster_keys
from ruleatlas.service.storage.folder import FORMAT_VERSION
from ruleatlas.service.storage.notes import NAME
from ruleatlas.service.storage.upgrade import Upgrade
from ruleatlas.service.store import Store
from tests.calling import DRAWING, add

pytestmark = pytest.mark.usefixtures("patient")

FOLDERS = Path(__file__).with_name("folders")
SHOWN = {
    (file.stem, name): shown
    for file in sorted(FOLDERS.glob("*.json"))
    for name, shown in json.loads(file.read_text()).items()
}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Gives the store on a copy of a folder."""
    stores = {}

    def store_of(name):
        if name not in stores:
            stores[name] = Store(
                shutil.copytree(FOLDERS / name, tmp_path_factory.mktemp("f") / "data")
            )
        return stores[name]

    yield store_of
    for store in stores.values():
        store.pool.close()


def analysis_named(store, name):
    return next(saved for saved in store.library.analyses.all() if saved.name == name)


def address_of_name(store, name):
    for dataset in store.datasets.all():
        for key, text in store.notes.all(dataset.id, NAME).items():
            if text == name:
                return store.notes.subjects(dataset.id)[key].address


@pytest.mark.parametrize(("folder", "name"), SHOWN)
def test_saved_work_opens_on_the_same_clusters_with_their_names(opened, folder, name):
    store, shown = opened(folder), SHOWN[folder, name]
    if shown["saved"]:
        view = saved_view(analysis_named(store, name))
    else:
        view = View.parse(address_of_name(store, *shown["names"].values()))
    analysis = Analysis(store, view)
    clusters = analysis.fetch(CLUSTER)
    assert " ".join(cluster_keys(clusters)) == shown["clusters"]
    assert clusters.rules.has_transactions or name == "Imported"
    remarks = cluster_remarks(analysis, clusters)
    for cluster, text in shown["names"].items():
        assert remarks[int(cluster)] == (text, f"A note on {text}")
    page = create_app(store).server.test_client().post(DRAWING, json={"address": view.link()}).text
    assert "That did not work" not in page
    assert all(text in page for text in shown["names"].values())


def test_format_2_gets_the_defaults_of_its_release(opened):
    store = opened("format-2-analyses")
    grocery, even = (
        saved_view(analysis_named(store, n)) for n in ("Grocery themes", "Even baskets")
    )
    assert (grocery["algorithm"], grocery["screen"], grocery["variety"]) == (
        "communities",
        False,
        True,
    )
    assert (even["algorithm"], even["min_confidence"]) == ("pam", 0.5)
    analysis = Analysis(store, grocery)
    assert len(analysis.fetch(CLUSTER)) == 24
    assert sorted(marked_rules(analysis).values()) == [
        (True, "On a rule"),
        (True, "The fourth finding"),
    ]


def test_links_of_format_2_show_their_own_notes(opened):
    store = opened("format-2-analyses")
    client, pages = create_app(store).server.test_client(), {}
    for link in store.library.links.all():
        base = f"/shared/{link.secret}/"
        address = client.get(base + "view").location.removeprefix("./")
        pages[link.reader] = client.post(base + DRAWING, json={"address": address}).text
    for text in ("Dinner", "The fourth finding", "On a rule"):
        assert text in pages["Grocery themes reader"]
        assert text not in pages["Flour reader"]
    assert "A note on Baking" in pages["Flour reader"]
    assert "Which kinds of rows" in pages["Penguin objects reader"]


def test_a_file_that_was_renamed_in_format_2_is_named_by_its_path(opened):
    files = {one.name: one for one in opened("format-2-analyses").datasets.uploaded()}
    assert files["even.csv"].file_name == "even.csv"
    assert Path(files["Spring orders"].file_name) == files["Spring orders"].path


def test_the_files_and_settings_of_format_2_are_all_there(opened):
    store, original = opened("format-2"), FOLDERS / "format-2"
    assert (store.folder.path / "format-version").read_text() == f"{FORMAT_VERSION}\n"
    (dataset,), (link,) = store.datasets.uploaded(), store.library.links.all()
    assert dataset.path.read_bytes() == (original / "datasets" / dataset.id / "source").read_bytes()
    assert add(store, "breakfast.csv", dataset.path.read_bytes()) == dataset.id
    saved = store.library.links.analysis(link.secret)
    assert (saved.name, link.reader) == ("Breakfast themes", "Dana")
    assert store.notes.all(saved.dataset, "example") == {"key": "A note"}
    assert store.library.settings.of(saved.dataset) == {"drop_items": ["jam"]}
    data = read(dataset.path, drop_items="jam")
    rules = RESTORE.run(data, {"snapshot": store.datasets.get(saved.snapshot).path})
    assert list(rules) == list(mine(data, min_support=0.1, min_confidence=0.5))
    store.library.delete_analysis(saved.id)
    assert store.library.links.all() == []


def test_the_versions_picks_and_links_of_format_3_are_all_there(opened):
    store = opened("format-3-analyses")
    (shop,), (link,) = store.datasets.uploaded(), store.library.links.all()
    october, november = store.datasets.versions(shop.id)
    assert store.library.links.analysis(link.secret).dataset == october.id
    assert november.name == "The shop, version 2"
    assert [file.name for file in november.files] == ["october.csv", "november.csv"]
    newest = Analysis(store, View.parse(store.library.opening(shop.id)))
    assert (len(newest.data), newest.view["drop_items"]) == (450, ("jam",))
    assert cluster_remarks(newest, newest.fetch(CLUSTER))[0].name == "Largest"
    assert list(marked_rules(newest).values()) == [(True, "")]
    picks = [(pick.kind, pick.line) for pick in store.picks.all(november.id)]
    assert picks == [("theme", "Start here"), ("finding", "")]


def test_the_upgrade_finds_a_reading_that_is_no_longer_detected(tmp_path):
    """Orders by customer and day stand in for what an earlier detection chose."""
    store = Store(tmp_path)
    lines = (f"{n // 2},C{n // 8 % 9},2024-01-{1 + n // 8:02},item {n % 7}\n" for n in range(200))
    dataset = add(store, content=f"Order,Customer,Date,Product\n{''.join(lines)}".encode())
    rules = mine(read(store.datasets.get(dataset).path, key_columns=("Customer", "Date")))
    saved = store.library.save("Old", f"rules?dataset={dataset}&rules=all", {}, rules, None)
    store.library.analyses.put(replace(saved, dataset_settings=None))
    Upgrade(store.folder).carry_out()
    upgraded = store.library.analyses.get(saved.id)
    assert "key_columns=Customer&key_columns=Date" in upgraded.dataset_settings


def test_an_upgrade_that_died_is_finished_at_the_next_start(tmp_path, monkeypatch):
    folder = shutil.copytree(FOLDERS / "format-2", tmp_path / "data")
    with monkeypatch.context() as patch:
        patch.setattr("sys.executable", shutil.which("false"))
        (saved,) = Store(folder).library.analyses.all()
    assert saved.clusters == ""
    (saved,) = Store(folder).library.analyses.all()
    assert saved.clusters
    with closing(sqlite3.connect(folder / "library.sqlite")) as database:
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
