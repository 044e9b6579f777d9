"""Findings with every check, against version 1.0's."""

import subprocess
import sys
from pathlib import Path

from ruleatlas.core import findings, read

from .harness import Bench, best_seconds

_RELEASE = "f2bd718"  # version 1.0
_FILES = {"Online Retail": "online_retail.orders.csv.gz", "Journey": "journey.orders.parquet"}
# A fresh copy each time, so that nothing is remembered from the run before.
_TIMING = """
import dataclasses, sys, timeit
from ruleatlas.core import findings, read
data = read(sys.argv[1])
print(min(timeit.repeat(lambda: findings(dataclasses.replace(data)), number=1, repeat=5)))
"""


def run(bench: Bench) -> None:
    released = _released(bench)
    for name, file in _FILES.items():
        data = read(path := bench.data / file)
        found = findings(data)
        bench.say(f"{name}: {found.summary}")
        for finding in found.together[:10]:
            bench.say(f"  {finding.title}: {finding.n_ab:,} against {finding.expected:,.0f}")
        now = _seconds(path, bench.scratch)
        bench.figure(f"{name}, findings", now, "s")
        if released:
            bench.figure(f"{name}, against 1.0", now / _seconds(path, released), "×", at_most=2)
        about = found.together[0].consequent[0]
        seconds = best_seconds(lambda data=data, about=about: findings(data, about), 3)
        bench.figure(f"{name}, about one item", seconds, "s")


def _released(bench: Bench) -> Path | None:
    """A folder from which version 1.0 is imported."""
    folder = bench.scratch / "released"
    folder.mkdir()
    command = ["git", "archive", "--prefix=ruleatlas/", _RELEASE]
    archive = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        bench.say("Version 1.0 is skipped: this is no clone with its history.")
        return None
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def _seconds(file: Path, folder: Path) -> float:
    """Timed in a process of its own, which imports from `folder` first."""
    command = [sys.executable, "-c", _TIMING, str(file.resolve())]
    return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)
