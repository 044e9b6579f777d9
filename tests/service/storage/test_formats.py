"""Data folders that earlier releases wrote. The JSON file beside one has what it showed."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.notes import cluster_remarks, marked_rules
from ruleatlas.components.reopening import saved_view
from ruleatlas.components.view import View
from ruleatlas.core import cluster, mine, mine_objects, read, select
from ruleatlas.core.pipeline import CLUSTER
from ruleatlas.core.pipeline.saved import RESTORE
from ruleatlas.core.saving.clusters import restore_selection
from ruleatlas.core.saving.identity import Sides, cluster_keys, rule_key
from ruleatlas.core.saving.snapshot import transactions_file
from ruleatlas.service.access.guests import GuestStore
from ruleatlas.service.storage.addresses import spelled
from ruleatlas.service.storage.folder import FORMAT_VERSION
from ruleatlas.service.storage.notes import NAME, Subject
from ruleatlas.service.storage.upgrade import Upgrade
from ruleatlas.service.store import Store
from tests.calling import DRAWING, add, save
from tests.core.objects.test_leading_rules import two_views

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
    for number, text in shown["names"].items():
        assert remarks[int(number)] == (text, f"A note on {text}")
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


def test_rows_that_only_format_2_read_are_saved_again_and_may_be_lost(opened):
    store = opened("format-2-misread")
    first = analysis_named(store, "Quoted items")
    again = save(store, "Again", saved_view(first).link())
    data = read(store.datasets.get(first.dataset).path)

    def restored(saved):
        return RESTORE.run(data, {"snapshot": store.datasets.get(saved.snapshot).path})

    rules = restored(again)
    assert "tea" in data.items
    assert "'tea'" in rules.data.items
    assert [np.logical_and(*rules.side_masks(row)).sum() for row in range(9)] == [*rules.n_ab[:9]]
    file = transactions_file(store.datasets.get(again.snapshot).path)
    file.write_bytes(file.read_bytes()[:-40])
    assert not restored(again).has_transactions
    assert list(restored(again)) == list(rules) == list(restored(first))


def test_the_pages_offer_the_items_as_format_2_read_them(opened):
    store = opened("format-2-misread")
    assert "'tea'" in Analysis(store, saved_view(analysis_named(store, "Quoted items"))).data.items


def test_objects_that_only_format_2_read_have_their_rules_listed(opened):
    store = opened("format-2-misread")
    view = saved_view(analysis_named(store, "Quoted objects in UTF-16")).on("objects")
    client = create_app(store).server.test_client()
    page = client.post(DRAWING, json={"address": view.link(stage="rules")}).text
    assert "among 90 objects" in page
    assert "That did not work" not in page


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


def as_format_2(store, address, rules, *named):
    """An analysis of some rules, and subjects that have a name, as they wait for the upgrade."""
    saved = store.library.save("Old", address, {}, rules, None)
    store.library.analyses.put(replace(saved, dataset_settings=None))
    for subject in named:
        store.notes.write(saved.dataset, NAME, subject, "A name")
    store.folder.database().run("UPDATE subject SET items = NULL")
    return saved.id


@pytest.mark.parametrize(
    "reading",
    [
        {"key_columns": ("Customer", "Date")},
        {"quantity_column": "none"},
        {"item_columns": ("Colour",)},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:This file can be read in two ways")
def test_the_upgrade_finds_a_reading_that_is_no_longer_detected(empty_store, reading):
    """Each reading stands in for what an earlier detection chose."""
    store, header = empty_store, "Order,Customer,Date,Product,Colour,Quantity\n"
    lines = (
        f"{n // 2},C{n // 8 % 9},2024-01-{1 + n // 8:02},item {n % 7},shade {n % 5},{n % 11}\n"
        for n in range(200)
    )
    dataset = add(store, content=f"{header}{''.join(lines)}".encode())
    rules = mine(read(store.datasets.get(dataset).path, **reading))
    saved = as_format_2(store, f"rules?dataset={dataset}&rules=all", rules)
    Upgrade(store.folder).carry_out()
    assert spelled(reading) in store.library.analyses.get(saved).dataset_settings


def test_the_upgrade_does_not_pivot_what_was_saved_melted(empty_store):
    store, traits = empty_store, ("pet", "car", "garden")
    lines = (
        f"{n},{name},{'yes' if n % at else 'no'}\n"
        for at, name in enumerate(traits, 2)
        for n in range(30)
    )
    dataset = add(store, content=f"id,variable,value\n{''.join(lines)}".encode())
    reading = {"key_columns": "id", "item_columns": "value"}
    rules = mine(read(store.datasets.get(dataset).path, **reading))
    saved = as_format_2(store, f"rules?dataset={dataset}&rules=all", rules)
    Upgrade(store.folder).carry_out()
    assert "pivot=false" in store.library.analyses.get(saved).dataset_settings
    assert Analysis(store, saved_view(store.library.analyses.get(saved)), 60).data.items == (
        "no",
        "yes",
    )


def test_a_link_of_format_2_keeps_its_own_names_and_gains_no_others(empty_store):
    store, dataset = empty_store, add(empty_store)
    rules, address = mine(read(store.datasets.get(dataset).path)), f"clusters?dataset={dataset}"
    misread = mine(read([["bread", "butter"], ["tea", "lemon", "misread"]] * 9))
    keys = cluster_keys(cluster(rules, k=2))
    named = [Subject(key, "", f"{address}&rules=all&k=2") for key in keys]
    named.append(Subject("0" * 16, "bread, butter", f"{address}&k=2&cluster=1"))
    two = as_format_2(store, f"{address}&rules=all&k=2", rules, *named)
    three = as_format_2(store, f"{address}&rules=all&k=3", rules)
    detached = as_format_2(store, f"{address}&k=2", misread)
    Upgrade(store.folder).carry_out()
    shown = [
        set(GuestStore(store, store.library.analyses.get(saved), {}).notes.all(dataset, NAME))
        for saved in (two, three, detached)
    ]
    (unsplit,) = set(keys).intersection(cluster_keys(cluster(rules, k=3)))
    assert shown == [set(keys), {unsplit}, {"0" * 16}]


def test_the_rules_of_an_object_cluster_stay_as_sound_as_in_format_2(empty_store):
    store, records = empty_store, two_views(0, planted=0, count=600)
    dataset = add(store, "views.json", json.dumps(records).encode())
    settings = {"view": ["a, b", "c, d"], "cluster_support": 0.02, "population": "1+10"}
    rules = mine_objects(store.datasets.get(dataset).path, **settings)["1+10"]
    saved = as_format_2(store, f"clusters?dataset={dataset}&{spelled(settings)}", rules)
    Upgrade(store.folder).carry_out()
    file = store.datasets.get(store.library.analyses.get(saved).clusters).path
    assert (select(rules, sound=True).beat_chance, restore_selection(rules, file).beat_chance) == (
        False,
        True,
    )


def test_a_substitute_that_was_starred_in_format_2_is_no_rule(empty_store):
    store = empty_store
    dataset = add(store, content=b"tea,milk\ncoffee,milk\ntea,sugar\ncoffee,sugar\n" * 20)
    pair, address = Sides(("tea",), ("coffee",)), f"findings?dataset={dataset}"
    rules = mine(read(store.datasets.get(dataset).path))
    as_format_2(store, address, rules, Subject(rule_key(pair), str(pair), address))
    Upgrade(store.folder).carry_out()
    assert store.notes.subjects(dataset)[rule_key(pair)].title == "tea seldom with coffee"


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
