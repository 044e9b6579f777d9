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


EVERY_KERNEL = """
import importlib, pkgutil
from numba.core.dispatcher import Dispatcher
from numba.core.event import install_recorder
from ruleatlas import core
from ruleatlas.core.compiled.kernel_cache import _names_in
from ruleatlas.core.compiled.kernels import _Deferred
from ruleatlas.service import warmup

warmup.is_done = lambda: False
with install_recorder("numba:compile") as recorder:
    warmup.compile_kernels()
kernels = {
    value._make() if type(value) is _Deferred else value
    for module in pkgutil.walk_packages(core.__path__, f"{core.__name__}.")
    for value in list(vars(importlib.import_module(module.name)).values())
    if type(value) is _Deferred or isinstance(value, Dispatcher)
}
kernels = {one for one in kernels if isinstance(one, Dispatcher)}
functions = [one.py_func for one in kernels]
callees = {id(one.__globals__.get(name)) for one in functions for name in _names_in(one.__code__)}
cold = [one.__name__ for one in kernels if not (one.signatures or id(one) in callees)]
print(len(recorder.buffer), "compiled; not reached:", *cold)
"""


def test_warming_up_reaches_every_kernel_and_each_then_runs_without_the_compiler():
    """Loading skips numba's set-up, and machine code that needed it would crash."""
    warmup.compile_kernels()
    for _ in range(2):  # the first run compiles if a constant has changed since the warm-up
        printed = subprocess.check_output([sys.executable, "-c", EVERY_KERNEL], text=True)
        if printed.startswith("0 "):
            break
    assert printed == "0 compiled; not reached:\n"


def test_the_rules_for_warming_up_are_what_mining_gives():
    made = warmup._some_rules()
    mined = mine(made.data)
    assert set(made) <= set(mined)
    for name in ("itemsets", "antecedent", "consequent", "itemset", "n_a", "n_b", "n_ab"):
        assert typeof(getattr(made, name)) == typeof(getattr(mined, name))
