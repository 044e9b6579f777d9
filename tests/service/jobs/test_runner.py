"""The runner's decisions, with processes that only stand by."""

import time
from multiprocessing import Pipe
from types import SimpleNamespace

import pytest

from ruleatlas.core import read
from ruleatlas.core.pipeline import MINE
from ruleatlas.service.jobs import process, runner
from ruleatlas.service.jobs.settings import JobSettings
from ruleatlas.service.storage.cache import Request


class StandingBy(process.JobProcess):
    """The test speaks for the process, through `theirs`."""

    def __init__(self, folder, warms_up=False):
        self.connection, self.theirs = Pipe()
        self._child = SimpleNamespace(kill=self.theirs.close, wait=int)
        self.request, self.has_low_priority = None, False
        self.become_idle()

    def memory(self):
        return 0


@pytest.fixture
def jobs_runner(store, monkeypatch):
    monkeypatch.setattr(runner, "JobProcess", StandingBy)
    made = runner.Runner(store.folder, JobSettings())
    yield made
    made.close()


def submitted(store, dataset):
    request = Request(dataset, MINE, {})
    store.jobs.submit(request.key, request.to_json())
    return request


def test_the_newest_short_jobs_start_first(store, jobs_runner):
    requests = [submitted(store, name) for name in ("grocery", "mushroom", "penguins")]
    jobs_runner.turn()
    assert [store.jobs.get(one.key).state for one in requests] == ["queued", "running", "running"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_a_job_stored_meanwhile_goes_with_its_data(store, jobs_runner, is_deleted):
    request, cache = submitted(store, "grocery"), store.folder.cache(in_memory=0)
    jobs_runner.turn()
    store.jobs.forget("grocery") if is_deleted else store.jobs.cancel(request.key)
    cache.put(request.keys, [read([["tea"]])])
    jobs_runner.turn()
    assert len(cache.finished(request)) == (0 if is_deleted else 1)


@pytest.mark.parametrize("is_compiling", [False, True])
def test_compiling_does_not_count_as_a_jobs_time(store, jobs_runner, is_compiling):
    request = submitted(store, "grocery")
    jobs_runner.turn()
    (busy,) = (one for one in jobs_runner._processes if one.job)
    busy.theirs.send(process.Progress("Mining", 0.5, is_compiling))
    time.sleep(process.REPORT_SECONDS)
    jobs_runner.turn()
    job = store.jobs.get(request.key)
    assert (job.message, job.seconds == 0) == ("Mining", is_compiling)
