import os
import time
from pathlib import Path

import numpy as np
import pytest

from ruleatlas.core.pipeline import LABEL, MINE, SETTINGS, STEPS, Run
from ruleatlas.service.storage.cache import Cache, Request, mark
from ruleatlas.service.storage.datasets import SAMPLES

REQUEST = Request("penguins", LABEL, {"algorithm": "average", "hide_redundant": True})
MINED = LABEL.chain({}).index(MINE)


@pytest.fixture(scope="module")
def results():
    return Run(SAMPLES[2].path, {**REQUEST.options, "themes": False}).results(LABEL)


@pytest.fixture
def cache(tmp_path, results):
    for index in range(len(results)):
        Cache(tmp_path, 0).put(REQUEST.keys, results[: index + 1])
    return Cache(tmp_path, in_memory=1e9)


def test_results_come_back_whole_and_share_their_upstream(cache, results):
    data, *_, mined, rules, clusters, labels = cache.finished(REQUEST)
    assert (data.items, data.account) == (results[0].items, results[0].account)
    assert list(rules) == list(results[-3])
    assert np.array_equal(clusters.tree.pairs, results[-2].tree.pairs)
    assert labels == results[-1]
    assert clusters.rules is rules
    assert rules.origin[0] is mined
    assert rules.data is data


@pytest.mark.parametrize("name", ["record.json", "0.npy"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_result_is_dropped(cache, tmp_path, name, kept):
    file = tmp_path / REQUEST.keys[MINED] / name
    os.truncate(file, int(kept * file.stat().st_size))
    assert len(cache.finished(REQUEST)) == MINED
    assert cache.next_missing(REQUEST) == REQUEST.keys[MINED]


def test_a_full_cache_drops_what_was_used_longest_ago_and_nothing_in_use(cache, tmp_path):
    assert not cache.trim(max_bytes=0)
    assert cache.next_missing(REQUEST) is None
    for age, key in enumerate(REQUEST.keys):
        os.utime(tmp_path / key, (0, time.time() - 1000 - age))
    assert cache.trim(max_bytes=sum(size for _, size, _ in cache.sizes()[:4]))
    assert len(cache.finished(REQUEST)) == 4


def test_what_one_process_forgets_no_other_serves(cache, tmp_path):
    Cache(tmp_path, 0).forget("grocery")
    assert len(cache.finished(REQUEST)) == len(REQUEST.keys)
    Cache(tmp_path, 0).forget("penguins")
    assert cache.finished(REQUEST) == list(tmp_path.iterdir()) == []


def test_a_result_is_marked_with_its_second_files():
    for step in STEPS.values():
        for name in (name for name in step.settings.declared() if SETTINGS[name].kind is Path):
            key = Request("penguins", step, {name: "second"}).key
            assert mark("second") in key
            assert mark("penguins") in key


def test_equal_settings_share_a_key():
    def key(**options):
        return Request("penguins", MINE, options).key

    assert key(min_support="0.10", k=7) == key(min_support=0.1, max_consequent=1)
    assert key(min_support=0.1) != key(min_support=0.2)
