import os
import subprocess
import sys

from numba import typeof

from ruleatlas.core import mine
from ruleatlas.service import warmup

ONE_KERNEL = """
import sys
import numpy as np
from numba.core.event import install_recorder
from ruleatlas.core.data.itemsets import row_order
from ruleatlas.service.warmup import SharedCompiler
SharedCompiler()
print("ready", flush=True)
sys.stdin.read()
with install_recorder("numba:compile") as recorder:
    assert row_order(np.array([[2], [1]], np.int32)).tolist() == [1, 0]
compiled = {event.data["dispatcher"].py_func for _, event in recorder.buffer}
print(*(function.__name__ for function in compiled if "ruleatlas" in function.__module__))
"""


def test_two_processes_that_need_a_kernel_at_once_compile_it_once(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-c", ONE_KERNEL]
    both = [subprocess.Popen(command, env=environment, **pipes) for _ in range(2)]
    assert [process.stdout.readline() for process in both] == ["ready\n"] * 2
    for process in both:
        process.stdin.close()
    compiled = [name for process in both for name in process.stdout.read().split()]
    assert len(compiled) == len(set(compiled)) > 0
    assert [process.wait() for process in both] == [0, 0]


def test_a_later_start_does_not_warm_up_again(monkeypatch):
    warmup.compile_kernels()
    assert warmup.is_done()
    monkeypatch.delattr(warmup, "_trials")
    warmup.compile_kernels()


def test_every_kernel_runs_from_disk_without_the_compiler():
    """Loading skips numba's set-up, and machine code that needed it would crash."""
    code = """
from numba.core.event import install_recorder
from ruleatlas.service import warmup
warmup.is_done = lambda: False
with install_recorder("numba:compile") as recorder:
    warmup.compile_kernels()
print(len(recorder.buffer))
"""
    # The first run may have to compile, and a process beside this one may rewrite a kernel's index.
    assert any(subprocess.check_output([sys.executable, "-c", code]) == b"0\n" for _ in range(3))


def test_the_rules_for_warming_up_are_what_mining_gives():
    made = warmup._some_rules()
    mined = mine(made.data)
    assert set(made) <= set(mined)
    for name in ("itemsets", "antecedent", "consequent", "itemset", "n_a", "n_b", "n_ab"):
        assert typeof(getattr(made, name)) == typeof(getattr(mined, name))
