"""What a stranger and the holder of a read-only link can reach. No socket is opened."""

import io
import random
import re
from types import SimpleNamespace

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.notes import cluster_subject, rule_subject
from ruleatlas.components.pages import PAGES
from ruleatlas.components.pages.jobs.lists import job_lists
from ruleatlas.components.reopening import saved_view
from ruleatlas.components.view import View
from ruleatlas.core import InputError
from ruleatlas.core.pipeline import CLUSTER, LABEL, MINE, READ, STEPS
from ruleatlas.core.pipeline.objects import OBJECTS
from ruleatlas.core.saving.identity import Sides
from ruleatlas.service.access.guests import GuestStore, is_open_to_guests
from ruleatlas.service.access.token import Access
from ruleatlas.service.storage import job_table
from ruleatlas.service.storage.cache import Request
from ruleatlas.service.storage.job_table import OWN_FAULT
from ruleatlas.service.storage.notes import CLUSTER_NOTE, NAME, RULE_NOTE, STAR, Subject
from ruleatlas.service.store import Unfinished
from tests.calling import BASKETS, CALLBACKS, DRAWING, add, save
from tests.processes import wait_for
from tests.stalling import stalling_request

pytestmark = pytest.mark.usefixtures("patient")

TOKEN = "a-token-for-the-tests"
SECRET = "classified"  # in every name that belongs to the other analysis


@pytest.fixture(scope="module")
def app(store):
    app = create_app(store, Access(TOKEN))
    app.server.test_client().get("/healthz")  # Dash finishes its set-up with the first request
    return app


@pytest.fixture(scope="module")
def other(store):
    dataset = add(store, f"{SECRET}.csv", BASKETS.replace(b"e", f"e{SECRET}".encode()))
    store.notes.write(dataset, STAR, Subject("key", SECRET, ""), SECRET)
    saved = save(store, SECRET, f"clusters?dataset={dataset}")
    Analysis(store, View.parse(saved.address), patience=300).fetch(LABEL)  # ready to download
    return saved


@pytest.fixture
def guest(store, app, request):
    dataset = add(store, request.node.name)
    saved = save(store, "Breakfast", f"clusters?dataset={dataset}&min_support=0.1&rules=all&k=2")
    link, client = store.library.links.make(saved), app.server.test_client()
    base = f"/shared/{link.secret}/"

    def draw(address):
        return client.post(base + DRAWING, json={"address": address}).text

    return SimpleNamespace(saved=saved, secret=link.secret, base=base, client=client, draw=draw)


def every_request(app, address):
    """Each method of each route, and each callback, all aimed at one address."""
    query, asking = address.partition("?")[2], {"address": address, "sort": "-lift", "start": 0}
    for rule in app.server.url_map.iter_rules():
        paths = [rule.rule.lstrip("/")]
        for variable, choices in re.findall(r"(<any\((.*?)\):\w+>)", rule.rule):
            paths = [paths[0].replace(variable, c.strip(" '\"")) for c in choices.split(",")]
        for path in paths:
            path = re.sub("<.*?>", "atlas.css", path)
            for method in rule.methods if "component-suites" not in path else ():
                handler = app.server.view_functions[rule.endpoint]
                request = {"method": method, "path": f"{path}?{query}"}
                yield (
                    handler,
                    request | ({"json": asking} if method == "POST" else {"data": BASKETS}),
                )
    for output, callback in app.callback_map.items():
        if "callback" in callback:
            yield (
                callback["callback"],
                {"method": "POST", "path": CALLBACKS, "json": aimed(output, callback, address)},
            )


def aimed(output, callback, address):
    """A call in which every wildcard and every value is the address."""

    def part(spelled, prop):
        names = re.findall(r'"(\w+)":(?:\["\w+"\]|"(.*?)")', spelled)
        name = {key: given or address for key, given in names} or spelled
        one = {
            "id": name,
            "property": prop,
            "value": name if prop == "id" else address,
        }
        return [one] if '"ALL"' in spelled else one

    outputs = [part(*one.rsplit(".", 1)) for one in output.strip(".").split("...") if "." in one]
    return {
        "output": output,
        "outputs": outputs if output.startswith("..") or not outputs else outputs[0],
        **{
            key: [part(p["id"], p["property"]) for p in callback[key]]
            for key in ("inputs", "state")
        },
    }


def opening_options(store, saved):
    return Analysis(store, saved_view(saved)).options


def everything_saved(store):
    tables = ("analysis", "link", "note", "subject", "pick", "dataset_settings")
    files = [*store.folder.path.glob("datasets/*"), *store.folder.path.glob("attachments/*")]
    return [store.folder.database().run(f"SELECT * FROM {table}") for table in tables], set(files)


@pytest.mark.parametrize(
    ("base", "status"), [("/", 401), ("/shared/wrong/", 404), ("/shared//", 404)]
)
def test_nothing_answers_without_the_token_or_a_link(app, other, base, status):
    client = app.server.test_client()
    for _, request in every_request(app, other.address):
        response = client.open(**{**request, "path": base + request["path"]})
        assert response.status_code == status, request
    assert client.get(f"{base}_dash-component-suites/dash/dcc/async-graph.js").status_code == status


def test_the_same_walk_shows_the_other_analysis_to_the_token(app, other):
    """Or the next test would pass only because its requests are malformed."""
    client = app.server.test_client()
    client.get(f"/?token={TOKEN}")
    answers = [
        client.open(**request).data
        for handler, request in every_request(app, other.address)
        if is_open_to_guests(handler)
    ]
    assert sum(SECRET.encode() in answer for answer in answers) >= 4


@pytest.mark.parametrize("page", ["clusters", "rules"])
def test_a_link_aimed_at_another_analysis_gets_and_changes_nothing(store, app, guest, other, page):
    before = everything_saved(store)
    address = f"{page}?dataset={other.dataset}&id={other.id}&snapshot={other.snapshot}&cluster=1"
    for handler, request in every_request(app, address):
        response = guest.client.open(**{**request, "path": guest.base + request["path"]})
        assert SECRET.encode() not in response.data, request
        is_ours = handler.__module__.startswith("ruleatlas") and request["method"] != "OPTIONS"
        assert response.status_code < 500, request
        assert not is_ours or (response.status_code == 403) != is_open_to_guests(handler), request
    assert everything_saved(store) == before


def test_every_page_is_the_shared_analysis_or_closed(guest, other):
    for key, page in PAGES.items():
        drawn = guest.draw(f"{key}?dataset={other.dataset}&manage={other.id}")
        assert SECRET not in drawn
        assert OWN_FAULT not in drawn
        assert ("Not shared" in drawn) != page.for_guests
    assert "lemon" in guest.draw(guest.saved.address)


def test_the_link_opens_the_saved_view_until_it_is_revoked(store, guest):
    assert guest.client.get(guest.base + "view").location == f"./{saved_view(guest.saved).link()}"
    store.library.links.revoke(guest.secret)
    assert "withdrawn" in guest.draw(guest.saved.address)


def test_a_link_that_was_cut_short_says_so(app, guest):
    answer = app.server.test_client(use_cookies=False).get(guest.base[:-9])
    assert (answer.status_code, "not complete" in answer.text) == (404, True)


def test_a_guest_puts_no_link_on_the_jobs_page(store, guest):
    query = guest.saved.address.partition("?")[2]
    for page, k in (("//elsewhere.invalid/", 1), ("clusters", 3)):
        asking = {"address": f"{page}?{query}&k={k}&cluster=1", "sort": "", "start": 0}
        wait_for(lambda asking=asking: guest.client.post(guest.base + "rows", json=asking).json)
    assert any("elsewhere" in job.request for job in store.jobs.ended())
    jobs = str(job_lists(store))
    assert "elsewhere" not in jobs
    assert "&k=3" in jobs


def test_a_view_of_a_closed_page_opens_on_the_clusters(store, guest):
    saved = save(store, "Data", f"data?dataset={guest.saved.dataset}")
    link = f"/shared/{store.library.links.make(saved).secret}/view"
    assert guest.client.get(link).location.startswith(f"./clusters?dataset={saved.dataset}&")


def test_a_guest_cannot_change_what_is_mined(store, guest):
    drawn = guest.draw(f"rules?dataset={guest.saved.dataset}&min_support=0.4&drop_items=tea")
    assert "min_support=0.1" in drawn
    assert store.peek(Request(guest.saved.dataset, MINE, {"min_support": 0.4})) is None


def test_rules_that_left_the_cache_are_not_mined_again(store, guest):
    store._cache.forget(guest.saved.dataset)
    assert "lemon" in guest.draw(guest.saved.address)
    assert store.peek(Request(guest.saved.dataset, MINE, {"min_support": 0.1})) is None


def test_guests_get_one_job_at_a_time(store, guest, monkeypatch):
    saved, options = guest.saved, opening_options(store, guest.saved)
    endless, asked = stalling_request(store), Request(saved.dataset, LABEL, options)
    store.jobs.submit(endless.key, endless.to_json(), saved.id)
    with pytest.raises(Unfinished):
        GuestStore(store, saved, options).fetch(asked, 300)
    assert store.jobs.get(asked.key) is None
    store.jobs.submit(asked.key, asked.to_json())
    store.jobs.cancel(asked.key)
    monkeypatch.setattr(job_table, "_MESSAGE_SECONDS", -1)
    with pytest.raises(Unfinished):
        GuestStore(store, saved, options).fetch(asked, 0)
    assert store.jobs.count_active(saved.id) == 1
    store.library.delete_dataset(endless.dataset)
    assert GuestStore(store, saved, options).fetch(asked, 300) is not None


def test_a_guest_has_no_notes_of_another_dataset_under_the_same_key(store, guest, other):
    key = guest.saved.note_keys.split()[0]
    for saved in (guest.saved, other):
        store.notes.write(saved.dataset, NAME, Subject(key, "", ""), saved.name)
    notes = GuestStore(store, guest.saved, {}).notes
    assert notes.all(guest.saved.dataset, NAME) == {key: "Breakfast"}
    assert notes.all(other.dataset, NAME) == {}


def test_a_guests_store_refuses_by_itself(store, guest, other):
    """It does not count on the pages to ask for the right things."""
    saved, options = guest.saved, opening_options(store, guest.saved)
    scoped = GuestStore(store, saved, options)
    taxonomy = store.datasets.attach(saved.dataset, "t.csv", io.BytesIO(b"a,b"), 3).id
    assert scoped.fetch(Request(saved.dataset, LABEL, {**options, "k": 1}), 300) is not None
    store._cache.forget(saved.dataset)
    refused = [
        *(Request(other.dataset, step, options) for step in STEPS.values()),
        Request(saved.dataset, MINE, {}),
        Request(saved.dataset, LABEL, {**options, "snapshot": None}),
        Request(saved.dataset, LABEL, {**options, "saved_clusters": other.clusters}),
        Request(saved.dataset, READ, {**options, "layout": "table"}),
        Request(saved.dataset, LABEL, {**options, "snapshot": other.snapshot}),
    ]
    for request in refused:
        assert scoped.peek(request) is None
        with pytest.raises(InputError, match="person who sent"):
            scoped.fetch(request, 0)
    for dataset in (other.dataset, other.snapshot, taxonomy, "penguins"):
        with pytest.raises(InputError, match="read-only"):
            scoped.datasets.get(dataset)
    assert not hasattr(scoped.notes, "write")
    assert scoped.notes.all(other.dataset, "star") == {}


def test_a_link_shows_only_the_notes_of_its_analysis(store, app):
    dataset = add(store, "two readers", write_shop())

    def write_on(address, item, text):
        analysis = Analysis(store, View.parse(f"clusters?dataset={dataset}&{address}"))
        clusters = analysis.fetch(CLUSTER)
        row = next(row for row, rule in enumerate(clusters.rules) if item in rule.antecedent)
        subjects = {
            CLUSTER_NOTE: cluster_subject(analysis, clusters, int(clusters.groups[row]), item),
            RULE_NOTE: rule_subject(analysis, clusters.rules[row]),
        }
        for kind, subject in subjects.items():
            store.notes.write(dataset, kind, subject, f"{text} {kind}")
            store.picks.add(dataset, kind, subject)
        unmined = rule_subject(analysis, Sides((item,), ("soap",)))
        store.notes.write(dataset, RULE_NOTE, unmined, f"{text} finding")

    write_on("", "gin", SECRET)
    saved = save(store, "Flour", f"clusters?dataset={dataset}&search=flour")
    write_on("search=flour", "flour", "own")
    write_on("rules=all&k=3", "gin", SECRET)
    base, client = f"/shared/{store.library.links.make(saved).secret}/", app.server.test_client()

    def draw(**changes):
        return client.post(base + DRAWING, json={"address": saved_view(saved).link(**changes)}).text

    assert all(f"own {kind}" in draw() for kind in (CLUSTER_NOTE, RULE_NOTE, "finding"))
    assert "The analyst's notes" in draw()
    for changes in [{}, {"search": None}, {"search": None, "saved": None, "rules": "all", "k": 3}]:
        assert SECRET not in draw(**changes, when="gin", then="soap")
    picks = GuestStore(store, saved, opening_options(store, saved)).picks.all(dataset)
    assert len(picks) == 2
    assert all("flour" in pick.title for pick in picks)


def write_shop():
    groups = [
        ["flour", "sugar", "yeast", "eggs"],
        ["gin", "tonic", "lime", "ice"],
        ["soap", "mop", "wax", "rag"],
    ]
    rng = random.Random(0)
    baskets = (rng.sample(rng.choice(groups), rng.randint(2, 4)) for _ in range(600))
    return "".join(",".join(basket) + "\n" for basket in baskets).encode()


def test_a_link_made_on_objects_shows_those_objects(store, app):
    address = "objects?dataset=penguins&stage=clusters&object_cluster=2"
    saved, client = save(store, "Birds", address), app.server.test_client()
    base = f"/shared/{store.library.links.make(saved).secret}/"
    opening = client.get(base + "view").location.removeprefix("./")
    assert opening.startswith(address)
    page = client.post(base + DRAWING, json={"address": opening}).text
    assert "That did not work" not in page
    for cluster in Analysis(store, View.parse(address)).fetch(OBJECTS).clusters:
        assert f"{cluster.size:,}" in page
    other = client.post(base + DRAWING, json={"address": f"{opening}&stage=rules&rules_of=1"}).text
    assert "does not include that" in other
