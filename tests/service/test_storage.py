import io
import os

import numpy as np
import pytest

from ruleatlas.core import InputError
from ruleatlas.core.pipeline import LABEL
from ruleatlas.service import cache
from ruleatlas.service.cache import Request
from ruleatlas.service.datasets import SAMPLES
from ruleatlas.service.store import Store

REQUEST = Request("penguins", LABEL, {"algorithm": "average", "hide_redundant": True})


@pytest.fixture
def results(store):
    results = [SAMPLES[2].path]
    for step, key in zip(LABEL.chain({}), REQUEST.keys, strict=True):
        results.append(step.run(results[-1], REQUEST.options))
        store.folder.cache(1).put(key, results[-1], results[1:-1])
    return results[1:]


def test_results_come_back_whole_and_share_their_upstream(store, results):
    data, _, mined, rules, clusters, labels = store.folder.cache(1).finished(REQUEST)
    assert (data.items, data.account) == (results[0].items, results[0].account)
    assert list(rules) == list(results[3])
    assert np.array_equal(clusters.tree.pairs, results[4].tree.pairs)
    assert labels == results[5]
    assert clusters.rules is rules
    assert rules.origin[0] is mined
    assert rules.data is data


@pytest.mark.parametrize("name", ["record.json", "0.npy"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_result_is_dropped(store, results, name, kept):
    file = store.folder.work / "cache" / REQUEST.keys[2] / name
    os.truncate(file, int(kept * file.stat().st_size))
    assert len(store.folder.cache(1).finished(REQUEST)) == 2
    assert not file.parent.exists()


def test_a_full_cache_keeps_what_is_in_use(store, results, monkeypatch):
    store.folder.cache(1).trim(keep=[])
    assert len(store.folder.cache(1).finished(REQUEST)) == 6
    monkeypatch.setattr(cache, "MAX_BYTES", 10)
    store.folder.cache(1).trim(keep=REQUEST.keys[:2])
    assert len(store.folder.cache(1).finished(REQUEST)) == 2


def test_uploads_are_kept_under_names_of_our_own(store):
    first, again = (store.datasets.add("../<b>.csv", io.BytesIO(b"a,b\n"), 4) for _ in range(2))
    assert first == again
    assert first.path.is_relative_to(store.folder.path / "datasets")
    assert [(d.name, d.path.read_bytes()) for d in store.datasets.uploaded()] == [
        ("../<b>.csv", b"a,b\n")
    ]


def test_an_interrupted_upload_leaves_nothing(store):
    with pytest.raises(InputError, match="interrupted"):
        store.datasets.add("cut.csv", io.BytesIO(b"a,b\n"), 5000)
    assert not list((store.folder.path / "datasets").iterdir())


def test_a_newer_data_folder_is_refused_untouched(tmp_path):
    (tmp_path / "format-version").write_text("2\n")
    with pytest.raises(InputError, match="newer"):
        Store(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["format-version"]
