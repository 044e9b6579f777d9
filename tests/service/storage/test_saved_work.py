import csv
import io
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.reopening import rules_request, saved_view
from ruleatlas.components.view import View
from ruleatlas.core import InputError, mine, read
from ruleatlas.core.pipeline.saved import RESTORE
from ruleatlas.service.storage.files import draft_folder, sweep_drafts
from ruleatlas.service.storage.folder import FORMAT_VERSION
from ruleatlas.service.store import Store
from tests.calling import BASKETS, CALLBACKS, DRAWING, add, pressing, save

pytestmark = pytest.mark.usefixtures("patient")

FOLDERS = Path(__file__).with_name("folders")


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


def call(client, body):
    return client.post(CALLBACKS, json=body).text


def draw(client, address):
    return client.post(DRAWING, json={"address": address}).text


def files_holding(store, word):
    files = store.folder.path.rglob("*")
    return [path for path in files if path.is_file() and word in path.read_bytes()]


def test_deleting_a_dataset_leaves_no_trace_of_it(store, client):
    kept = save(store, "Kept", f"rules?dataset={add(store)}")
    dataset = add(store, "quince.csv", BASKETS.replace(b"jam", b"quince"))
    saved = save(store, "On quince", f"clusters?dataset={dataset}&search=quince")
    link = store.library.links.make(saved, "quince grower")
    store.notes.set(dataset, "star", "key", "quince sells")
    store.library.remember_reading(dataset, "drop_items=quince")
    store.datasets.attach(dataset, "kinds.csv", io.BytesIO(b"quince,fruit"), 12)
    assert "quince" in draw(client, saved.address)
    assert len(files_holding(store, b"quince")) >= 6
    call(client, pressing("delete dataset", dataset))
    assert files_holding(store, b"quince") == []
    assert store.library.links.analysis(link.secret) is None
    assert "not here" in draw(client, saved.address)
    assert store.library.analyses.get(kept.id) == kept


def test_cached_results_go_with_the_last_analysis(store):
    dataset = add(store, "two analyses")
    first, second = (save(store, name, f"rules?dataset={dataset}") for name in "ab")
    request = rules_request(saved_view(first))
    store.library.delete_analysis(first.id)
    assert store.peek(request) is not None
    assert store.datasets.get(second.snapshot).path.exists()
    store.library.delete_analysis(second.id)
    assert store.peek(request) is None
    assert not list(store.folder.path.glob(f"attachments/{dataset}*"))
    assert store.datasets.get(dataset).path.read_bytes() == BASKETS


def test_clearing_a_sample_keeps_its_file(store):
    store.notes.set("penguins", "star", "key", "yes")
    store.library.delete_dataset("penguins")
    assert store.notes.all("penguins", "star") == {}
    assert store.datasets.get("penguins").path.exists()


def test_after_an_update_an_analysis_opens_from_its_snapshot(store, client):
    saved = save(store, "Old", f"rules?dataset={add(store)}&min_support=0.2")
    assert saved_view(saved).link() == saved.address
    view = saved_view(replace(saved, key="that of other code"))
    assert rules_request(view).step is RESTORE
    assert "Mine them again" in draw(client, view.link())
    assert list(store.fetch(rules_request(view), 300)) == list(
        store.fetch(rules_request(saved_view(saved)), 300)
    )


def test_a_view_without_rules_is_not_saved(store, client):
    before = store.library.analyses.all()
    answer = call(client, pressing("save", f"rules?dataset={add(store)}&max_rules=1", "Too many"))
    assert "no rules to save" in answer
    assert store.library.analyses.all() == before


def test_the_objects_page_saves_the_rules_that_it_shows(store, client):
    save(store, "Ready", "objects?dataset=penguins&population=table")
    call(client, pressing("save", "objects?dataset=penguins&stage=rules", "Objects"))
    assert rules_request(saved_view(store.library.analyses.all()[0])).step.name == "population"


OBJECT_RULES = "dataset=penguins&population=1&all_features=true&tolerance=1&min_support=0.3"


@pytest.mark.parametrize("page", ["rules", "objects"])
def test_after_an_update_object_rules_open_from_their_snapshot(store, client, page):
    saved = save(store, "Kind", f"{page}?{OBJECT_RULES}&stage=rules")
    then = store.fetch(rules_request(saved_view(saved)), 300)
    view = saved_view(replace(saved, key="that of other code"))
    now = store.fetch(rules_request(view), 300)
    assert rules_request(view).step is RESTORE
    assert now.to_frame().equals(then.to_frame())
    assert now.has_transactions
    drawn = draw(client, view.link())
    assert "Mine them again" in drawn
    assert "That did not work" not in drawn


@pytest.mark.parametrize("update", [{"cluster_support": 1}, {"view": "gone"}, {"view": "sex"}])
def test_object_rules_outlive_their_objects(store, client, update):
    """Other settings stand in for code that groups the objects in another way."""
    saved = save(store, "Kind", f"objects?{OBJECT_RULES}&stage=rules")
    view = View.parse(View.parse(saved.address).link(**update, snapshot=saved.snapshot))
    drawn = draw(client, view.link())
    for text in (f"{saved.rule_count:,} rules among", "In the whole table", "shown without them"):
        assert text in drawn
    assert "Rules of object cluster 1 (" in draw(client, view.on("clusters").link(rules="all"))
    about_file = draw(client, view.on("data").link())
    assert "That did not work" not in about_file
    assert '"344"' in about_file


def test_a_link_to_object_rules_outlives_the_cache(store, client):
    saved = save(store, "Kind", f"rules?{OBJECT_RULES}")
    base = f"/shared/{store.library.links.make(saved).secret}/"
    store._cache.forget("penguins")
    assert (
        "Rules of object cluster 1 ("
        in client.post(base + DRAWING, json={"address": saved.address}).text
    )
    assert store.peek(rules_request(View.parse(saved.address))) is None


@pytest.mark.parametrize("source", ["min_support=0.3", "population=1&rules_of=table"])
def test_a_snapshot_does_not_stand_in_for_another_population(store, client, source):
    saved = save(store, "Other", f"rules?dataset=penguins&{source}")
    address = f"objects?dataset=penguins&stage=rules&{source}&snapshot={saved.snapshot}"
    drawn = draw(client, address)
    assert "among 344 objects" in drawn
    assert "Mine them again" not in drawn
    call(client, pressing("save", address, "Table"))
    assert "snapshot" not in store.library.analyses.all()[0].address


def test_names_stay_text(store, client):
    name = '../../<script>"; =1+1'
    dataset = add(store, name, BASKETS.replace(b"tea", b"=1+1").replace(b"jam", b"../<b>"))
    saved = save(store, name, f"rules?dataset={dataset}&rules=all")
    draw(client, saved.address)
    download = client.get(f"/rules.csv?{saved.address.partition('?')[2]}")
    cells = {cell for row in csv.reader(io.StringIO(download.text)) for cell in row}
    assert {"'=1+1", "../<b>"} <= cells
    assert not any(cell.startswith("=") for cell in cells)
    assert "script>" not in str(download.headers)
    assert store.library.analyses.get(saved.id).name == store.datasets.get(dataset).name == name
    assert not list(store.folder.path.parent.rglob("*<script>*"))


def test_the_last_reading_that_worked_is_remembered(client):
    def upload():
        return client.put("/upload?name=corrected.csv", data=BASKETS).json

    data = f"data?dataset={upload()['dataset']}"
    for address in (f"{data}&drop_items=tea&k=3", f"{data}&item_columns=nowhere&layout=long"):
        draw(client, address)
        assert upload()["address"] == f"clusters?dataset={upload()['dataset']}&drop_items=tea"
    draw(client, data)
    assert "drop_items" not in upload()["address"]


def test_a_second_file_is_not_a_dataset(store, client):
    before = store.datasets.uploaded()
    file = client.put("/upload?name=../kinds.csv&dataset=penguins", data=b"a,b").json["file"]
    attachment = store.datasets.get(file)
    assert (attachment.name, attachment.path.read_bytes()) == ("../kinds.csv", b"a,b")
    assert attachment.path.parent.parent == store.folder.path / "attachments"
    assert store.datasets.uploaded() == before
    for dataset in ("..", "../datasets", "0" * 20):
        assert client.put(f"/upload?dataset={dataset}", data=b"a,b").status_code == 400


def test_notes_are_replaced_removed_and_kept_apart(store):
    one, two = add(store, "one"), add(store, "two")
    for key, text in [
        ("a", "first"),
        ("b'; --", " second "),
        ("a", "again"),
        ("c", "x"),
        ("c", " "),
    ]:
        store.notes.set(one, "name", key, text)
    assert list(store.notes.all(one, "name").items()) == [("a", "again"), ("b'; --", "second")]
    assert store.notes.all(one, "star") == store.notes.all(two, "name") == {}
    with pytest.raises(InputError, match="Shorten"):
        store.notes.set(one, "name", "a", "x" * 5001)


def test_a_draft_in_use_is_not_swept(tmp_path):
    (tmp_path / "draft-left").mkdir()
    with draft_folder(tmp_path) as draft:
        sweep_drafts(tmp_path)
        assert draft.exists()
    sweep_drafts(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("version", range(2, FORMAT_VERSION + 1))
def test_a_folder_of_each_format_opens_whole(tmp_path, version):
    original = FOLDERS / f"format-{version}"
    store = Store(shutil.copytree(original, tmp_path / "data"))
    assert (store.folder.path / "format-version").read_text() == f"{FORMAT_VERSION}\n"
    (dataset,) = store.datasets.uploaded()
    assert dataset.name == "breakfast.csv"
    assert dataset.path.read_bytes() == (original / "datasets" / dataset.id / "source").read_bytes()
    assert add(store, dataset.name, dataset.path.read_bytes()) == dataset.id
    store.notes.set(dataset.id, "new", "key", "It can be written to")
    assert len(store.library.analyses.all()) == 1


def test_the_saved_work_of_format_2_is_all_there(tmp_path):
    store = Store(shutil.copytree(FOLDERS / "format-2", tmp_path / "data"))
    (link,) = store.library.links.all()
    saved = store.library.links.analysis(link.secret)
    assert (saved.name, link.reader) == ("Breakfast themes", "Dana")
    assert store.notes.all(saved.dataset, "example") == {"key": "A note"}
    assert store.library.reading(saved.dataset) == "drop_items=jam"
    data = read(store.datasets.get(saved.dataset).path, drop_items="jam")
    rules = RESTORE.run(data, {"snapshot": store.datasets.get(saved.snapshot).path})
    assert rules.has_transactions
    assert list(rules) == list(mine(data, min_support=0.1, min_confidence=0.5))
    assert saved_view(saved)["min_support"] == 0.1
