import io

import numpy as np
import psutil
import pytest

from ruleatlas.core import InputError
from ruleatlas.service.storage import records
from ruleatlas.service.storage.folder import FORMAT_VERSION
from ruleatlas.service.store import Store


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
