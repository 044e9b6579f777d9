import pytest

from ruleatlas.components import analysis
from ruleatlas.service.store import Store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """One store for all these tests, since its job processes take a while to start."""
    store = Store(tmp_path_factory.mktemp("data"))
    yield store
    store.pool.close()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(analysis, "_PATIENCE", 300)
