"""Every way to install and start Rule Atlas."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest

from tests.processes import COMMAND, ROOT, printed_link, running, wait_for

fetch = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open


def draw(address, view):
    """The page for a view, as the browser asks for it."""
    body = json.dumps({"address": view}).encode()
    request = Request(f"{address}/drawing", body, {"Content-Type": "application/json"})
    return fetch(request).read().decode()


def runs_the_main_job(address):
    assert fetch(f"{address}/healthz").status == 200
    assert fetch(f"{address}/assets/icons/logo.svg").status == 200
    return wait_for(lambda: "Gentoo" in draw(address, "clusters?dataset=penguins"), 300)


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "app.py", "--port", "0"],
        [
            COMMAND.with_name("gunicorn"),
            "-b",
            "127.0.0.1:0",
            "-w",
            "2",
            "--no-control-socket",
            "app:server",
        ],
    ],
    ids=["app.py", "gunicorn"],
)
def test_a_server_works_and_leaves_no_process_behind(command, tmp_path):
    with running(command, tmp_path, cwd=ROOT) as (server, address):
        fetch(printed_link(tmp_path))
        assert runs_the_main_job(address)
        family = psutil.Process(server.pid).children(recursive=True)

    def is_over(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_for(lambda: all(map(is_over, family)), 30)


def test_a_busy_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [COMMAND, "serve", "--port", str(taken.getsockname()[1]), "--data-dir", tmp_path]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == 2
    assert "another --port" in result.stderr


def test_a_wheel_built_from_a_git_url_runs_outside_the_checkout(tmp_path):
    source = tmp_path / "source.git"  # of its own, since a downloaded archive has none
    subprocess.run(["git", "init", "--bare", source], check=True)
    git = ["git", "--git-dir", source, "--work-tree", ROOT]
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for arguments in (["add", "."], [*identity, "commit", "--quiet", "-m", "Copy"]):
        subprocess.run([*git, *arguments], cwd=ROOT, check=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "-w", tmp_path, f"git+{source.as_uri()}"], check=True
    )

    # It borrows this environment's dependencies, but not its link to the checkout.
    venv.create(tmp_path / "env")
    python, wheel = tmp_path / "env/bin/python", next(tmp_path.glob("*.whl"))
    subprocess.run([*pip, "--python", python, "install", "--no-deps", wheel], check=True)
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"ruleatlas"}
    (packages / "borrowed.pth").write_text(str(Path(psutil.__file__).parents[1]))
    with running([python.with_name("ruleatlas"), "serve", "--port", "0"], tmp_path) as (_, address):
        fetch(printed_link(tmp_path))
        assert runs_the_main_job(address)
    kernels = "core/compiled/__pycache__/kernels"
    assert list(packages.glob(f"ruleatlas/{kernels}/*.nbc"))

    if (ROOT / kernels).exists():  # which spares compiling those that the notebook adds
        shutil.copytree(ROOT / kernels, packages / "ruleatlas" / kernels, dirs_exist_ok=True)
    # The wheel is the git URL's, as pip would build it for an install from there.
    notebook = [python, ROOT / "tests/run_notebook.py", ROOT / "docs/example.ipynb"]
    environment = os.environ | {"RULEATLAS_DATA_DIR": str(tmp_path / "notebook"), "BROWSER": "true"}
    shown = subprocess.check_output(notebook, cwd=tmp_path, env=environment, text=True).splitlines()
    assert "odor is" in "".join(shown)
    assert sum(line.startswith('{"data":[{') for line in shown) == 4
    assert "Open Rule Atlas" in shown[-1]


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, as in Debian 12, matches those wrongly. An atomic group is safe."""
    sources = [
        file for part in ("core", "service", "components") for file in ROOT.glob(f"{part}/**/*.py")
    ]
    assert [file.name for file in sources if re.search(r"\)[*+?]\+", file.read_text())] == []
