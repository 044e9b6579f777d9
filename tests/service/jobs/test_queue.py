import io
import os
import signal
from multiprocessing import Pipe

import psutil
import pytest

from ruleatlas.core import InputError, SettingError, read, themes
from ruleatlas.core.pipeline import COMPARE, LABEL, MINE, READ, Run
from ruleatlas.service.jobs.settings import JobSettings
from ruleatlas.service.jobs.worker import Worker
from ruleatlas.service.storage.cache import Request
from ruleatlas.service.storage.datasets import SAMPLES
from ruleatlas.service.store import Unfinished
from tests.processes import COMMAND, running, wait_for
from tests.stalling import (
    BASKETS,
    job_processes,
    long_job_processes,
    mend,
    stalling_request,
    start,
    until_long,
)

LARGE = Request("mushroom", COMPARE, {"min_support": 0.02, "min_confidence": 0})
QUICK = Request("penguins", MINE, {})


def ended_job(store, request):
    with pytest.raises(Unfinished) as unfinished:
        store.fetch(request, patience=300)
    return unfinished.value.job


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_web_processes_share_one_pool_which_gives_the_librarys_results(open_store):
    first, second = open_store(), open_store()
    data = read(SAMPLES[2].path)
    request = Request("penguins", LABEL, Run(data, {}).options)
    start(first, request)
    assert second.fetch(request, patience=300) == themes(data).labels == first.peek(request)
    assert [job.state for job in first.jobs.ended()] == ["done"]

    job = ended_job(second, Request("penguins", MINE, {"max_rules": 5}))
    assert job.state == "failed"
    assert "max_rules=5" in job.message


def test_a_short_job_passes_long_ones_which_take_turns(store):
    requests = [stalling_request(store, f"{name}.csv") for name in "abc"]
    for request in requests:
        start(store, request)
        until_long(store, request)

    def states():
        return [store.jobs.get(request.key).state for request in requests]

    wait_for(lambda: states() == ["running", "running", "queued"])
    assert len(store.fetch(QUICK, patience=300)) > 0
    assert states() == ["running", "running", "queued"]

    before = long_job_processes(store.folder.path)
    store.jobs.cancel(requests[0].key)
    wait_for(lambda: states() == ["cancelled", "running", "running"])
    assert sum(map(is_gone, before)) == 1


def test_a_killed_job_fails_alone_and_can_run_again(store):
    victim, bystander = (stalling_request(store, f"{name}.csv") for name in "ab")
    start(store, victim)
    (process,) = long_job_processes(store.folder.path)
    process.terminate()  # as when the whole service is stopped, which must not fail the job
    start(store, bystander)
    same_file = Request(victim.dataset, READ, {})
    start(store, same_file)
    until_long(store, bystander)
    sharing = store.jobs.get(same_file.key)  # it will share the reading, and shows how that goes
    assert (sharing.state, sharing.message) == ("queued", store.jobs.get(victim.key).message)

    mend(store, victim)
    process.send_signal(signal.SIGKILL)
    job = ended_job(store, victim)
    assert (job.state, "killed" in job.message, "Raise" in job.message) == ("stopped", True, True)
    store.jobs.retry(victim.key)
    assert len(store.fetch(victim, patience=300)) > 0
    assert store.jobs.get(bystander.key).state == "running"


@pytest.mark.parametrize(("name", "value"), [("job_minutes", 0.005), ("job_memory_gb", 0.2)])
def test_a_job_beyond_a_limit_is_stopped_and_told_which(open_store, name, value):
    store = open_store(**{name: value})
    job = ended_job(store, stalling_request(store) if name == "job_minutes" else LARGE)
    assert job.state == "stopped"
    assert f"limit of {value}" in job.message
    assert f"RULEATLAS_{name.upper()}" in job.message


def test_a_job_is_timed_even_if_it_keeps_its_process_from_reporting(store, monkeypatch):
    monkeypatch.setattr("ruleatlas.service.warmup.SharedCompiler", object)
    ours, theirs = Pipe()
    with ours, theirs:
        Worker(store.folder, theirs)._carry_out(lambda: None)
        assert [ours.recv(), ours.poll() and ours.recv()] == [("Starting", 0, False), ("done", "")]


def test_a_killed_server_leaves_no_process_and_the_next_finishes_its_job(open_store, tmp_path):
    store = open_store()
    request = stalling_request(store)
    with running([COMMAND, "serve", "--port", "0"], tmp_path) as (server, _):
        store.jobs.submit(request.key, request.to_json())
        wait_for(lambda: store.jobs.get(request.key).seconds)
        processes = job_processes(store.folder.path)
        for process in [psutil.Process(server.pid), *psutil.Process(server.pid).children()]:
            os.kill(process.pid, signal.SIGKILL)
        assert processes
        wait_for(lambda: all(map(is_gone, processes)), seconds=60)
    assert store.jobs.get(request.key).state == "running"
    mend(store, request)
    store.jobs.submit("of another version", QUICK.to_json())
    store.pool.revive()
    wait_for(lambda: not store.jobs.active(), seconds=300)
    assert len(store.peek(request)) > 0


def test_forgetting_a_dataset_ends_its_jobs_and_no_others(store):
    kept = store.datasets.add("kept.csv", io.BytesIO(BASKETS), len(BASKETS))
    store.fetch(Request(kept.id, READ, {}), patience=300)
    request = stalling_request(store)
    start(store, request)
    (process,) = long_job_processes(store.folder.path)
    store.jobs.forget(request.dataset)
    wait_for(lambda: is_gone(process))
    assert (len(store.jobs.active()), len(store.jobs.ended())) == (0, 1)


@pytest.mark.parametrize("name", ["unknown", "../..", "0" * 20])
def test_an_unknown_dataset_starts_no_job(store, name):
    with pytest.raises(InputError, match="not here"):
        store.fetch(Request(name, READ, {}), patience=1)
    assert store.jobs.active() == []


def test_settings_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("RULEATLAS_JOB_MEMORY_GB", "1.5")
    monkeypatch.setenv("RULEATLAS_SCHEDULER", "tcp://127.0.0.1:1")
    monkeypatch.setenv("RULEATLAS_CACHE_GB", "")
    settings = JobSettings.from_environment(scheduler="tcp://127.0.0.1:2", long_jobs=None)
    assert settings == JobSettings(job_memory_gb=1.5, scheduler="tcp://127.0.0.1:2")
    assert 0 < JobSettings().memory_bytes <= psutil.virtual_memory().total / 2
    monkeypatch.setenv("RULEATLAS_JOB_MINUTES", "1h")
    with pytest.raises(SettingError, match="RULEATLAS_JOB_MINUTES must be a number"):
        JobSettings.from_environment()


@pytest.mark.skipif(not psutil.LINUX, reason="it limits another process")
def test_a_job_that_cannot_write_says_so_and_keeps_nothing(store):
    kept = Request("penguins", READ, {})
    store.fetch(kept, patience=300)
    for process in job_processes(store.folder.path):
        process.rlimit(psutil.RLIMIT_FSIZE, (10_000, 10_000))
    job = ended_job(store, Request("mushroom", READ, {}))
    assert (job.state, "Make room" in job.message) == ("stopped", True)
    assert [entry.name for entry in (store.folder.work / "cache").iterdir()] == [kept.key]
