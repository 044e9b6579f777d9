import csv
import dataclasses
import io

import numpy as np
import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.pages.export.recipes import recipes
from ruleatlas.components.reopening import saved_view
from ruleatlas.components.view import View
from ruleatlas.core import InputError
from ruleatlas.core.pipeline import CLUSTER, LABEL, MINE, READ, SELECT, defaults
from ruleatlas.core.pipeline.saved import RESTORE
from ruleatlas.core.saving.identity import cluster_keys
from ruleatlas.service.access.guests import GuestStore
from ruleatlas.service.storage.files import draft_folder, sweep_drafts
from ruleatlas.service.storage.notes import NAME, STAR, Subject
from tests.calling import BASKETS, CALLBACKS, DRAWING, add, pressing, save
from tests.monthly_orders import export

pytestmark = pytest.mark.usefixtures("patient")


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


def reopened(store, saved, **changes):
    return Analysis(store, View.parse(saved_view(saved).link(**changes)))


def keep(client, address):
    return client.post("dataset-settings", json={"address": address}).json["address"]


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
    store.notes.write(dataset, NAME, Subject("key", "quince", ""), "quince sells")
    store.picks.add(dataset, "figure", Subject("quince", "quince", ""))
    store.library.settings.change(dataset, {"drop_items": "quince"})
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
    request = Analysis(store, View.parse(f"rules?dataset={dataset}")).request(MINE)
    store.library.delete_analysis(first.id)
    assert store.peek(request) is not None
    assert store.datasets.get(second.snapshot).path.exists()
    store.library.delete_analysis(second.id)
    assert store.peek(request) is None
    assert not list(store.folder.path.glob(f"attachments/{dataset}*"))
    assert store.datasets.get(dataset).path.read_bytes() == BASKETS


def test_clearing_a_sample_keeps_its_file(store):
    store.notes.write("penguins", STAR, Subject("key", "", ""), "yes")
    store.library.delete_dataset("penguins")
    assert store.notes.all("penguins", "star") == {}
    assert store.datasets.get("penguins").path.exists()


@pytest.mark.parametrize(
    "address",
    [
        "clusters?dataset=grocery",
        "clusters?dataset=grocery&search=flour",
        "clusters?dataset=penguins",
        "clusters?dataset=joblog",
        "clusters?dataset=penguins&rules=all&algorithm=average&k=3&min_support=0.2",
        "findings?dataset=grocery&min_support=0.9",
    ],
)
def test_a_saved_analysis_is_what_was_shown(store, client, address):
    live, saved = Analysis(store, View.parse(address)), save(store, "Kept", address)
    opened = reopened(store, saved)
    assert opened.rules_step is RESTORE
    assert opened.data.account.columns == live.data.account.columns
    assert list(opened.fetch(RESTORE)) == list(live.fetch(MINE))
    assert opened.fetch(SELECT).funnel == live.fetch(SELECT).funnel
    then, now = live.fetch(CLUSTER), opened.fetch(CLUSTER)
    assert type(now) is type(then)
    assert list(now.rules) == list(then.rules)
    np.testing.assert_equal(fields_of(now), fields_of(then))
    assert [label.items for label in opened.fetch(LABEL)] == [
        one.items for one in live.fetch(LABEL)
    ]
    page = draw(client, opened.view.link())
    assert "as they were saved" in page
    assert "That did not work" not in page


@pytest.mark.parametrize("page", ["clusters", "compare"])
def test_clusters_and_compare_both_reopen_as_they_were_seen(store, client, analyse, page):
    dataset = add(store, "shop.csv", export(9))
    saved = save(store, "Study", f"{page}?dataset={dataset}")
    assert saved_view(saved).page == page
    themes, compared = (analyse(f"{one}?dataset={dataset}") for one in ("clusters", "compare"))
    then = [cluster_keys(themes.fetch(CLUSTER)), *[list(compared.fetch(SELECT))] * 2]
    assert then[1] != list(themes.fetch(SELECT))
    store._cache.forget(dataset)
    for reader in (GuestStore(store, saved, reopened(store, saved).options), store):
        themes, compared = (
            Analysis(reader, saved_view(saved).on(one)) for one in ("clusters", "compare")
        )
        chosen = Analysis(reader, View.parse(compared.view.on("rules").link(algorithm="pam")))
        assert themes.given["saved_clusters"] == saved.clusters
        now = [list(one.fetch(SELECT)) for one in (compared, chosen)]
        assert [cluster_keys(themes.fetch(CLUSTER)), *now] == then


def test_measures_reopen_on_the_rules_that_were_studied(store, analyse):
    dataset = add(store, "fees.csv", export(9).replace(b"beer", b"POSTAGE"))
    saved = save(store, "Study", f"measures?dataset={dataset}")
    studied = list(analyse(f"measures?dataset={dataset}").fetch(MINE))
    assert studied != list(analyse(f"rules?dataset={dataset}").fetch(MINE))
    store._cache.forget(dataset)
    for reader in (GuestStore(store, saved, reopened(store, saved).options), store):
        opened = Analysis(reader, saved_view(saved))
        assert list(opened.fetch(opened.rules_step)) == studied


def fields_of(value):
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value) if field.name != "rules")
        return [type(value), *(fields_of(getattr(value, name)) for name in names)]
    return list(map(fields_of, value)) if isinstance(value, tuple) else value


def test_an_analysis_keeps_its_clusters_whatever_the_code_would_give(store):
    """Another k in the stored address stands in for an algorithm that has changed."""
    saved = save(store, "Two", f"clusters?dataset={add(store)}&rules=all&k=2")
    store.library.analyses.put(
        dataclasses.replace(saved, address=saved.address.replace("k=2", "k=1"))
    )
    saved = store.library.analyses.get(saved.id)
    assert len(reopened(store, saved).fetch(CLUSTER)) == 2
    assert len(reopened(store, saved, labels="sahar").fetch(CLUSTER)) == 2
    assert len(reopened(store, saved).fetch(CLUSTER, k=3)) == 3
    assert len(reopened(store, saved, k=3).fetch(CLUSTER)) == 3
    assert len(reopened(store, saved, search="tea").fetch(CLUSTER)) == 1
    assert reopened(store, saved, k=3).rules_step is RESTORE
    assert reopened(store, saved, min_support=0.3).rules_step is MINE


def test_a_saved_analysis_outlives_new_defaults_and_settings_of_its_dataset(
    store, client, monkeypatch
):
    dataset = add(store, "outlives")
    keep(client, f"data?dataset={dataset}&drop_items=jam&keep=drop_items")
    saved = save(store, "Before", f"clusters?dataset={dataset}")
    before = reopened(store, saved).in_force(LABEL)
    keep(client, f"data?dataset={dataset}&drop_items=tea&keep=drop_items")
    monkeypatch.setattr(defaults, "_theme_defaults", lambda *_: {"hide_redundant": True})
    after = reopened(store, saved)
    assert after.in_force(LABEL) == before
    assert before["layout"] == "basket"  # as detected
    assert after.fetch(RESTORE).has_transactions
    assert "jam" not in after.data.items


def test_the_recipe_of_a_saved_analysis_names_the_uploaded_file_and_its_thresholds(store):
    dataset = add(store, "as uploaded.csv")
    saved = save(store, "Recipe", f"export?dataset={dataset}&min_support=0.2")
    store.datasets.rename(dataset, "Renamed")
    for recipe in recipes(reopened(store, saved)):
        assert "as uploaded.csv" in recipe
        assert "0.2" in recipe
        assert "Renamed" not in recipe
        assert "parquet" not in recipe


def test_a_view_without_rules_is_not_saved(store, client):
    before = store.library.analyses.all()
    answer = call(client, pressing("save", f"rules?dataset={add(store)}&max_rules=1", "Too many"))
    assert "no rules to save" in answer
    assert store.library.analyses.all() == before


def test_a_save_that_fails_leaves_no_file(store, monkeypatch):
    def refuse(_analysis):
        raise InputError("The disk is full.")

    dataset = add(store, "not saved")
    monkeypatch.setattr(store.library.analyses, "put", refuse)
    with pytest.raises(InputError, match="full"):
        save(store, "Lost", f"clusters?dataset={dataset}")
    assert not list(store.folder.path.glob(f"attachments/{dataset}*"))


def test_a_saved_analysis_lends_nothing_to_another_dataset(store):
    saved = save(store, "No jam", f"clusters?dataset={add(store)}&drop_items=jam")
    other = reopened(store, saved, dataset=add(store, "another.csv"))
    assert other.rules_step is MINE
    assert "jam" in other.data.items


def test_the_objects_page_saves_the_rules_that_it_shows(store, client):
    save(store, "Ready", "objects?dataset=penguins&population=table")
    call(client, pressing("save", "objects?dataset=penguins&stage=rules", "Objects"))
    assert saved_view(store.library.analyses.all()[0])["population"] == "table"


OBJECT_RULES = "dataset=penguins&population=1&all_features=true&tolerance=1&min_support=0.3"


@pytest.mark.parametrize("page", ["rules", "objects"])
def test_object_rules_open_from_their_snapshot(store, client, page):
    saved = save(store, "Kind", f"{page}?{OBJECT_RULES}&stage=rules")
    live, view = Analysis(store, View.parse(saved.address)), saved_view(saved)
    then, now = live.fetch(live.rules_step), reopened(store, saved).fetch(RESTORE)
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
    live = Analysis(store, View.parse(saved.address))
    assert live.peek(live.rules_step) is None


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


def test_only_a_deliberate_change_alters_a_datasets_settings(store, client, analyse):
    def upload():
        return client.put("/upload?name=corrected.csv", data=BASKETS).json

    dataset = upload()["dataset"]
    data = f"data?dataset={dataset}"
    assert keep(client, f"{data}&drop_items=tea&k=3&keep=drop_items&keep=k") == f"{data}&k=3"
    keep(client, f"{data}&drop_items=jam&match_case=true&keep=match_case")  # an older tab
    keep(client, f"{data}&bins=none&keep=bins")
    for address in (data, f"{data}&drop_items=jam&keep=drop_items", f"{data}&item_columns=nowhere"):
        draw(client, address)
    assert store.library.settings.of(dataset) == {"drop_items": ["tea"], "match_case": ["true"]}
    opened = analyse(upload()["address"])
    assert "tea" not in opened.fetch(READ).items
    assert opened.view.link() == f"clusters?dataset={dataset}"
    assert "differs from what is kept" in draw(client, f"rules?dataset={dataset}&drop_items=jam")
    assert "differs from what is kept" not in draw(client, data)
    keep(client, opened.view.keeping(drop_items=None))
    assert "tea" in analyse(data).fetch(READ).items


def test_a_taxonomy_and_a_count_of_transactions_belong_to_the_dataset(store, client, analyse):
    shop, kinds = (
        add(store, "with kinds"),
        b"item,kind\ntea,drink\nlemon,drink\nhoney,drink\nbread,food\njam,food\n",
    )
    file = store.datasets.attach(shop, "kinds.csv", io.BytesIO(kinds), len(kinds)).id
    keep(client, f"data?dataset={shop}&taxonomy={file}&keep=taxonomy")
    assert [level.name for level in analyse(store.library.opening(shop)).data.categories] == [
        "kind"
    ]
    rules = add(
        store, "rules.csv", b"antecedent,consequent,support,confidence,lift\na,b,0.1,0.5,2\n"
    )
    keep(client, f"data?dataset={rules}&transaction_count=1000&keep=transaction_count")
    assert analyse(store.library.opening(rules)).fetch(SELECT).n == 1000


def test_a_second_file_is_not_a_dataset(store, client):
    before = store.datasets.uploaded()
    file = client.put("/upload?name=../kinds.csv&dataset=penguins", data=b"a,b").json["file"]
    attachment = store.datasets.get(file)
    assert (attachment.name, attachment.path.read_bytes()) == ("../kinds.csv", b"a,b")
    assert attachment.path.parent.parent == store.folder.path / "attachments"
    assert store.datasets.uploaded() == before
    for dataset in ("..", "../datasets", "0" * 20):
        assert client.put(f"/upload?dataset={dataset}", data=b"a,b").status_code == 400


def test_a_draft_in_use_is_not_swept(tmp_path):
    (tmp_path / "draft-left").mkdir()
    with draft_folder(tmp_path) as draft:
        sweep_drafts(tmp_path)
        assert draft.exists()
    sweep_drafts(tmp_path)
    assert not list(tmp_path.iterdir())
