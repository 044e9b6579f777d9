import re

import pytest
from playwright.sync_api import expect

from ruleatlas.service import warmup
from ruleatlas.service.store import Store
from tests.browsing import expect_title
from tests.processes import COMMAND, running, wait_for
from tests.stalling import mend, stalling_request


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("jobs-server")


@pytest.fixture(scope="module")
def address(folder):
    with running([COMMAND, "serve", "--port", "0"], folder) as (_, address):
        yield address


def test_a_job_is_followed_cancelled_run_again_and_opened(page, folder):
    store = Store(folder / "data")
    request = stalling_request(store, "<b>sales</b>.csv")
    store.jobs.submit(request.key, request.to_json())
    page.goto("jobs")
    row = page.get_by_role("row").filter(has_text="<b>sales</b>.csv")
    expect(row.get_by_role("progressbar")).to_be_visible()
    row.get_by_role("button", name="Cancel").click()
    expect(row).to_contain_text("Cancelled just now")
    expect(page.get_by_text("Nothing is running or waiting.")).to_be_visible()

    mend(store, request)
    row.get_by_role("button", name="Run it again").click()
    expect(row).to_contain_text("Done just now")
    row.get_by_role("link").click()
    expect_title(page, re.compile(r"\d rules?"))


def test_compiling_is_shown_while_it_lasts(page, folder):
    work = folder / "data" / "work"
    wait_for(lambda: warmup.progress(work) is None, seconds=600)
    warmup.note_progress(work, 0.4)
    page.goto("")
    expect(page.locator("#warm-up").get_by_role("progressbar")).to_have_attribute(
        "aria-valuenow", "40"
    )
    warmup.note_progress(work, None)
    expect(page.locator("#warm-up-text")).to_be_empty()
