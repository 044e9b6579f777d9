from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.core import read
from ruleatlas.service.storage import memory, records
from ruleatlas.service.storage.memory import LoadedResults, size_of

MB = 10**6


def result(megabytes):
    return replace(read([["tea"]]), codes=np.empty(megabytes * MB, np.uint8))


def kept(loaded, keys):
    return "".join(key for key in keys if loaded.get(key) is not None)


def test_bytes_are_counted_and_not_results():
    loaded = LoadedResults(10.5 * MB)
    for key, megabytes in zip("abcdefg", [4, 1, 1, 1, 1, 1, 1], strict=True):
        loaded.keep([key], [result(megabytes)])
    assert kept(loaded, "abcdefg") == "abcdefg"
    loaded.keep(["a"], [loaded.get("a")])
    loaded.keep(["h"], [result(2)])
    assert kept(loaded, "abcdefgh") == "adefgh"


def test_a_huge_chain_in_use_stays_and_leaves_room_for_others():
    loaded = LoadedResults(10 * MB)
    for key in "ab":
        loaded.keep([key], [result(3)])
    loaded.keep("xy", [result(20), result(20)])
    assert kept(loaded, "abxy") == "bxy"


def test_a_result_goes_before_those_that_it_holds_on_to():
    loaded, data = LoadedResults(10 * MB), result(4)
    loaded.keep("ab", [data, replace(data, offsets=np.empty(4 * MB, np.uint8))])
    loaded.keep("c", [result(1)])
    assert kept(loaded, "abc") == "abc"  # the array that two share counts once
    loaded.keep("d", [result(3)])
    assert kept(loaded, "abcd") == "acd"


def test_what_is_derived_later_counts_too(monkeypatch):
    monkeypatch.setattr(memory, "_CHECK_SECONDS", -1)
    loaded, first, second = LoadedResults(10 * MB), result(1), result(1)
    loaded.keep("b", [second])
    loaded.keep("a", [first])
    vars(first)["_memo"] = {"order": [np.empty(20 * MB, np.uint8)[:5]]}
    loaded.keep("b", [second])
    assert kept(loaded, "ab") == "b"


def test_many_names_are_estimated():
    names = tuple(f"item {number}" for number in range(100_000))
    assert size_of(names, set()) == pytest.approx(6.7 * MB, rel=0.2)


def test_an_earlier_steps_arrays_are_not_stored_again(tmp_path):
    data = result(1)
    records.save(replace(data, notices=("Changed.",)), tmp_path, [data])
    again = records.load(tmp_path, [data])
    assert (again.codes is data.codes, again.notices) == (True, ("Changed.",))
    assert list(tmp_path.glob("*.npy")) == []
