"""Names, notes and picks: how they are stored, and how they follow a cluster."""

import pytest

from ruleatlas.components import create_app
from ruleatlas.components.notes import as_json, cluster_remarks, cluster_subject
from ruleatlas.components.picks import picked_cluster, picks
from ruleatlas.core import InputError
from ruleatlas.core.pipeline import CLUSTER
from ruleatlas.service.storage.notes import CLUSTER_NOTE, NAME, REPORT_LINE, STAR, Subject
from tests.calling import add

pytestmark = pytest.mark.usefixtures("patient")

PAIRS = "rules=all&algorithm=pam&similarity=items&k=2&min_support=0.05"


def about(key):
    return Subject(key, f"Title of {key}", "clusters?k=2")


def test_notes_are_replaced_removed_and_kept_apart(store):
    one, two = add(store, "one"), add(store, "two")
    for key, text in [("a", "1"), ("b'; --", " second "), ("a", "again"), ("c", "x"), ("c", " ")]:
        store.notes.write(one, NAME, about(key), text)
    assert list(store.notes.all(one, NAME).items()) == [("a", "again"), ("b'; --", "second")]
    assert store.notes.all(one, STAR) == store.notes.all(two, NAME) == {}
    with pytest.raises(InputError, match="Shorten"):
        store.notes.write(one, NAME, about("a"), "x" * 5001)


def test_a_text_replaces_only_what_its_writer_has_seen(store):
    client, dataset = create_app(store).server.test_client(), add(store, "two writers")

    def write(text, *seen):
        body = {"dataset": dataset, "kind": NAME, "subject": as_json(about("a"))}
        return client.post("note", json=body | {"text": text, "seen": seen}).json

    assert write("Ann's ", "") == {}
    assert write("Bo's", "") == write("", "") == {"theirs": "Ann's"}
    assert write("Ann's", "") == {}  # sent again, since the answer was lost
    assert write("Ann's own", "", "Ann's ") == {}
    assert store.notes.all(dataset, NAME) == {"a": "Ann's own"}
    assert "Shorten" in write("x" * 5001, "Ann's own")["error"]


def test_picks_keep_their_order_and_their_lines(store):
    dataset = add(store, "picked")
    for key in "abcb":
        store.picks.add(dataset, "figure", about(key))
    store.notes.write(dataset, REPORT_LINE, about("a"), "Look")
    for key, by, order in [("a", -1, "abc"), ("a", 1, "bac"), ("c", -1, "bca"), ("a", 1, "bca")]:
        store.picks.move(dataset, key, by)
        assert "".join(pick.key for pick in store.picks.all(dataset)) == order
    store.picks.remove(dataset, "c")
    store.picks.add(dataset, "figure", about("d"))
    assert [(pick.key, pick.line) for pick in store.picks.all(dataset)] == [
        ("b", ""),
        ("a", "Look"),
        ("d", ""),
    ]


@pytest.fixture
def views(store, analyse, request):
    """Two views whose first cluster, of tea, has other rules."""
    dataset = add(store, request.node.name)
    return [analyse(f"clusters?dataset={dataset}&{PAIRS}&max_length={most}") for most in (3, 2)]


def subject_of(analysis, item):
    clusters = analysis.fetch(CLUSTER)
    row = next(row for row, rule in enumerate(clusters.rules) if item in rule.antecedent)
    return cluster_subject(analysis, clusters, int(clusters.groups[row]), item)


def remarks(analysis):
    return list(cluster_remarks(analysis, analysis.fetch(CLUSTER)).values())


def test_a_name_follows_its_cluster_and_editing_it_there_spares_the_first(store, views):
    (first, second), dataset = views, views[0].view["dataset"]
    for kind, text in [(NAME, "Tea"), (CLUSTER_NOTE, "Hot")]:
        store.notes.write(dataset, kind, subject_of(first, "tea"), text)
    assert subject_of(second, "tea").continues == subject_of(first, "tea").key
    assert subject_of(second, "bread").continues == ""
    assert remarks(second) == [("Tea", "Hot")]
    store.notes.write(dataset, NAME, subject_of(second, "tea"), "Teatime", seen=["Tea"])
    assert (remarks(first), remarks(second)) == ([("Tea", "Hot")], [("Teatime", "Hot")])
    for kind in (NAME, CLUSTER_NOTE):
        store.notes.write(dataset, kind, subject_of(second, "tea"), "")
    assert (remarks(first), remarks(second)) == ([("Tea", "Hot")], [])


def test_a_pick_follows_its_cluster(store, views):
    first, second = views
    store.picks.add(first.view["dataset"], "theme", subject_of(first, "tea"))
    clusters = second.fetch(CLUSTER)
    cluster = picked_cluster(second, clusters, *picks(second))
    assert "tea" in clusters.rules.data.names(clusters.item_codes(cluster))


def test_a_followed_name_that_was_erased_stays_erased_when_the_page_writes_again(store, views):
    (first, second), dataset = views, views[0].view["dataset"]
    store.notes.write(dataset, NAME, subject_of(first, "tea"), "Tea")
    on_page = subject_of(second, "tea")
    store.notes.write(dataset, NAME, on_page, "")
    store.notes.write(dataset, CLUSTER_NOTE, on_page, "Hot")
    assert remarks(second) == [("", "Hot")]


def test_deleting_the_notes_on_a_subject_spares_its_line_and_other_subjects(store):
    dataset = add(store, "forgotten")
    for kind, key in [(NAME, "a"), (STAR, "a"), (REPORT_LINE, "a"), (NAME, "b")]:
        store.notes.write(dataset, kind, about(key), "Text")
    create_app(store).server.test_client().post(
        "forget-notes", json={"dataset": dataset, "key": "a"}
    )
    left = [list(store.notes.all(dataset, kind)) for kind in (NAME, STAR, REPORT_LINE)]
    assert left == [["b"], [], ["a"]]
