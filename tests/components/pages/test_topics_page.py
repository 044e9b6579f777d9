import re

import pytest
from playwright.sync_api import expect

from ruleatlas.core import overview, read, themes
from tests.browsing import choose, click_text, enter, expect_title, field, upload
from tests.core.taxonomy.orders import write_orders
from tests.examples import BUNDLES, shop, write_baskets


@pytest.fixture
def own_shop(page, tmp_path, request):
    """Notes stay with a dataset, so each test has its own."""
    upload(page, write_baskets(tmp_path / f"{request.node.name}.csv", shop(0)))
    expect_title(page, "5 themes")


def upload_taxonomy(page, file, text):
    file.write_text(text)
    with page.expect_file_chooser() as chooser:
        page.locator("#control-taxonomy button").click()
    chooser.value.set_files(file)


def test_a_taxonomy_gives_categories_and_a_level_to_mine(page, own_shop, tmp_path):
    choose(page, "algorithm", "Communities")
    page.get_by_role("link", name="Group items").click()
    upload_taxonomy(page, tmp_path / "wrong.csv", "item,kind\nnails,tools\nsaw,tools")
    expect(page.get_by_role("alert")).to_contain_text("names none of the items")

    rows = [
        f"{item};{item.split()[0]} <b>kit;{'food' if item.startswith(('tea', 'pasta')) else 'home'}"
        for item in sorted(set().union(*BUNDLES))
    ]
    upload_taxonomy(page, tmp_path / "range.csv", "\n".join(["product;shelf;floor", *rows]))
    expect(page.locator(".category", has_text="tea <b>kit")).to_be_visible()
    expect(page.locator(".regrouped")).to_contain_text("lacks 25 of the 40 items")
    expect(page.get_by_role("row", name="shelf")).to_contain_text("100%100%")
    page.get_by_role("link", name="floor").click()
    expect(page.locator(".topic", has_text="home")).to_have_count(3)

    choose(page, "level", "By shelf")
    expect(page.locator(".regrouped")).to_contain_text("30 in place of 40")
    upload_taxonomy(page, tmp_path / "new.csv", "\n".join(["product;rack;floor", *rows]))
    expect(page.get_by_role("row", name="rack")).to_be_visible()
    expect_title(page, "5 clusters")
    page.get_by_role("switch", name="Mix in wider categories").click()
    expect(page.locator(".regrouped")).to_contain_text("Mixed in 7 wider categories")
    page.get_by_role("link", name="Remove").click()
    expect(page.locator(".topic", has_text=re.compile("^tea$"))).to_be_visible()


def test_variants_are_merged_by_their_words(page, tmp_path):
    baskets = [{re.sub(r"(\w+) ([abc])$", r"\1 kit \2", item) for item in one} for one in shop(0)]
    upload(page, write_baskets(tmp_path / "kits.csv", baskets))
    page.get_by_role("link", name="Group items").click()
    enter(page, "merge", "tea kit")
    expect(page.locator(".regrouped")).to_contain_text("Merged 3 items")
    enter(page, "merge", "item -> The rest")
    expect(page.locator(".regrouped")).to_contain_text("Merged 25 items into “The rest”")
    page.get_by_role("link", name="Undo all grouping").click()
    expect(page.locator(".topic", has_text="tea kit")).to_be_visible()


def test_themes_rank_by_transactions_or_value(page, tmp_path):
    file = write_orders(tmp_path / "orders.csv")
    found = themes(read(file))
    upload(page, file)
    for choice, key in (("Value", "value"), ("Baskets", "transactions")):
        click_text(page, "rank_by", choice)
        frame = overview(*found, rank_by=key)
        expect(page.locator(".cluster .badge")).to_have_text([str(one + 1) for one in frame.index])
        first = frame.iloc[0]
        expect(page.locator(".reach").first).to_contain_text(f"of sales: {first.own_value:,.0f}")
        expect(page.locator(".cluster").first).to_contain_text(f"{first.transactions} baskets")


def test_a_name_stays_with_its_rules_and_can_be_found_again(page, own_shop):
    choose(page, "algorithm", "Communities")
    expect_title(page, "5 clusters")
    label = page.locator("a.cluster .chips").nth(1).text_content()
    page.locator("a.cluster").nth(1).click()
    page.get_by_label("Note", exact=True).fill("Ask the buyer")
    page.get_by_label("Name", exact=True).fill("<i>Weekend")
    page.get_by_role("link", name="Next", exact=True).click()  # with no pause and no Enter
    expect(page.locator(".opened .badge")).to_have_text("3")
    expect(page.get_by_label("Name", exact=True)).to_have_value("")
    page.get_by_role("link", name="All clusters").click()
    named = page.locator("a.cluster", has_text="<i>Weekend")
    expect(named).to_contain_text("Ask the buyer")

    choose(page, "algorithm", "Average linkage")
    expect(page.locator("#figure-tree")).to_be_visible()
    expect(named.locator(".chips")).to_have_text(label)
    enter(page, "k", "1")
    expect_title(page, "1 cluster")
    expect(named).to_have_count(0)
    page.locator(".notebook").get_by_role("link", name="<i>Weekend").click()
    expect(page.get_by_label("Note", exact=True)).to_have_value("Ask the buyer")

    page.go_back()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".notebook li")).to_have_count(0)


def test_the_suggested_k_is_no_value_that_could_replace_typing(page, own_shop):
    choose(page, "algorithm", "Average linkage")
    expect(field(page, "k")).to_have_attribute("placeholder", "5 (suggested)")
    expect(field(page, "k")).to_have_value("")
    choose(page, "similarity", "Shared items")
    field(page, "k").press_sequentially("3")
    expect_title(page, "3 clusters")
    enter(page, "k", "")
    expect_title(page, "5 clusters")


def test_a_rule_is_starred_in_its_panel(page, own_shop):
    page.locator("a.cluster").first.click()
    page.get_by_role("link", name=re.compile("^Of .* also have")).first.click()
    page.get_by_label("Star this rule").check()
    expect(page.locator(".opened")).to_contain_text("★ 1")
    page.get_by_label("Note on this rule").fill("Check in May")
    expect(page.locator(".rule-notes .saved").last).to_have_text("Saved")
    page.goto(page.url.partition("&")[0])
    expect(page.locator("a.cluster").first).to_contain_text("★ 1")
    page.locator(".notebook").get_by_role("link", name="★").click()
    expect(page.get_by_label("Note on this rule")).to_have_value("Check in May")
    page.get_by_label("Star this rule").uncheck()
    expect(page.locator("a.cluster", has_text="★")).to_have_count(0)


def test_controls_of_a_page_that_waits_to_be_redrawn_undo_no_newer_choice(page, own_shop):
    page.route("**/drawing", lambda route: None)
    choose(page, "algorithm", "Average linkage")
    choose(page, "similarity", "Shared items")
    enter(page, "k", "3")
    page.wait_for_url(re.compile("k=3"))
    assert "algorithm=average" in page.url
    assert "similarity=items" in page.url


def test_a_page_that_waits_to_be_redrawn_pins_no_algorithm_on_another_mode(page, own_shop):
    page.route("**/drawing", lambda route: None)
    page.locator("#control-rules").get_by_text("All rules").click()
    page.wait_for_url(re.compile("rules=all"))
    enter(page, "k", "3")
    page.wait_for_url(re.compile("k=3"))
    assert "algorithm" not in page.url


def test_a_drawing_that_arrives_with_a_click_does_not_undo_its_choice(page, own_shop):
    page.evaluate("""async () => {
      const {atlas} = dash_clientside, address = "clusters" + location.search;
      const [drawing, real] = [await atlas.ask("drawing", {address}), fetch];
      addEventListener("click", ({target}) => {
        if (!target.closest("[role=option]")) return;
        window.fetch = async () => ({ok: true, json: async () => drawing});
        atlas.refresh();
        window.fetch = real;
      });
    }""")
    choose(page, "algorithm", "Average linkage")
    page.wait_for_url(re.compile("algorithm=average"))
