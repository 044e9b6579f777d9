"""What a user does in the browser."""

from playwright.sync_api import expect


def upload(page, file):
    page.goto("")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Drop a file here").click()
    chooser.value.set_files(file)
    page.wait_for_url("**/clusters?dataset=*")


def field(page, name):
    return page.locator(f"#control-{name} input:not([type=hidden])")


def choose(page, name, option):
    field(page, name).click()
    page.get_by_role("option", name=option, exact=True).click()


def enter(page, name, text):
    field(page, name).fill(text)
    field(page, name).press("Enter")


def press(page, *keys):
    """Let each key's timers run. Chromium puts keys first, so a busy page would see them early."""
    for key in keys:
        page.keyboard.press(key)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def click_text(page, control, text):
    page.locator(f"#control-{control}").get_by_text(text, exact=True).click()


def open_page(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title).click()


def click_mark(page, selector):
    """Click a mark in a plot, through the layer that plotly lays over them."""
    # A page that is still on its way scrolls when it arrives, away from the mark.
    expect(page.locator("#page[aria-busy=true]")).to_have_count(0)
    mark = page.locator(selector).first
    mark.scroll_into_view_if_needed()
    mark.hover(force=True)
    expect(page.locator(".hovertext").first).to_be_visible()
    mark.click(force=True)


def cell(page, column, row=0):
    return page.locator(f'.ag-row[row-index="{row}"] [col-id="{column}"]')


def expect_title(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)
