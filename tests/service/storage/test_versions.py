"""Adding newer data to a dataset."""

import io
import random
import shutil

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.notes import rule_subject
from ruleatlas.components.pages.library.versions import earlier_themes_link
from ruleatlas.components.reopening import saved_view
from ruleatlas.core.pipeline import CLUSTER, READ
from ruleatlas.core.saving.identity import Sides
from ruleatlas.service.access.guests import GuestStore
from ruleatlas.service.storage import files
from ruleatlas.service.storage.notes import RULE_NOTE
from ruleatlas.service.store import Store
from tests.calling import CALLBACKS, DRAWING, add, pressing, save
from tests.monthly_orders import export

pytestmark = pytest.mark.usefixtures("patient")


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


@pytest.fixture
def shop(store, request):
    return add(store, f"{request.node.name}.csv", export(9, 10))


def add_newer(client, dataset, *contents):
    """As upload.js does it."""
    ids = [
        client.put(f"/upload?dataset={dataset}&name=newer {number}.csv", data=content).json["file"]
        for number, content in enumerate(contents)
    ]
    answer = {"stage": "Reading"}
    while "stage" in answer:
        answer = client.post(
            "newer-data", json={"address": f"data?dataset={dataset}", "files": ids}
        ).json
    return answer


def stored(store):
    return {*store.folder.path.glob("attachments/*"), *store.folder.path.glob("**/versions/*")}


@pytest.mark.parametrize(
    "exports", [[(9, 10, 11, 12)], [(11,), (12,)], [(10, 11), (11, 12)]], ids=str
)
def test_orders_count_once_and_the_settings_carry_over(store, client, analyse, shop, exports):
    kinds = b"item,kind\nbread,food\ntea,drink\nbeer,drink\n"
    taxonomy = store.datasets.attach(shop, "kinds.csv", io.BytesIO(kinds), len(kinds)).id
    store.library.settings.change(shop, {"drop_items": "jam", "taxonomy": taxonomy})
    newer = analyse(add_newer(client, shop, *(export(*months) for months in exports))["address"])
    assert len(newer.data) == 600
    assert "jam" not in newer.data.items
    assert [level.name for level in newer.data.categories] == ["kind"]
    assert newer.view["key_columns"] == ("Order",)
    themes = client.get(earlier_themes_link(newer).children[1].href).json["clusters"]
    assert [theme["centre"] for theme in themes] == analyse(f"clusters?dataset={shop}").fetch(
        CLUSTER
    ).centres.tolist()
    assert store.library.opening(shop) == f"clusters?dataset={newer.view['dataset']}"
    assert len(analyse(f"data?dataset={shop}").data) == 300


def test_a_tables_ranges_and_outcome_carry_over(store, client, analyse):
    def table(count, oldest):
        rng = random.Random(count)
        rows = (
            f"{rng.randint(20, oldest)},{rng.choice('ABC')},{rng.choice(['yes', 'no'])}"
            for _ in range(count)
        )
        return "\n".join(["age,team,left", *rows]).encode()

    dataset = add(store, "staff.csv", table(100, oldest=50))
    store.library.settings.change(dataset, {"outcome": "left=yes"})
    newer = analyse(add_newer(client, dataset, table(200, oldest=90))["address"])
    assert len(newer.fetch(READ)) == 300
    assert any(item.startswith("age=") for item in newer.fetch(READ).items)
    assert newer.fetch(READ).items == analyse(f"data?dataset={dataset}").fetch(READ).items
    assert newer.view["outcome"] == "left=yes"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (export(11).replace(b"Product", b"Article"), ["Product", "newer 0.csv"]),
        (export(10), ["nothing that the dataset does not have"]),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), ["newer 0.csv"]),
    ],
    ids=["other columns", "nothing new", "an image"],
)
def test_data_that_does_not_fit_leaves_the_dataset_as_it_was(store, client, shop, content, said):
    before = stored(store)
    error = add_newer(client, shop, content)["error"]
    assert all(words in error for words in said), error
    assert stored(store) == before


def test_an_analysis_and_its_link_keep_their_version_until_they_are_moved(store, client, shop):
    saved = save(store, "October", f"clusters?dataset={shop}")
    base = f"/shared/{store.library.links.make(saved).secret}/"

    def shared_page():
        address = client.get(base + "view").location.removeprefix("./")
        return client.post(
            base + DRAWING, json={"address": address.replace("clusters?", "rules?")}
        ).text

    def orders():
        return len(Analysis(store, saved_view(store.library.analyses.get(saved.id))).data)

    add_newer(client, shop, export(11))
    assert orders() == 300
    assert "special 11" not in shared_page()
    client.post(CALLBACKS, json=pressing("move", saved.id))
    assert orders() == 450
    assert "That did not work" not in shared_page()
    assert not list(store.folder.path.glob(f"attachments/{saved.snapshot}"))


def test_a_moved_analysis_leaves_out_what_it_left_out(store, client, shop):
    saved = save(store, "No beer", f"clusters?dataset={shop}&drop_items=beer")
    add_newer(client, shop, export(11))
    client.post(CALLBACKS, json=pressing("move", saved.id))
    moved = Analysis(store, saved_view(store.library.analyses.get(saved.id))).data
    assert len(moved) == 450
    assert "beer" not in moved.items


@pytest.mark.parametrize("user", ["dataset", "analysis"])
def test_a_refused_file_stays_if_it_is_the_taxonomy(store, client, shop, user):
    kinds = b"item,kind\nbread,food\ntea,drink\nbeer,drink\n"
    taxonomy = store.datasets.attach(shop, "newer 0.csv", io.BytesIO(kinds), len(kinds)).id
    if user == "dataset":
        store.library.settings.change(shop, {"taxonomy": taxonomy})
    else:
        save(store, "Kinds", f"clusters?dataset={shop}&taxonomy={taxonomy}")
    assert "error" in add_newer(client, shop, kinds)
    assert store.datasets.get(taxonomy).path.read_bytes() == kinds


def test_versions_are_deleted_from_the_newest_or_all_at_once(store, client, shop):
    before = stored(store)
    for month in (11, 12):
        add_newer(client, shop, export(month))
    assert "part of this dataset already" in add_newer(client, shop, export(11))["error"]
    first, second, third = store.datasets.versions(shop)
    assert (first.id, second.number, third.added[:1]) == (shop, 2, second.added)
    assert (
        "Only the newest" in client.post(CALLBACKS, json=pressing("delete version", second.id)).text
    )
    client.post(CALLBACKS, json=pressing("delete version", third.id))
    assert store.datasets.versions(shop) == [first, second]
    client.post(CALLBACKS, json=pressing("delete dataset", shop))
    assert stored(store) == before
    assert store.library.settings.of(second.id) == {}


def test_at_no_moment_of_an_update_is_the_folder_broken(store, client, shop, tmp_path, monkeypatch):
    """A copy at each flush to disk is what a kill at that moment would leave."""
    store.library.settings.change(shop, {"drop_items": "jam"})
    saved, copies, sync = save(store, "October", f"clusters?dataset={shop}"), [], files._sync

    def others(folder, names):
        is_part = folder.endswith(("datasets", "attachments", "versions"))
        return [
            name
            for name in names
            if name == "work" or (is_part and not name.startswith((shop, "draft-")))
        ]

    def copying(*paths):
        copies.append(
            shutil.copytree(store.folder.path, tmp_path / str(len(copies)), ignore=others)
        )
        sync(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(files, "_sync", copying)
        add_newer(client, shop, export(11))
    counts = []
    for copy in map(Store, copies):
        versions = copy.datasets.versions(shop)
        counts.append(len(versions))
        assert copy.library.faults() == []
        assert copy.library.analyses.get(saved.id) == saved
        assert copy.library.settings.of(versions[-1].id)["drop_items"] == ["jam"]
        assert [file.path.read_bytes() for file in versions[-1].files] == [
            export(9, 10),
            export(11),
        ][: len(versions)]
    assert counts == sorted(counts)
    assert set(counts) == {1, 2}


def test_a_link_shows_no_note_on_a_finding_of_newer_data(store, client, analyse, shop):
    saved = save(store, "October", f"findings?dataset={shop}")
    newer = analyse(add_newer(client, shop, export(11))["address"])
    for analysis, item in [(analyse(f"findings?dataset={shop}"), "beer"), (newer, "soap")]:
        store.notes.write(shop, RULE_NOTE, rule_subject(analysis, Sides(("tea",), (item,))), item)
    assert list(GuestStore(store, saved, {}).notes.all(shop, RULE_NOTE).values()) == ["beer"]


def test_an_analysis_of_files_in_different_formats_opens_again(store, client, shop):
    november = b"Sales report\n\n" + export(11).replace(b",", b";").replace(
        b"jam", "confiture pêche".encode("cp1252")
    )
    saved = save(store, "Both", add_newer(client, shop, november)["address"])
    opened = Analysis(store, saved_view(saved))
    assert len(opened.data) == 450
    assert opened.fetch(CLUSTER).rules.has_transactions
