"""Real servers on loopback, for the tests that need one."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from ruleatlas.service.access.sign_in import cookie_for

# Every server of the tests has this token. A request with these headers is signed in.
TOKEN = "the-token-of-the-tests"
COOKIE = cookie_for(TOKEN)
SIGNED_IN = {"Cookie": "=".join(COOKIE)}
ROOT = Path(__file__).parents[1]
COMMAND = Path(sys.executable).with_name("ruleatlas")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


@contextmanager
def running(command, folder, cwd=None):
    """Start a server on a data folder, and give its process and the address that it prints."""
    log = folder / "server.log"
    with log.open("w") as output:
        environment = {
            "RULEATLAS_TOKEN": TOKEN,
            "RULEATLAS_BROWSER": "no",
            **os.environ,
            "RULEATLAS_DATA_DIR": str(folder / "data"),
        }
        server = subprocess.Popen(
            command, stdout=output, stderr=output, cwd=cwd or folder, env=environment
        )

    def address():
        assert server.poll() is None, log.read_text()
        return re.search(r"http://127\.0\.0\.1:\d+", log.read_text())

    try:
        yield server, wait_for(address)[0]
    finally:
        server.terminate()
        server.wait(60)
    assert "Traceback" not in log.read_text()


def printed_link(folder):
    """The link in a running server's log, which signs a browser in."""
    log = folder / "server.log"
    return wait_for(lambda: re.search(r"Rule Atlas is at (\S+)\s", log.read_text()))[1]
