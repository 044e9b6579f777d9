import re

from playwright.sync_api import expect

from tests.browsing import enter, expect_title, upload
from tests.core.theme_search.making import planted
from tests.examples import write_baskets


def click_on_map(page, text):
    """Click a text of the map, through the layer that plotly lays over it."""
    place = page.locator(
        "#figure-map .textpoint", has_text=re.compile(f"^{re.escape(text)}$")
    ).first
    place.hover(force=True)
    expect(page.locator("#figure-map .hovertext").first).to_be_visible()
    place.click(force=True)


def test_the_map_zooms_from_theme_to_rule_and_back(page, tmp_path):
    kinds = {"a": "<b>mug", "b": "plate", "c": "spade", "d": "rake", "e": "soap"}
    baskets = planted(0, ["a", "b", "ab", "ab", "c", "d", "cd", "cd", "e"], 6000, per_theme=6)
    named = [{f"{item} {kinds[item[0]]}" for item in basket} for basket in baskets]
    upload(page, write_baskets(tmp_path / "home.csv", named))
    enter(page, "k", "3")
    expect_title(page, "3 themes")
    expect(page.locator(".trust")).to_contain_text("Firm")
    trail = page.locator(".trail li")

    click_on_map(page, "Soap")
    expect(trail).to_have_text(["Map of themes", "Soap"])
    page.get_by_label("Name", exact=True).fill("<i>Bath")
    trail.get_by_role("link").click()
    expect(page.locator("#figure-map")).to_contain_text("<i>Bath")
    page.locator("a.cluster", has_text="Spade").click()
    expect(page.locator("#figure-map")).to_contain_text("C00 spade")
    expect(page.locator("#figure-map")).not_to_contain_text("of order lines")
    click_on_map(page, "Spade")
    expect(trail.last).to_have_text("Spade")
    expect(page).to_have_url(re.compile("subtheme="))
    page.locator(".items").get_by_role("link", name="C01 spade").click()
    expect(trail).to_have_count(4)
    page.locator("#opened-cluster").get_by_role("link", name="also have").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("c01 spade")
    for _ in range(2):
        page.go_back()
    expect(trail.last).to_have_text("Spade")

    enter(page, "find", "MUG")
    expect(page.get_by_role("heading", name="6 items with “MUG”")).to_be_visible()
    enter(page, "find", "a03")
    expect(trail.last).to_have_text("A03 <b>mug")
    expect(page.locator("#figure-map")).to_contain_text("A03 <b>mug")
