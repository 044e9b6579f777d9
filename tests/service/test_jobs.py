import psutil
import pytest
from processes import wait_for

from ruleatlas.core import InputError, read, themes
from ruleatlas.core.pipeline import COMPARE, LABEL, MINE, READ, with_theme_defaults
from ruleatlas.service.cache import Request
from ruleatlas.service.datasets import SAMPLES
from ruleatlas.service.store import Store, Unfinished

SLOW = Request("mushroom", COMPARE, {"min_support": 0.03, "min_confidence": 0})
QUICK = Request("penguins", MINE, {})


def start_slow_job(store):
    """Return the process that runs it."""
    with pytest.raises(Unfinished):
        store.fetch(SLOW, patience=0)
    wait_for(lambda: store.jobs.get(SLOW.key).message.startswith("Comparing"))
    ((slot,),) = store.jobs._run("SELECT worker FROM job WHERE key = ?", SLOW.key)
    return psutil.Process(store.pool._children[slot].pid)


def stopped_job(store, request):
    with pytest.raises(Unfinished) as unfinished:
        store.fetch(request, patience=120)
    return unfinished.value.job


def test_a_job_gives_the_librarys_result_and_it_outlives_the_server(store):
    data = read(SAMPLES[2].path)
    request = Request("penguins", LABEL, with_theme_defaults({}, data))
    assert store.peek(request) is None
    assert store.fetch(request, patience=300) == themes(data).labels
    assert Store(store.folder.path).peek(request) == themes(data).labels


def test_cancel_ends_the_process_and_other_jobs_go_on(store):
    process = start_slow_job(store)
    assert len(store.fetch(QUICK, patience=300)) > 0
    assert store.jobs.get(SLOW.key).state == "running"
    store.jobs.cancel(SLOW.key)
    wait_for(lambda: process.status() == psutil.STATUS_ZOMBIE, seconds=20)
    assert stopped_job(store, SLOW).state == "cancelled"
    store.jobs.retry(SLOW.key)
    assert start_slow_job(store) != process


def test_a_killed_job_fails_with_a_cause(store):
    process = start_slow_job(store)
    process.kill()
    wait_for(lambda: process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1)
    assert "killed" in stopped_job(store, SLOW).message
    assert len(store.fetch(QUICK, patience=300)) > 0


def test_a_failed_job_carries_the_cores_message(store):
    job = stopped_job(store, Request("penguins", MINE, {"max_rules": 5}))
    assert job.state == "failed"
    assert "max_rules=5" in job.message


@pytest.mark.parametrize("name", ["unknown", "../..", "0" * 20])
def test_an_unknown_dataset_starts_no_job(store, name):
    request = Request(name, READ, {})
    with pytest.raises(InputError, match="not here"):
        store.fetch(request, patience=1)
    assert store.jobs.get(request.key) is None


def test_equal_settings_share_a_key():
    def key(**options):
        return Request("penguins", MINE, options).key

    assert (
        key(min_support="0.10", k=7)
        == key(min_support=0.1, max_consequent=1)
        != key(min_support=0.2)
    )
