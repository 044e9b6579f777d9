"""A real server on loopback meets with accidents. What was saved before must still open."""

import http.client
import json
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from ruleatlas.service.store import Store
from tests.calling import BASKETS, CALLBACKS, DRAWING, add, pressing, save
from tests.processes import COMMAND, SIGNED_IN, running, wait_for

pytestmark = pytest.mark.usefixtures("patient")


class Server:
    def __init__(self, folder, process, address):
        self.data, self._process = folder / "data", psutil.Process(process.pid)
        self._host = address.removeprefix("http://")

    def begin(self, method, path, body, headers=None):
        connection = http.client.HTTPConnection(self._host, timeout=300)
        connection.request(
            method, path, body, {"Content-Type": "application/json", **SIGNED_IN, **(headers or {})}
        )
        return connection

    def ask(self, *request):
        with closing(self.begin(*request)) as connection:
            return connection.getresponse().read().decode()

    def call(self, body):
        return self.ask("POST", f"/{CALLBACKS}", json.dumps(body))

    def show(self, address):
        """The page, once its jobs are done."""
        body = json.dumps({"address": address})
        return wait_for(
            lambda: '"isWorking":false' in (page := self.ask("POST", f"/{DRAWING}", body)) and page,
            300,
        )

    def half_upload(self):
        headers = {"Content-Length": str(2**23)}
        connection = self.begin("PUT", "/upload?name=half.csv", b"a,b\n" * 2**20, headers)
        wait_for(lambda: any(file.stat().st_size for file in self.data.glob("datasets/draft-*/*")))
        return connection

    def web_process(self):
        (process,) = self._process.children()
        return process

    def kill(self):
        for process in [self._process, *self._process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def count(self, pattern):
        return len(list(self.data.glob(pattern)))


@contextmanager
def started(folder):
    with running([COMMAND, "serve", "--port", "0"], folder) as (process, address):
        yield Server(folder, process, address)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A data folder with one saved analysis, and that analysis."""
    folder = tmp_path_factory.mktemp("original")
    store = Store(folder / "data")
    with closing(store.pool):
        return folder, save(store, "Saved before", store.library.opening(add(store)))


@pytest.fixture
def saved(original, tmp_path):
    shutil.copytree(original[0] / "data", tmp_path / "data")
    return original[1]


def assert_whole(server, saved):
    store = Store(server.data)
    assert store.library.analyses.all() == [saved]
    assert [dataset.path.read_bytes() for dataset in store.datasets.uploaded()] == [BASKETS]
    assert "Saved before" in server.show("library")
    for address in (saved.address, f"{saved.address}&saved={saved.id}"):
        assert "lemon" in server.show(address)


def test_a_server_killed_during_an_upload_a_save_and_an_update(tmp_path, saved):
    with (
        started(tmp_path) as server,
        closing(sqlite3.connect(server.data / "library.sqlite")) as db,
    ):
        db.execute("BEGIN IMMEDIATE")  # holds the save between its snapshot and its entry
        saving = server.begin(
            "POST", f"/{CALLBACKS}", json.dumps(pressing("save", saved.address, "Cut"))
        )
        wait_for(lambda: server.count(f"attachments/{saved.dataset}-*") == 4)
        newer = server.ask(
            "PUT", f"/upload?name=more.csv&dataset={saved.dataset}", b"tea,milk\n" * 9
        )
        asking = json.dumps({"address": saved.address, "files": [json.loads(newer)["file"]]})
        server.show(saved.address)  # so that the update has no job to wait for
        update = server.begin("POST", "/newer-data", asking)  # held before its settings
        wait_for(lambda: server.count(f"work/versions/{saved.dataset}-*"))
        with closing(saving), closing(update), closing(server.half_upload()):
            server.kill()
    assert server.count("datasets/draft-*") == 1
    with started(tmp_path) as server:
        assert server.count("*/draft-*") == 0
        assert_whole(server, saved)
        assert server.count("versions/*") == 0
        assert "manage=" in server.call(pressing("save", saved.address, "After"))
        wait_for(lambda: "added=true" in server.ask("POST", "/newer-data", asking), 300)
        assert server.count("versions/*") == 1


def damage_cache(folder):
    """The files keep their length and their headers, so only a checksum can tell."""
    arrays = [file for file in folder.glob("work/cache/**/*.npy") if file.stat().st_size > 128]
    assert arrays
    for file in arrays:
        file.write_bytes(file.read_bytes()[:-1] + b"\x7f")


def test_a_damaged_cache_an_interrupted_upload_and_a_full_disk(tmp_path, saved):
    damage_cache(tmp_path / "data")
    with started(tmp_path) as server:
        server.half_upload().close()
        wait_for(lambda: not server.count("datasets/draft-*"))
        assert_whole(server, saved)

        # As on a full disk, the system refuses every write to a file.
        web, limit = server.web_process(), resource.RLIMIT_FSIZE
        usual = web.rlimit(limit)
        web.rlimit(limit, (0, usual[1]))
        assert "could not be saved" in server.ask("PUT", "/upload?name=more.csv", b"a,b\n" * 2**23)
        assert "Nothing was saved" in server.call(pressing("save", saved.address, "More"))
        assert "Nothing was saved" in server.call(pressing("rename dataset", saved.dataset, "New"))
        assert "disk space" in server.call(pressing("rename analysis", saved.id, "New"))
        assert "disk has room" in server.show(f"{saved.address}&min_support=0.3")
        assert server.count("*/draft-*") == 0
        assert_whole(server, saved)
        web.rlimit(limit, usual)
        assert "manage=" in server.call(pressing("save", saved.address, "After"))
