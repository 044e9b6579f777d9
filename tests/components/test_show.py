import re
import signal
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest

from ruleatlas.components import show, showing
from ruleatlas.core import read
from ruleatlas.core.export.cells import as_file
from ruleatlas.core.reading import ReadSettings
from tests.core.reading.test_formats import nested_orders
from tests.core.reading.test_python_sources import SOURCES
from tests.core.reading.writing import baskets_of

MORE = {
    "a row of zeros": np.array([[1, 0, 1], [0, 0, 0], [0, 1, 1]], bool),
    "lines": ["order,item", "1,tea", "1,jam", "2,tea"],
    "nested": nested_orders(False),
    "categories": pd.DataFrame({"dept": [*range(20)] * 5, "sex": [*"mf"] * 50}).astype("category"),
    "a title twice": pd.DataFrame([["a", "b"], ["c", "b"]] * 9, columns=["kind", "kind"]),
    "several": [SOURCES["long"][:3], SOURCES["long"]],
}


@pytest.mark.parametrize("source", (SOURCES | MORE).values(), ids=SOURCES | MORE)
def test_the_copy_is_read_like_the_data(source, tmp_path):
    file, needed = as_file(source, ReadSettings(), tmp_path)
    assert baskets_of(read(file, **needed)) == baskets_of(read(source))


def test_a_frame_opens_with_its_settings(tmp_path):
    frame = pd.read_csv("assets/samples/penguins.csv.gz")
    shown = show(frame, "Birds", tmp_path, wait=False, ignore_columns=["island"], match_case=True)
    server = showing._server_for(tmp_path.resolve())
    try:
        (dataset,) = parse_qs(urlsplit(shown.link).query)["dataset"]
        assert server.store.datasets.get(dataset).name == "Birds"
        kept = server.store.library.settings.of(dataset)
        assert (kept["ignore_columns"], kept["match_case"][0].lower()) == (["island"], "true")
        assert urlsplit(show(frame[:9], "", tmp_path, False).link).port == urlsplit(shown.link).port
        assert build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(shown.link).status == 200
    finally:
        server.close()


def test_a_script_serves_until_it_is_interrupted(tmp_path):
    code = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from ruleatlas.components import show; show([['tea', 'jam']], data_dir=sys.argv[1])"
    )
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], stdout=subprocess.PIPE) as script:
        try:
            link = re.search(r"http\S+", script.stdout.readline().decode())[0]
            assert build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(link).status == 200
        finally:
            script.send_signal(signal.SIGINT)
    assert script.returncode == 0
