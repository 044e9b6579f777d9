"""Twenty users browsing a real server, alone and beside two large jobs.

Each user uploads baskets whose item names are theirs alone, so a page that shows anything of
another user's is noticed. A user opens a page every second or so, and now and then asks for a
number of clusters that takes a short job.
"""

import http.client
import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from tests.processes import SIGNED_IN, TOKEN

from .harness import Bench

USERS = 20
PAGES = ("clusters?", "clusters?cluster=1&", "rules?", "rules?sort=-confidence&", "measures?")
LARGE = "compare?dataset=mushroom&rules=all&min_confidence=0&min_support={:.4f}"
_POLL_SECONDS = 0.15  # as in the browser


class Browser:
    def __init__(self, port: int) -> None:
        self._port = port

    def send(self, method: str, path: str, body: str) -> Any:
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)) as link:
            link.request(method, path, body, {"Content-Type": "application/json", **SIGNED_IN})
            response = link.getresponse()
            assert response.status in (200, 201), f"{path} gave {response.status}"
            return json.load(response)

    def draw(self, address: str) -> tuple[str, bool]:
        """The page as text, and whether it still waits for a job."""
        drawing = self.send("POST", "/drawing", json.dumps({"address": address}))
        text = json.dumps(drawing)
        assert "That did not work" not in text, f"{address} failed"
        return text, drawing["isWorking"]

    def rows(self, address: str, sort: str) -> Any:
        """The first block of a page's table."""
        return self.send(
            "POST", "/rows", json.dumps({"address": address, "sort": sort, "start": 0})
        )

    def open(self, address: str) -> str:
        while (drawn := self.draw(address))[1]:
            time.sleep(_POLL_SECONDS)
        return drawn[0]


class User(Browser):
    def __init__(self, port: int, number: int) -> None:
        super().__init__(port)
        self._name, self._random = f"user{number:02}", random.Random(number)
        self._ks = count(3)
        themes = [range(first, first + 8) for first in range(0, 96, 8)]
        baskets = (
            {*self._random.sample(self._random.choice(themes), 4), self._random.randrange(96)}
            for _ in range(3000)
        )
        text = "\n".join(",".join(f"{self._name}-{item}" for item in row) for row in baskets)
        self._dataset = self.send("PUT", f"/upload?name={self._name}.csv", text)["dataset"]
        for page in PAGES:
            self.seconds_for(page)

    def browse(self, seconds: float) -> tuple[list[float], list[float]]:
        """The response times of pages, and of those that needed a short job."""
        pages, jobs, end = [], [], time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(self._random.uniform(0.5, 1.5))
            if self._random.random() < 0.1:
                jobs.append(self.seconds_for(f"clusters?algorithm=pam&k={next(self._ks)}&"))
            else:
                pages.append(self.seconds_for(self._random.choice(PAGES)))
        return pages, jobs

    def seconds_for(self, page: str) -> float:
        start = time.monotonic()
        names = set(re.findall(r"user\d\d", self.open(f"{page}dataset={self._dataset}")))
        assert names == {self._name}, f"{self._name} was shown {names}"
        return time.monotonic() - start


@contextmanager
def server(folder: Path, workers: int = 2, **variables: str) -> Iterator[int]:
    """Start a server on loopback as the Docker image does, and give its port."""
    command = [Path(sys.executable).with_name("ruleatlas"), "serve", "--host", "127.0.0.1"]
    command += ["--port", "0", "--workers", str(workers), "--no-browser", "--data-dir", folder]
    environment = os.environ | variables | {"RULEATLAS_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield int(re.search(r":(\d+)/", process.stdout.readline())[1])
        finally:
            process.terminate()


@contextmanager
def large_jobs(port: int) -> Iterator[None]:
    """Keep two going. Each has a support of its own, so that nothing comes from the cache."""
    supports, is_over = count(0.02, 0.0002), threading.Event()

    def keep_one_going() -> None:
        while not is_over.is_set():
            address = LARGE.format(next(supports))
            while Browser(port).draw(address)[1] and not is_over.wait(_POLL_SECONDS):
                pass

    with ThreadPoolExecutor(2) as pool:
        drivers = [pool.submit(keep_one_going) for _ in range(2)]
        try:
            time.sleep(4)
            assert Browser(port).draw("jobs")[0].count('"action": "cancel"') == 2
            yield
        finally:
            is_over.set()
    for driver in drivers:
        driver.result()


def run(bench: Bench) -> None:
    subprocess.run([sys.executable, "-m", "ruleatlas.service.warmup"], check=True)
    seconds = 60 if bench.full else 20
    with server(bench.scratch) as port, ThreadPoolExecutor(USERS) as pool:
        users = list(pool.map(lambda number: User(port, number), range(USERS)))

        def measure(name: str, present: list[User]) -> float:
            times = zip(*pool.map(lambda user: user.browse(seconds), present), strict=True)
            pages, jobs = (1000 * np.concatenate(kind) for kind in times)
            for kind, taken in (("pages", pages), ("pages with a short job", jobs)):
                if not len(taken):
                    continue
                median, high = np.percentile(taken, [50, 95])
                bench.say(
                    f"{name}, {len(taken)} {kind}: median {median:,.0f} ms, 95% {high:,.0f} ms"
                )
            return float(np.percentile(pages, 95))

        alone = measure("One user", users[:1])
        idle = measure("No large job", users)
        with large_jobs(port):
            loaded = measure("Two large jobs", users)
    bench.say("No request failed, and no user was shown another's items.")
    bench.figure(f"95th percentile of {USERS} users, against one", idle / alone, "×", at_most=4)
    bench.figure("The same beside two large jobs", loaded / alone, "×", at_most=15)
