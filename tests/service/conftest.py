import pytest

from ruleatlas.service.store import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "data")
    yield store
    store.pool.close()
