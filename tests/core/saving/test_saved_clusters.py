import io
from dataclasses import fields, is_dataclass, replace
from typing import get_args, get_type_hints

import pytest

from ruleatlas.core import Clusters, InputError, Rules, read
from ruleatlas.core.ground.notices import Caution
from ruleatlas.core.pipeline import CLUSTER, MINE, Run
from ruleatlas.core.saving.clusters import (
    KINDS,
    restore_clusters,
    restore_selection,
    write_clusters,
)
from ruleatlas.core.saving.identity import cluster_keys
from ruleatlas.core.saving.snapshot import restore, write_snapshot
from ruleatlas.core.summaries.clusters import summarise
from tests.monthly_orders import export
from tests.processes import ROOT


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    (file := tmp_path_factory.mktemp("orders") / "orders.csv").write_bytes(export(9, 10))
    return Run(file, {})


def written(clusters, source):
    write_clusters(clusters, source, file := io.BytesIO())
    return file


def restored(source, file):
    return restore_clusters(restore_selection(source, file), file)


def records_in(kind):
    parts = get_args(kind)
    if is_dataclass(kind) and kind is not Rules:
        yield kind
        parts = (get_type_hints(kind)[field.name] for field in fields(kind))
    for part in parts:
        yield from records_in(part)


def test_every_kind_and_every_stored_field_is_in_the_manual():
    """A field that is renamed or removed no longer opens, so this is a change of format."""
    assert set(KINDS.values()) == {Clusters, *Clusters.__subclasses__()}
    section = (ROOT / "docs/data-folder.md").read_text().partition("### Saved clusters")[2]
    names = {f.name for kind in KINDS.values() for one in records_in(kind) for f in fields(one)}
    assert {name for name in {*KINDS, *names} - {"rules"} if f"`{name}`" not in section} == set()


def test_a_notice_keeps_its_type(run):
    clusters = replace(run.fetch(CLUSTER), notices=("Plain", Caution("Careful")))
    notices = restored(run.fetch(MINE), written(clusters, run.fetch(MINE))).notices
    assert [(type(text), text) for text in notices] == [(str, "Plain"), (Caution, "Careful")]


def test_themes_keep_their_titles_and_keys_when_the_file_is_read_differently(run, tmp_path):
    rules, themes = run.fetch(MINE), run.fetch(CLUSTER)
    with (snapshot := tmp_path / "rules.parquet").open("wb") as file:
        write_snapshot(rules, file)
    detached = restore(read(run.file, drop_items="tea"), snapshot=snapshot)
    left = restored(detached, written(themes, rules))
    assert cluster_keys(left) == cluster_keys(themes)
    assert tuple(one.title for one in summarise(left, left.label())) == themes.titles
    assert cluster_keys(restored(detached, written(left, detached))) == cluster_keys(themes)


def test_a_damaged_file_and_one_of_other_rules_are_refused(run):
    rules = run.fetch(MINE)
    file = written(run.fetch(CLUSTER), rules)
    for source, saved in [(rules, io.BytesIO(file.getvalue()[:-9])), (rules[:5], file)]:
        with pytest.raises(InputError, match="saved clusters"):
            restored(source, saved)
