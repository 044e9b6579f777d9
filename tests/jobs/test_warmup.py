import os
import subprocess
import sys

from ruleatlas.service import warmup

ONE_KERNEL = """
import sys
import numpy as np
from numba.core.event import install_recorder
from ruleatlas.core.itemsets import row_order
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
