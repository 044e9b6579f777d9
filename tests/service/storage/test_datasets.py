import io
import os

import numpy as np
import psutil
import pytest

from ruleatlas.core import InputError
from ruleatlas.service.storage import records
from ruleatlas.service.storage.folder import FORMAT_VERSION
from ruleatlas.service.store import Store
from tests.calling import add


def test_uploads_are_kept_under_names_of_our_own(empty_store):
    first, again = (
        empty_store.datasets.add("../<b>.csv", io.BytesIO(b"a,b\n"), 4) for _ in range(2)
    )
    assert first == again
    assert first.path.is_relative_to(empty_store.folder.path / "datasets")
    assert [(d.name, d.path.read_bytes()) for d in empty_store.datasets.uploaded()] == [
        ("../<b>.csv", b"a,b\n")
    ]


def test_an_interrupted_upload_leaves_nothing(empty_store):
    with pytest.raises(InputError, match="interrupted"):
        empty_store.datasets.add("cut.csv", io.BytesIO(b"a,b\n"), 5000)
    assert not list((empty_store.folder.path / "datasets").iterdir())


def test_a_newer_data_folder_is_refused_untouched(tmp_path):
    (tmp_path / "format-version").write_text(f"{FORMAT_VERSION + 1}\n")
    with pytest.raises(InputError, match="newer"):
        Store(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["format-version"]


def test_small_results_keep_no_file_open(tmp_path):
    records.save(tuple(np.arange(size) for size in range(1, 200)), tmp_path, [])
    before = psutil.Process().num_fds()
    loaded = records.load(tmp_path, [])
    assert (len(loaded), loaded[-1][-1]) == (199, 198)
    assert psutil.Process().num_fds() < before + 20


def test_an_upload_that_was_never_readable_is_not_listed(store, draw):
    def listed():
        return {dataset.id for dataset in store.datasets.uploaded()}

    mended, good = add(store, "header.csv", b"Order,Product\n"), add(store, "good.csv")
    image = add(store, "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(99))
    for query in (mended, image, good, f"{good}&layout=long&key_columns=nowhere"):
        draw(f"data?dataset={query}")
    assert listed() & {mended, image, good} == {good}
    draw(f"data?dataset={mended}&header=false&layout=basket")
    os.utime(store.datasets.get(image).path.with_name("refused"), (0, 0))
    add(store, "the next upload")
    assert listed() >= {mended, good}
    with pytest.raises(InputError, match="not here"):
        store.datasets.get(image)
