"""What one web process spends on many datasets and on large results."""

import subprocess
import sys

import psutil

from .harness import Bench
from .load import PAGES, USERS, Browser, User, server

_LARGE = "rules?dataset=mushroom&rules=all&min_confidence=0&min_support={:.4f}"
_LARGE_RESULTS, _PAGES_TIMED = 60, 300


def web_process() -> psutil.Process:
    (master,) = (one for one in psutil.Process().children() if "serve" in one.cmdline())
    (worker,) = master.children()
    return worker


def cpu_per_page(users: list[User]) -> float:
    """Seconds, while the users take turns on pages whose results are all there."""
    turns = [(user, page) for page in PAGES for user in users]
    for user, page in turns:
        user.seconds_for(page)
    turns *= _PAGES_TIMED // len(turns)
    before = sum(web_process().cpu_times()[:2])
    for user, page in turns:
        user.seconds_for(page)
    return (sum(web_process().cpu_times()[:2]) - before) / len(turns)


def run(bench: Bench) -> None:
    subprocess.run([sys.executable, "-m", "ruleatlas.service.warmup"], check=True)
    with server(bench.scratch, workers=1) as port:
        users = [User(port, number) for number in range(USERS)]
        few, many = cpu_per_page(users[:3]), cpu_per_page(users)
        bench.say(
            f"A page's CPU time, 3 and {USERS} datasets: {few * 1e3:.1f}, {many * 1e3:.1f} ms"
        )
        bench.figure(f"{USERS} datasets against 3", many / few, "×", at_most=1.5)

        browser, most = Browser(port), 0
        for number in range(_LARGE_RESULTS):
            address = _LARGE.format(0.04 + 0.0002 * number)
            browser.open(address)
            rows = browser.rows(address, "-lift")
            most = max(most, web_process().memory_info().rss)
        bench.say(f"The last of {_LARGE_RESULTS} large results has {rows['count']:,} rules.")
        bench.figure("The web process at its largest", most / 1e6, "MB", at_most=1_000)
