"""A real server and a real Chromium. Any console error or outside request fails a test."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes import COMMAND, COOKIE, running

PATIENCE_MS = 120_000  # the first job may have to compile the kernels
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with running([COMMAND, "serve", "--port", "0"], tmp_path_factory.mktemp("server")) as (
        _,
        address,
    ):
        yield address


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "No Chromium was found. scripts/test finds or installs one."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    context = browser.new_context(base_url=address + "/", viewport={"width": 1366, "height": 768})
    context.add_cookies([{"name": COOKIE[0], "value": COOKIE[1], "url": address}])
    page, problems = context.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    own = (address, f"blob:{address}")
    page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    yield page
    context.close()
    assert problems == []
