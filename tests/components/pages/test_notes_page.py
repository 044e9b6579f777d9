"""What is typed, and what is corrected, is not lost: in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browsing import field, upload
from tests.calling import BASKETS

CLUSTER = "&rules=all&algorithm=pam&k=2&cluster=1"
RULE = "&when=tea&then=lemon"


@pytest.fixture
def opening(page, tmp_path):
    """The address of a dataset that no other test has."""
    (file := tmp_path / f"{tmp_path.name}.csv").write_bytes(BASKETS)
    upload(page, file)
    return page.url


@pytest.fixture
def other(page):
    """A second person, whose console may report a server that is down."""
    context = page.context.browser.new_context(storage_state=page.context.storage_state())
    context.set_default_timeout(120_000)
    yield context.new_page()
    context.close()


def note(page):
    return page.get_by_label("Note", exact=True)


def test_a_note_outlives_leaving_at_once_and_a_server_that_is_down(page, other, opening):
    page.goto(opening + RULE)
    page.get_by_label("Note on this rule").press_sequentially("Escaped")
    page.keyboard.press("Escape")
    expect(page.locator(".notebook")).to_contain_text("Escaped")

    page.get_by_role("link", name="tea ⇒ lemon").first.click()
    page.get_by_label("Note on this rule").fill("Then back")
    page.go_back()
    expect(page.locator(".notebook")).to_contain_text("Then back")

    other.goto(opening + CLUSTER)
    note(other).fill("First")
    expect(other.get_by_text("Saved", exact=True)).to_be_visible()
    other.route("**/note", lambda route: route.abort())
    note(other).fill("First, then more")
    expect(other.get_by_text("Not saved yet")).to_be_visible()
    expect(other.get_by_text("Saved", exact=True)).to_have_count(0)
    other.reload()
    expect(note(other)).to_have_value("First, then more")
    other.goto(opening)
    expect(other.locator("#unsaved")).to_contain_text("First, then more")
    other.unroute("**/note")
    expect(other.locator("#unsaved")).to_be_empty()
    page.goto(opening + CLUSTER)
    expect(note(page)).to_have_value("First, then more")


def test_two_people_on_one_cluster_see_their_conflict(page, other, opening):
    for person in (page, other):
        person.goto(opening + CLUSTER)
        expect(note(person)).to_have_value("")
    note(page).fill("Ann was here")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    note(other).fill("<b>Bo</b> too")
    expect(other.locator("#unsaved")).to_contain_text("Theirs:Ann was hereYours:<b>Bo</b> too")
    other.get_by_role("button", name="Keep both").click()
    expect(other.get_by_text("Saved", exact=True)).to_be_visible()
    page.reload()
    for person in (page, other):
        expect(note(person)).to_have_value("Ann was here\n<b>Bo</b> too")


def test_a_correction_outlives_back_a_reset_and_an_older_tab(page, other, opening):
    data = opening.replace("clusters?", "data?")
    other.goto(opening)
    page.goto(data)
    page.get_by_text("Correct the reading").click()
    field(page, "drop_items").fill("honey")
    field(page, "drop_items").press("Enter")
    dropped = page.locator("#control-drop_items")
    expect(page.locator(".notices").get_by_text("honey")).to_be_visible()
    page.go_back()
    page.goto(f"{opening}&min_support=0&max_rules=1")
    page.get_by_role("link", name="Reset the settings").click()
    page.wait_for_url(opening)
    other.get_by_role("navigation").get_by_role("link", name="Data").click()
    expect(other.locator("#control-drop_items")).to_contain_text("honey")
    page.goto(data)
    expect(dropped).to_contain_text("honey")
    page.get_by_role("link", name="Detect everything again").click()
    expect(dropped).not_to_contain_text("honey")
    page.reload()
    expect(dropped).not_to_contain_text("honey")
