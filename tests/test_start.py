import subprocess
import sys

import pytest

SLOW_TO_IMPORT = {
    "dash",
    "distributed",
    "networkx",
    "numba",
    "pandas",
    "plotly",
    "pyarrow",
    "scipy",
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
    assert imported_by("mine", file) <= {"numba", "scipy"}  # numba imports scipy
