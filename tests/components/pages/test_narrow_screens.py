"""What the reader of a shared link sees on a tablet and on a phone."""

import pytest
from playwright.sync_api import TimeoutError as StillWaiting
from playwright.sync_api import expect

from tests.browsing import choose, open_page, upload
from tests.core.finding_search.making import long_frame
from tests.examples import shop

# Each page, with something that is there only once its results are.
PAGES = {
    "Rules": ".rule-table .ag-row",
    "Themes": ".card",
    "Findings": ".statement",
    "Items": ".offered a",
    "Segments": ".in-short",
    "Export": ".offer a",
    "Measures": "#figure-ranks .plot-container",
    "Compare": "#figure-trials .plot-container",
}
FAULTS = """() => {
  const width = document.documentElement.clientWidth, faults = [];
  const shown = (selector) => [...document.querySelectorAll(selector)]
    .filter((node) => node.checkVisibility())
    .map((node) => [node.id || node.className || node.textContent, node.getBoundingClientRect()]);
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  const parts = shown(".figure, .table, .rule-table, .card, .statement");
  for (const [name, box] of [...parts, ...shown("nav a, .panel, .rule-panel")])
    if (box.left < -1 || box.right > width + 1) faults.push(`${name} is cut off`);
  for (const [name, box] of shown(".figure, .table, .rule-table, .statement > :first-child"))
    if (box.width < 200 || box.height < 20) faults.push(`${name} has collapsed`);
  parts.forEach(([name, a], place) => {
    for (const [other, b] of parts.slice(0, place))
      if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
          && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
        faults.push(`${name} overlaps ${other}`);
  });
  return faults;
}"""


def test_a_guests_pages_fit_narrow_screens(page, tmp_path):
    frame = long_frame(shop(0, 800), store=["North", "South"] * 400)
    frame.to_csv(tmp_path / "narrow.csv", index=False)
    upload(page, tmp_path / "narrow.csv")
    expect(page.locator(PAGES["Themes"]).first).to_be_visible()
    page.get_by_role("link", name="Save or share").click()
    page.get_by_label("Name", exact=True).press("Enter")
    page.get_by_role("button", name="Make a link").click()
    page.goto(page.get_by_label("For anyone").input_value())
    expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(list(PAGES))

    for title, result in PAGES.items():
        open_page(page, title)
        expect(page.locator("nav [aria-current]")).to_have_text(title)
        expect(page.locator(result).first).to_be_visible()
        for width in (900, 390):
            page.set_viewport_size({"width": width, "height": 800})
            expect_no_faults(page, f"{title} at {width}")

    back = page.get_by_role("link", name="Back to the shared settings")
    open_page(page, "Themes")
    expect(page.locator(PAGES["Themes"]).first).to_be_visible()
    expect(back).to_have_count(0)
    choose(page, "algorithm", "Average linkage")
    back.click()
    expect(back).to_have_count(0)


def expect_no_faults(page, where):
    """Plots take a moment to follow a change of width."""
    try:
        page.wait_for_function(f"() => !({FAULTS})().length")
    except StillWaiting:
        pytest.fail(f"{where}: {page.evaluate(FAULTS)}")
