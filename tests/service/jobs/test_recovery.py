"""The job table, the limits and the disk cache after accidents and over time."""

import json
import os
import resource
import sqlite3
import subprocess
import time
from contextlib import closing
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from ruleatlas.core import LimitError
from ruleatlas.service.access.sign_in import cookie_for
from ruleatlas.service.jobs import runner, settings
from ruleatlas.service.storage import cache
from ruleatlas.service.storage.job_table import Jobs
from tests.calling import add
from tests.processes import COMMAND, wait_for


@pytest.fixture
def file(tmp_path):
    return tmp_path / "jobs.sqlite"


def opened(file):
    jobs = Jobs(file)
    jobs.create_table()
    return jobs


def other_columns(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("DROP TABLE jobs; CREATE TABLE jobs (key)")


DAMAGE = {
    "overwritten": lambda file: file.write_bytes(b"no database" * 1000),
    "cut off": lambda file: os.truncate(file, 5000),
    "emptied": lambda file: os.truncate(file, 0),
    "a bad index": lambda file: file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096),
    "other columns": other_columns,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_job_table_is_replaced(file, damage):
    opened(file)
    DAMAGE[damage](file)
    jobs = opened(file)
    jobs.submit("key", "request")
    assert [jobs.claim("key"), jobs.claim("key")] == [True, False]
    assert opened(file).get("key").state == "running"


def test_damage_is_not_blamed_on_the_disk(file):
    DAMAGE["overwritten"](file)
    with pytest.raises(LimitError, match="Restart the server"):
        Jobs(file).active()


@pytest.mark.parametrize(
    ("state", "for_user", "after_restart"),
    [
        ("cancelled", "cancelled", "cancelled"),
        ("stopped", "stopped", "queued"),
        ("failed", "queued", "queued"),
    ],
)
def test_what_asking_again_does_to_an_ended_job(file, monkeypatch, state, for_user, after_restart):
    jobs = opened(file)
    for key in ("user's", "guest's", "restarted", *map(str, range(60))):
        jobs.submit(key, "")
        jobs.end(key, "done" if key.isdigit() else state)
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    jobs.submit("user's", "")
    jobs.submit("guest's", "", "a guest")
    opened(file).submit("restarted", "")
    states = [jobs.get(key).state for key in ("user's", "guest's", "restarted")]
    assert states == [for_user, "queued", after_restart]


@pytest.mark.parametrize(
    ("own_groups", "limit_file"),
    [
        ("0::/system.slice/atlas.service", "system.slice/atlas.service/memory.max"),
        ("0::/system.slice/atlas.service", "system.slice/memory.max"),
        ("0::/", "memory.max"),
        ("5:cpu:/\n4:memory:/docker/1f", "memory/memory.limit_in_bytes"),
    ],
)
def test_the_memory_of_systemd_or_a_container_is_seen(
    tmp_path, monkeypatch, own_groups, limit_file
):
    (tmp_path / "own").write_text(own_groups)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / limit_file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / limit_file).write_text("300000000\n")
    monkeypatch.setattr(settings, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(settings, "_GROUPS", tmp_path)
    assert settings.JobSettings().memory_bytes == 150e6


def test_an_idle_server_trims_what_was_in_use_before(open_store, monkeypatch):
    store, tries = open_store(cache_gb=0), []
    result = store.folder.work / "cache" / "result"
    result.mkdir(parents=True)
    (result / "0.npy").write_bytes(b"0" * 100)
    trim = cache.Cache.trim
    monkeypatch.setattr(cache.Cache, "trim", lambda *given: tries.append(1) or trim(*given))
    monkeypatch.setattr(runner, "_TRIM_SECONDS", 0.01)
    store.pool.revive()
    wait_for(lambda: len(tries) > 1)
    os.utime(result, (0, 0))
    wait_for(lambda: not result.exists())


@pytest.mark.skipif(not psutil.LINUX, reason="it limits another process")
def test_a_server_starts_on_a_full_disk_and_works_once_there_is_room(open_store):
    store, limit = open_store(), resource.RLIMIT_FSIZE
    add(store)
    (store.folder.work / "jobs.sqlite").unlink()
    usual = resource.getrlimit(limit)
    command = ["prlimit", "--fsize=0:", COMMAND, "serve", "--port=0", "--no-browser"]
    environment = {**os.environ, "RULEATLAS_DATA_DIR": str(store.folder.path)}
    del environment["RULEATLAS_TOKEN"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as server:
        try:
            root, _, token = server.stdout.readline().split()[4].partition("?token=")

            def draw(address):
                headers = {
                    "Content-Type": "application/json",
                    "Cookie": "=".join(cookie_for(token)),
                }
                request = Request(
                    f"{root}drawing", json.dumps({"address": address}).encode(), headers
                )
                return build_opener(ProxyHandler({})).open(request).read().decode()

            assert "breakfast.csv" in draw("library")
            assert "disk has room" in draw("rules?dataset=penguins")
            for process in psutil.Process(server.pid).children(recursive=True):
                process.rlimit(limit, usual)
            wait_for(lambda: "rule-table" in draw("rules?dataset=penguins"), 300)
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()
