"""The dashboard's first start, with nothing compiled, and its second.

The user clicks a sample as soon as the page is there, which is the worst case.
"""

import time

from ruleatlas.service import warmup

from .harness import Bench
from .load import Browser, server


def run(bench: Bench) -> None:
    kernels, compiled = bench.scratch / "kernels", []
    for name in ("First", "Second"):
        folder, start = bench.scratch / name, time.monotonic()
        with server(folder, NUMBA_CACHE_DIR=str(kernels)) as port:
            for moment, address in (("page", "data"), ("clusters", "clusters?dataset=grocery")):
                Browser(port).open(address)
                bench.figure(f"{name} start, until the {moment}", time.monotonic() - start, "s")
            while warmup.progress(folder / "work") is not None:
                time.sleep(0.1)
            if name == "First":
                bench.figure("First start, until all is compiled", time.monotonic() - start, "s")
        compiled.append({(file, file.stat().st_mtime) for file in kernels.rglob("*.nbc")})
    bench.check("The second start compiles nothing", compiled[0] == compiled[1])
