"""Damaged files in the data folder, and its backup."""

import io
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from ruleatlas.cli import main
from ruleatlas.components import create_app
from ruleatlas.core import InputError
from ruleatlas.service.storage import backup
from ruleatlas.service.storage.database import Database
from ruleatlas.service.storage.notes import NAME, Subject
from ruleatlas.service.store import Store
from tests.calling import BASKETS, DRAWING, add, save

pytestmark = pytest.mark.usefixtures("patient")


def draw(store, address):
    return create_app(store).server.test_client().post(DRAWING, json={"address": address}).text


@pytest.mark.parametrize("content", [b"", b"[]", b'{"name": 1}', b"\xff{"])
def test_a_damaged_description_loses_only_a_name(store, content):
    dataset = add(store, f"damaged {content}")
    file = store.datasets.get(dataset).path.with_name("dataset.json")
    file.write_bytes(content)
    for page in ("library", "data"):
        assert "dataset.json is damaged" in draw(store, page)
        assert "That did not work" not in draw(store, page)
    assert store.datasets.get(dataset).path.read_bytes() == BASKETS
    store.datasets.rename(dataset, "Named again")
    assert store.library.faults() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda _: b"no database" * 999,
        lambda whole: whole[:4096] + b"\xff" * 4096 * 9,
    ],
    ids=["emptied", "replaced", "overwritten"],
)
def test_a_damaged_library_is_named_and_left_alone(tmp_path, damage):
    dataset, file = add(Store(tmp_path)), tmp_path / "library.sqlite"
    file.write_bytes(damaged := damage(file.read_bytes()))
    store = Store(tmp_path)
    store.pool.revive = lambda: None  # these pages need no job
    for page in ("library", "data"):
        drawn = draw(store, page)
        assert "library.sqlite is damaged" in drawn
        assert "breakfast.csv" in drawn
    assert create_app(store).server.test_client().get("/shared/secret/view").status_code == 503
    with pytest.raises(InputError, match="from a backup"):
        store.notes.write(dataset, NAME, Subject("key", "", ""), "Text")
    with pytest.raises(InputError, match="damaged"):
        backup.back_up(store.folder, tmp_path.with_name(f"{tmp_path.name}-copy"))
    assert file.read_bytes() == damaged
    file.unlink()
    assert Store(tmp_path).library.faults() == []


def test_a_full_disk_gives_up_its_cache_and_lets_a_dataset_be_deleted(tmp_path, monkeypatch):
    dataset = add(Store(tmp_path))
    (tmp_path / "work" / "cache" / "result").mkdir(parents=True)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    store, transaction = Store(tmp_path), Database.transaction
    assert not (tmp_path / "work" / "cache").exists()

    def needing_room(database):
        if (tmp_path / "reserve").exists():
            raise InputError("The disk is full.")
        return transaction(database)

    store.notes.write(dataset, NAME, Subject("key", "", ""), "Text")
    monkeypatch.setattr(Database, "transaction", needing_room)
    store.library.delete_dataset(dataset)
    assert (tmp_path / "reserve").exists()
    assert store.datasets.uploaded() == []
    assert store.notes.all(dataset, NAME) == {}


def test_a_backup_is_whole_though_work_goes_on(store, tmp_path, monkeypatch, capsys):
    before, made = save(store, "Before", f"clusters?dataset={add(store, 'early')}"), []
    copy_to = Database.copy_to

    def amid_work(database, file):
        if is_first := not made:
            made.append(save(store, "Meanwhile", f"clusters?dataset={add(store, 'late')}"))
        with closing(sqlite3.connect(database.path)) as writer:
            writer.execute("DELETE FROM analysis")  # and not committed
            copy_to(database, file)
        if is_first:
            store.library.settings.change(add(store, "last"), {"drop_items": "jam"})
        else:
            store.library.delete_dataset(before.dataset)

    monkeypatch.setattr(Database, "copy_to", amid_work)
    command = ["backup", str(tmp_path / "copy"), "--data-dir", str(store.folder.path)]
    (token := store.folder.path / "token").write_text("the-token-of-this-folder")
    main(command)
    token.unlink()
    assert (tmp_path / "copy" / "token").read_text() == "the-token-of-this-folder"
    assert not (tmp_path / "copy" / "work").exists()
    assert (tmp_path / "copy").stat().st_mode & 0o077 == 0
    copy = Store(tmp_path / "copy")
    for saved in (before, *made):
        assert copy.library.analyses.get(saved.id) == saved
        assert copy.datasets.get(saved.dataset).path.read_bytes() == BASKETS
        assert copy.datasets.get(saved.clusters).path.stat().st_size
    last = next(one for one in copy.datasets.uploaded() if one.name == "last")
    assert copy.library.settings.of(last.id) == {"drop_items": ["jam"]}
    with pytest.raises(SystemExit):
        main(command)
    assert "is there already" in capsys.readouterr().err


@pytest.mark.parametrize("content", ["", '{"added": 1}', '{"added": []}'])
def test_a_damaged_version_is_named_and_the_others_open(empty_store, content):
    datasets = empty_store.datasets
    first = datasets.get(add(empty_store))
    file = datasets.attach(first.id, "more.csv", io.BytesIO(b"a,b"), 3)
    datasets.keep_version(second := datasets.try_version(first, [file.id]))
    (empty_store.folder.path / "versions" / second.id / "version.json").write_text(content)
    (fault,) = empty_store.library.faults()
    assert "version.json is damaged" in fault
    assert datasets.versions(first.id) == [first]
