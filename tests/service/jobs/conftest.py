from contextlib import ExitStack

import pytest

from ruleatlas.service.jobs import runner
from ruleatlas.service.jobs.pool import Pool
from ruleatlas.service.jobs.settings import JobSettings
from ruleatlas.service.store import Store


@pytest.fixture
def open_store(tmp_path, monkeypatch):
    """Opens stores on one folder, each as a web process would."""
    monkeypatch.setattr(runner, "SHORT_SECONDS", 1)

    def open_store(**settings):
        store = Store(tmp_path / "data")
        store.pool = Pool(store.folder, JobSettings(**settings))
        stack.callback(store.pool.close)
        return store

    with ExitStack() as stack:
        yield open_store


@pytest.fixture
def store(open_store):
    return open_store()
