"""Segments and the whole report against version 1.0's, and how comparisons grow with the data."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from ruleatlas.core import Transactions, read, themes
from ruleatlas.core.change_detection.change_search import find_changes
from ruleatlas.core.segment_comparison.places import compare_places

from .findings import _released
from .harness import Bench, best_seconds

_RETAIL, _JOURNEY = "online_retail.orders.csv.gz", "journey.orders.parquet"
_REPORTED = {"Online Retail": _RETAIL, "Journey": _JOURNEY, "Telco": "telco.table.csv.gz"}
_COPIES = 4, 15  # of Journey: 279,000 and a million baskets
_SEGMENTS = """
from ruleatlas.core import read, segments, themes
clusters = themes(read(sys.argv[1])).clusters
work = lambda: segments(clusters, by=sys.argv[2])
"""
_REPORT = """
from ruleatlas.components.report import write_report
work = lambda: write_report(sys.argv[1], sys.argv[2])
"""


def run(bench: Bench) -> None:
    released = _released(bench)
    jobs = {f"Segments by {by}": (_SEGMENTS, _RETAIL, by) for by in ("InvoiceDate", "Country")}
    for name, file in _REPORTED.items():
        jobs[f"Report of {name}"] = _REPORT, file, str(bench.scratch / "report.html")
    for name, (setup, file, argument) in jobs.items():
        now = _seconds(setup, bench.scratch, bench.data / file, argument)
        bench.figure(name, now, "s")
        if released:
            before = _seconds(setup, released, bench.data / file, argument)
            bench.figure(f"{name}, against 1.0", now / before, "×")
    _growth(bench)


def _seconds(setup: str, folder: Path, *arguments: object) -> float:
    """In a process of its own, which imports the package from `folder` if it is there."""
    script = f"import sys, timeit\n{setup}\nprint(min(timeit.repeat(work, number=1, repeat=3)))"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return float(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def _growth(bench: Bench) -> None:
    """Copies are a hard case: every chance gap in the original becomes a difference."""
    journey = read(bench.data / _JOURNEY)
    sources = [themes(_copied(journey, copies)).clusters for copies in _COPIES]
    for name, work in {"Places": compare_places, "What changed": find_changes}.items():
        fewer, more = (best_seconds(lambda f=work, one=one: f(one), 1) for one in sources)
        bench.figure(f"{name} in a million baskets", more, "s")
        growth = more / fewer / (_COPIES[1] / _COPIES[0])
        bench.figure(f"{name}, time for each basket against 279,000", growth, "×", at_most=1.5)


def _copied(data: Transactions, copies: int) -> Transactions:
    """Each copy has customers of its own."""
    assert data.places and data.customers and data.times
    places = replace(data.places, codes=np.tile(data.places.codes, copies))
    known = data.customers.codes
    customers = np.concatenate([known + known.max() * copy for copy in range(copies)])
    return Transactions(
        data.items,
        np.append(0, np.tile(data.sizes, copies).cumsum()),
        np.tile(data.codes, copies),
        attributes=(places,),
        places=places,
        customers=replace(data.customers, codes=customers),
        times=replace(data.times, values=np.tile(data.times.values, copies)),
    )
