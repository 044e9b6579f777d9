"""Windows, as far as Linux can stand in for it, and the Pythons that scripts/start accepts."""

import ast
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.processes import ROOT

SOURCES = [file for part in ("cli", "components", "core") for file in ROOT.glob(f"{part}/**/*.py")]

# The libraries are imported first, since they have their own ways on the real Windows.
AS_ON_WINDOWS = """
import os, signal, sys
import dash, numba, pandas, plotly.offline, psutil, pyarrow.parquet, scipy.stats
import concurrent.futures.thread, multiprocessing.connection, uuid

for name in "register_at_fork fork getuid setsid killpg nice sched_getaffinity O_DIRECTORY".split():
    delattr(os, name)
del signal.SIGKILL
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios", "gunicorn"]))

from ruleatlas.cli import main

file, folder = sys.argv[1:]
main(["mine", file, "-o", f"{folder}/rules.csv"])
main(["cluster", file])
main(["findings", file])
main(["apply", file, "-o", f"{folder}/themes.csv"])
main(["report", file, "-o", f"{folder}/report.html"])
sys.platform = "win32"
main(["serve"])
"""


def test_commands_need_nothing_that_windows_lacks(tmp_path):
    (file := tmp_path / "baskets.csv").write_text(
        "thé,milk\nsaw,nail\nthé,milk,jam\n" * 40, "utf-8"
    )
    # An encoding that is not named is then ASCII, and so fails where Windows-1252 would garble.
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", AS_ON_WINDOWS, file, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | narrow)
    assert done.returncode == 2, done.stderr
    assert re.fullmatch("Error: .*Docker or WSL.*", done.stderr.splitlines()[-1])
    for written in ("rules.csv", "themes.csv", "report.html"):
        assert "thé" in (tmp_path / written).read_text("utf-8").lower()


def test_no_text_file_is_left_to_the_system_s_encoding():
    def is_unnamed(call):
        needed = {"read_text": 1, "write_text": 2}.get(getattr(call.func, "attr", ""), 0)
        return len(call.args) + len(call.keywords) < needed

    trees = {file: ast.parse(file.read_text("utf-8")) for file in SOURCES}
    calls = ((file, node) for file, tree in trees.items() for node in ast.walk(tree))
    assert [
        file.name for file, node in calls if isinstance(node, ast.Call) and is_unnamed(node)
    ] == []


def test_no_date_has_a_format_that_only_unix_knows():
    assert [
        file.name for file in SOURCES if re.search(r"%-[a-zA-Z]", file.read_text("utf-8"))
    ] == []


@pytest.mark.parametrize(
    ("pythons", "machine", "outcome"),
    [
        ({"python3": (3, 15), "python3.12": (3, 12)}, "Linux x86_64", "python3.12 -m venv"),
        ({"python3": (3, 13), "python3.14": (3, 14)}, "Darwin arm64", "python3 -m venv"),
        ({"python3": (3, 15), "python": (3, 10)}, "Linux x86_64", "from 3.11 to 3.14"),
        ({"python3": (3, 12)}, "Darwin x86_64", "no build for Intel Macs"),
    ],
)
def test_start_picks_a_python_that_works_or_says_what_is_needed(
    tmp_path, pythons, machine, outcome
):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tools := tmp_path / "bin").mkdir()
    for name in ("cat", "cksum", "dirname"):
        (tools / name).symlink_to(shutil.which(name))
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    system, processor = machine.split()
    scripts = {"uname": f"print({machine!r})"} | {
        name: f"""import platform, sys
if sys.argv[1] != "-c":
    sys.exit(" ".join([{name!r}, *sys.argv[1:]]))
sys.version_info, sys.platform = {version}, {system.lower()!r}
platform.machine = lambda: {processor!r}
if "venv" not in sys.argv[2]:
    exec(sys.argv[2])"""
        for name, version in pythons.items()
    }
    for name, script in scripts.items():
        (tools / name).write_text(f"#!{os.path.realpath(sys.executable)} -S\n{script}\n")
        (tools / name).chmod(0o755)
    command = [shutil.which("bash"), tmp_path / "scripts/start"]
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": str(tools)})
    assert outcome in done.stderr
    assert "Setting up" not in done.stderr
