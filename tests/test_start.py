import os
import subprocess
import sys
from types import FunctionType

import pytest

from ruleatlas.core.compiled import compiler, kernels

SLOW_TO_IMPORT = {
    "dash",
    "distributed",
    "networkx",
    "numba",
    "pandas",
    "plotly",
    "pyarrow",
    "scipy.linalg",
    "scipy.special",
}
RUN = "import sys; from ruleatlas.cli import main; main(); print(*sys.modules)"


def imported_by(*arguments):
    printed = subprocess.check_output([sys.executable, "-c", RUN, *arguments], text=True)
    return SLOW_TO_IMPORT & set(printed.splitlines()[-1].split())


@pytest.mark.parametrize("arguments", [["--help"], ["mine", "--help"]])
def test_help_imports_nothing_slow(arguments):
    assert imported_by(*arguments) == set()


def test_mining_imports_only_the_compiler(tmp_path):
    (file := tmp_path / "baskets.csv").write_text("tea,milk\ntea,milk,jam\njam\n" * 5)
    imported_by("mine", file)  # this run may have to compile
    assert imported_by("mine", file) == {"numba"}


def test_a_kernel_finds_its_callees_whichever_module_is_used_first(tmp_path):
    header = "from ruleatlas.core.compiled.intrinsics import popcount\n"
    header += "from ruleatlas.core.compiled.kernels import kernel\n"
    (tmp_path / "one.py").write_text(header + "@kernel\ndef ones(x): return popcount(x)")
    (tmp_path / "two.py").write_text(
        header + "from one import ones\n@kernel\ndef same(x): return x"
    )
    code = "import one, two; print(two.same(7), one.ones(7))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).split() == [
        b"7",
        b"3",
    ]


def test_no_thread_finds_a_kernel_before_its_callees_are_ready(monkeypatch):
    names, ready = {"__name__": "made_up", "kernel": kernels.kernel}, []
    exec("".join(f"@kernel\ndef {name}(): pass\n" for name in "abc"), names)

    def compiled(function):
        ready.extend(name for name in "abc" if isinstance(names[name], FunctionType))
        return lambda: None

    monkeypatch.setattr(compiler, "as_kernel", compiled)
    names["b"]()
    assert ready == []
    assert all(isinstance(names[name], FunctionType) for name in "abc")


def test_a_terminal_without_unicode_gets_escapes(tmp_path):
    (file := tmp_path / "baskets.csv").write_text("thé,milk\nthé,milk,jam\njam\n" * 5)
    environment = {**os.environ, "PYTHONIOENCODING": "latin-1"}
    printed = subprocess.check_output([sys.executable, "-c", RUN, "mine", file], env=environment)
    assert r"thé \u21d2 milk" in printed.decode("latin-1")
