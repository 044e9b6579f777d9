"""Which notes and picks a link shows, and in which view a report draws a pick."""

import io
import json

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.notes import cluster_subject, rule_subject
from ruleatlas.components.pages.library.versions import add_newer
from ruleatlas.components.picks import pick_button, picked_view
from ruleatlas.components.reopening import saved_view
from ruleatlas.components.view import View
from ruleatlas.core.pipeline import CLUSTER
from ruleatlas.core.saving.identity import Sides
from ruleatlas.service.access.guests import GuestStore
from ruleatlas.service.storage.notes import NAME, REPORT_LINE, RULE_NOTE, Subject
from tests.calling import DRAWING, add, save
from tests.monthly_orders import export

pytestmark = pytest.mark.usefixtures("patient")


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


@pytest.fixture
def shop(store):
    """The same dataset each time, so that its results are computed once."""
    dataset = add(store, "belongings.csv", export(9, 10))
    yield dataset
    tables = ("note", "subject", "pick", "dataset_settings")
    store.folder.database().delete(tables, "dataset = ?", dataset)


@pytest.fixture
def pick(client, analyse):
    """Presses the button for a subject, which is made from the view or is a figure."""

    def pick(address, subject_of=None):
        analysis = analyse(address)
        subject = subject_of(analysis) if subject_of else Subject(address, "", analysis.view.link())
        body = json.loads(getattr(pick_button(analysis, "kind", subject), "data-body"))
        assert client.post("/pick", json=body).json == {}
        return subject

    return pick


def first_theme(analysis):
    return cluster_subject(analysis, analysis.fetch(CLUSTER), 0, "First")


def with_november(store, shop):
    file = store.datasets.attach(shop, "november.csv", io.BytesIO(export(11)), len(export(11)))
    return add_newer(store, View.parse(f"data?dataset={shop}"), [file.id], 300)["dataset"]


def shown_picks(store, saved):
    return [pick.key for pick in GuestStore(store, saved, {}).picks.all(saved.dataset)]


def test_a_note_on_an_item_that_the_analysis_dropped_is_not_shown(store, analyse, shop):
    live = analyse(f"findings?dataset={shop}")
    for item in ("beer", "soap"):
        store.notes.write(shop, RULE_NOTE, rule_subject(live, Sides(("tea",), (item,))), item)
    saved = save(store, "No beer", f"clusters?dataset={shop}&drop_items=beer")
    assert list(GuestStore(store, saved, {}).notes.all(shop, RULE_NOTE).values()) == ["soap"]


def test_a_name_under_other_settings_is_shown_if_it_was_written_in_the_analysis(
    store, analyse, shop
):
    saved = save(store, "Own", f"clusters?dataset={shop}")
    inside = first_theme(analyse(saved_view(saved).link(k=2)))
    outside = first_theme(analyse(f"clusters?dataset={shop}&k=1"))
    store.notes.write(shop, NAME, inside, "inside")
    store.notes.write(shop, NAME, outside, "outside")
    assert list(GuestStore(store, saved, {}).notes.all(shop, NAME).values()) == ["inside"]


def test_a_link_shows_no_pick_of_another_analysis_or_filter(store, shop, pick):
    own, other = (save(store, name, f"clusters?dataset={shop}") for name in "ab")
    expected = [pick(f"segments?dataset={shop}").key, pick(saved_view(own).link()).key]
    pick(saved_view(other).link())
    pick(f"clusters?dataset={shop}&k=2")
    pick(f"clusters?dataset={shop}&rules=all")
    pick(
        f"clusters?dataset={shop}&search=tea", lambda a: rule_subject(a, a.fetch(CLUSTER).rules[0])
    )
    assert shown_picks(store, own) == expected


def test_a_pick_stays_with_its_outcome(store, analyse, pick):
    table = add(store, "outcomes.csv", b"team,left,late\n" + b"A,yes,no\nB,no,yes\nC,no,no\n" * 20)
    store.library.settings.change(table, {"outcome": "left=yes"})
    key, first = pick(f"findings?dataset={table}").key, save(store, "a", f"rules?dataset={table}")
    store.library.settings.change(table, {"outcome": "late=yes"})
    assert shown_picks(store, first) == [key]
    assert shown_picks(store, save(store, "b", f"rules?dataset={table}")) == []
    (picked,) = store.picks.all(table)
    assert picked_view(analyse(f"export?dataset={table}"), picked)["outcome"] == "left=yes"


def test_picks_follow_into_newer_data_and_not_back(store, client, analyse, shop, pick):
    october = save(store, "October", f"clusters?dataset={shop}")
    theme = pick(f"clusters?dataset={shop}&cluster=1", first_theme)
    store.notes.write(shop, REPORT_LINE, theme, "Start here")
    rule, newer = analyse(october.address).fetch(CLUSTER).rules[0], with_november(store, shop)
    panel = View("findings", {}).link(dataset=newer, when=rule.antecedent, then=rule.consequent)
    later = pick(panel, lambda analysis: rule_subject(analysis, rule))
    november = save(store, "November", f"export?dataset={newer}")
    assert shown_picks(store, october) == [theme.key]
    assert shown_picks(store, november) == [theme.key, later.key]
    store._cache.forget(newer)
    base, address = f"/shared/{store.library.links.make(november).secret}/", november.address
    assert "Download the report" in client.post(base + DRAWING, json={"address": address}).text
    report = client.get(base + address.replace("export?", "report.html?")).text
    assert "Start here" in report
    assert "What changed" in report
    assert "no longer among" not in report


def test_a_saved_analysis_draws_its_picks_on_its_own_data_and_clusters(store, shop, pick):
    pick(f"clusters?dataset={shop}&cluster=1", first_theme)
    pick(f"segments?dataset={shop}")
    saved = save(store, "Before", f"export?dataset={shop}")
    store.library.settings.change(shop, {"drop_items": "tea"})
    opened = Analysis(store, saved_view(saved))
    theme, figure = (Analysis(store, picked_view(opened, one)) for one in store.picks.all(shop))
    assert (theme.given["saved_clusters"], theme.view["cluster"]) == (saved.clusters, 1)
    assert "tea" in figure.data.items


def test_a_filter_keeps_the_names_of_the_themes_that_it_empties_from_a_link(store, analyse, shop):
    address = f"clusters?dataset={shop}&algorithm=themes&search=tea"
    live = analyse(address)
    themes = live.fetch(CLUSTER)
    for one, size in enumerate(themes.sizes):
        store.notes.write(shop, NAME, cluster_subject(live, themes, one, ""), str(size))
    assert 0 in themes.sizes
    shown = GuestStore(store, save(store, "Tea", address), {}).notes.all(shop, NAME)
    assert list(shown.values()) == [str(size) for size in themes.sizes if size]


def test_a_note_on_one_of_its_rules_is_shown_wherever_it_was_written(store, analyse, shop):
    elsewhere = analyse(f"rules?dataset={shop}&search=tea")
    subject = rule_subject(elsewhere, elsewhere.fetch(CLUSTER).rules[0])
    store.notes.write(shop, RULE_NOTE, subject, "On tea")
    saved = save(store, "All", f"clusters?dataset={shop}")
    assert GuestStore(store, saved, {}).notes.all(shop, RULE_NOTE) == {subject.key: "On tea"}
