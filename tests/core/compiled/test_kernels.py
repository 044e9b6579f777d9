import multiprocessing
import threading
import time
from contextlib import closing

import numba
import numpy as np
import pytest

from ruleatlas.core.compiled import intrinsics, kernels
from ruleatlas.core.compiled.compiler import as_intrinsic
from ruleatlas.core.compiled.kernels import at_once, in_threads

large, zeroed, lowest_bit = (
    as_intrinsic(getattr(intrinsics, name).__wrapped__)
    for name in ("large", "zeroed", "lowest_bit")
)


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setattr(kernels, "thread_count", lambda: 3)


def squares(count):
    return list(in_threads(lambda number: number**2, range(count), ""))


def test_threads_are_used_again():
    squares(50)
    before = threading.active_count()
    for _ in range(20):
        assert squares(50) == [number**2 for number in range(50)]
    assert threading.active_count() <= before + 2  # a pool starts its threads as it needs them


def test_tasks_may_use_threads_themselves():
    assert list(in_threads(squares, range(12), "")) == [squares(count) for count in range(12)]


def test_a_forked_process_gets_threads_of_its_own():
    squares(50)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(squares, [4]).get(60) == [0, 1, 4, 9]


@pytest.mark.parametrize("ending", ["closed", "failed"])
def test_no_task_is_at_work_once_its_caller_has_left(ending):
    begun, ended = [], []

    def work(number):
        if number == 0:
            return 1 / (ending == "closed")
        begun.append(number)
        time.sleep(0.02)
        ended.append(number)

    if ending == "closed":
        with closing(in_threads(work, range(100), "")) as results:
            next(results)
    else:
        with pytest.raises(ZeroDivisionError):
            at_once(work, range(3))
    so_far = sorted(ended)
    time.sleep(0.05)
    assert sorted(begun) == so_far
    assert len(begun) < 20


def test_the_lowest_bit_matches_its_twin():
    place = numba.njit(lambda word: lowest_bit(word))
    for word in [0, 1, 12, 2**63, 2**64 - 1, 5 << 40]:
        assert place(np.uint64(word)) == (f"{word:064b}"[::-1] + "1").index("1")


def test_new_arrays_are_whole_at_any_size():
    both = numba.njit(lambda first, second: (large(first), zeroed(second)))
    for rows in (0, 3, 400_000):
        kept, cleared = both(np.full((rows, 2), 7), np.full((rows, 2), 7))
        assert np.array_equal(kept, np.full((rows, 2), 7))
        assert np.array_equal(cleared, np.zeros((rows, 2)))
