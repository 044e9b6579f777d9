from pathlib import Path

import pytest
from plotly.io.json import to_json_plotly

from ruleatlas.components import analysis
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.router import draw_page
from ruleatlas.components.view import View
from ruleatlas.service.store import Store
from tests.calling import signed_in  # noqa: F401  (a fixture that every test uses)
from tests.examples import shop, write_baskets

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets and independent answers, which is never committed."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is not beside the checkout, in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    return write_baskets(tmp_path_factory.mktemp("files") / "shop.csv", shop(0))


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """One store for many tests, since its job processes take a while to start."""
    store = Store(tmp_path_factory.mktemp("data"))
    yield store
    store.pool.close()


@pytest.fixture
def empty_store(tmp_path):
    store = Store(tmp_path / "data")
    yield store
    store.pool.close()


@pytest.fixture
def patient(monkeypatch):
    """Pages wait for their jobs, so that one request gives the finished page."""
    monkeypatch.setattr(analysis, "_PATIENCE", 300)


@pytest.fixture(scope="session")
def upload(store):
    def upload(file, to=None):
        with file.open("rb") as stream:
            about = (file.name, stream, file.stat().st_size)
            return (store.datasets.attach(to, *about) if to else store.datasets.add(*about)).id

    return upload


@pytest.fixture
def analyse(store):
    return lambda address: Analysis(store, View.parse(address), patience=300)


@pytest.fixture
def draw(analyse):
    return lambda address: to_json_plotly(draw_page(analyse(address)))
