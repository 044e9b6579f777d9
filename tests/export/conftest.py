import pytest
from plotly.io.json import to_json_plotly

from ruleatlas.components.analysis import Analysis
from ruleatlas.components.router import draw_page
from ruleatlas.components.view import View
from ruleatlas.service.store import Store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("data"))
    yield store
    store.pool.close()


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
