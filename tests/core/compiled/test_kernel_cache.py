import os
import sys
from types import ModuleType
from typing import NamedTuple

import numba
import pytest

from ruleatlas.core.compiled import kernel_cache
from ruleatlas.core.compiled.compiler import as_intrinsic, as_kernel

SOURCE = """
STEP = 1
@intrinsic
def doubled(_context, number):
    return number(number), lambda _target, builder, _signature, given: builder.add(*given * 2)
@kernel
def callee(number):
    return doubled(number) + STEP
@kernel
def caller(number):
    return callee(number)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "kernels"))
    monkeypatch.setattr(kernel_cache, "folders", kernel_cache.folders.__wrapped__)
    return tmp_path / "kernels"


@pytest.fixture
def run(monkeypatch):
    """Gives what a source's `caller` answers, and whether that kernel came from disk."""

    def run(source, argument=10):
        module = ModuleType("ruleatlas.made_up")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        vars(module).update(kernel=as_kernel, intrinsic=as_intrinsic)
        exec(source, vars(module))
        return module.caller(argument), bool(module.caller.stats.cache_hits)

    return run


def test_a_kernel_is_compiled_again_only_if_what_it_uses_has_changed(run):
    assert run(SOURCE) == (21, False)
    assert run(f"# A new first line\nOTHER = 2\n{SOURCE}") == (21, True)
    assert run(SOURCE.replace("builder.add", "builder.mul")) == (101, False)
    assert run(SOURCE.replace("STEP = 1", "STEP = 2")) == (22, False)
    assert run(SOURCE.replace("+ STEP", "- STEP")) == (19, False)


def test_named_tuples_with_other_fields_are_other_types():
    def described(*fields):
        pair = NamedTuple("Pair", [(name, int) for name in fields])
        return kernel_cache._described_type(numba.typeof((pair(1, 2), 0.5)))

    assert described("a", "b") == described("a", "b") != described("b", "a")


def test_a_damaged_kernel_is_compiled_again(run, folder):
    run(SOURCE)
    for file in folder.iterdir():
        os.truncate(file, file.stat().st_size // 2)
    assert [run(SOURCE), run(SOURCE)] == [(21, False), (21, True)]


def test_a_read_only_folder_is_read_and_new_kernels_go_elsewhere(
    run, folder, tmp_path, monkeypatch
):
    run(SOURCE)
    before, access = set(folder.iterdir()), os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != folder and access(path, mode))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert run(SOURCE) == (21, True)
    assert [run(SOURCE, 2**63)[1] for _ in range(2)] == [False, True]
    assert set(folder.iterdir()) == before


def test_without_a_writable_install_or_home(run, folder, tmp_path, monkeypatch):
    folder.touch(mode=0o400)  # a file in a folder's way stops even the root user
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(folder / "install"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "home"))
    monkeypatch.setattr(kernel_cache.tempfile, "tempdir", str(tmp_path))
    assert [run(SOURCE), run(SOURCE)] == [(21, False), (21, True)]

    (temporary,) = tmp_path.glob("ruleatlas-kernels-*")
    temporary.chmod(0o777)
    assert run(SOURCE) == (21, False)
