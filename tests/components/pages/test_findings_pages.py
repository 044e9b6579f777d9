import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browsing import (
    cell,
    choose,
    click_mark,
    click_text,
    enter,
    expect_title,
    field,
    open_page,
    press,
    upload,
)
from tests.core.finding_search import naive
from tests.core.finding_search.making import long_frame, planted
from tests.core.finding_search.orders import orders
from tests.examples import shop, shuffled, write_baskets

NORTH, SOUTH = planted(shop(0, 1500), [{"item 1", "<b>item</b> & 2?"}], 200), shop(1, 1500)
SOUTH = planted(SOUTH, [{"<b>item</b> & 2?"}], 200, seed=1)


@pytest.fixture(scope="module")
def stores_file(tmp_path_factory):
    days = np.datetime64("2023-01-01") + np.arange(3000) % 365
    frame = long_frame(NORTH + SOUTH, store=["North"] * 1500 + ["South"] * 1500, date=days)
    frame.to_csv(file := tmp_path_factory.mktemp("stores") / "stores.csv", index=False)
    return file


def test_from_a_finding_to_its_invoices_and_its_cluster(page, stores_file):
    upload(page, stores_file)
    open_page(page, "Findings")
    finding, panel = page.locator(".statement").first, page.get_by_role("dialog")
    expect(finding).to_contain_text("times as many as baskets of that size would by chance")
    said = finding.locator("p").first.inner_text()
    finding.get_by_role("link", name="See the evidence").click()
    expect(panel).to_contain_text(said)
    expect(panel.get_by_role("img", name="The rule by month").locator(".point")).to_have_count(24)

    *left, right = panel.locator(".chips span").all_inner_texts()
    supporting = naive.holders(NORTH + SOUTH, [*left, right])
    panel.get_by_role("link", name=f"Supporting ({len(supporting)})").click()
    invoice = panel.locator(".witnesses li").first
    expect(invoice).to_contain_text(f"invoice I{supporting[0]:05}")
    panel.get_by_role("link", name="Next").click()
    expect(invoice).to_contain_text(f"invoice I{supporting[10]:05}")
    panel.get_by_role("link", name="Contradicting").click()
    against = min(set(naive.holders(NORTH + SOUTH, left)) - set(supporting))
    expect(invoice).to_contain_text(f"invoice I{against:05}")

    page.goto(page.url + "&min_support=0.5")  # the link outlives the rule's being mined
    expect(invoice).to_contain_text(f"invoice I{against:05}")
    panel.get_by_role("link", name="Measures", exact=True).click()
    expect(panel.get_by_role("columnheader", name="Rank of")).to_have_text("Rank of 1")
    page.go_back()
    page.go_back()
    panel.get_by_role("link", name="Close").click()
    finding.get_by_role("link", name=re.compile("^(Theme|Cluster) ")).click()
    expect(page.locator("#opened-cluster")).to_contain_text(right)


def test_reasons_fees_stars_and_the_order_by_what_is_at_stake(page, tmp_path):
    lines = orders(0)
    postage = lines.drop_duplicates("order")[::3].assign(product="Postage")
    pd.concat([lines, postage]).sort_values("order").to_csv(file := tmp_path / "o.csv", index=False)
    upload(page, file)
    open_page(page, "Findings")
    explained = page.locator(".statements", has_text="Explained by a few customers")
    panel = page.get_by_role("dialog")
    regular = explained.locator(".statement", has_text="One customer has 50 of these")
    expect(regular.locator(".breakdown .seen")).to_have_count(1)
    verdict = regular.locator(".fails").inner_text()
    regular.get_by_role("link", name="See the evidence").click()
    expect(panel).to_contain_text(verdict)
    expect(panel).to_contain_text("Its lift is")
    panel.get_by_label("Star this rule").check()
    expect(regular.locator("h3")).to_contain_text("★")
    panel.get_by_role("link", name="Close").click()

    click_text(page, "order_by", "At stake")
    expect(page.locator(".statements").first).to_contain_text("The most at stake first.")
    expect(page.locator(".fees")).to_contain_text("“Postage”")
    page.get_by_role("link", name="Count them as products").click()
    expect(page.locator(".fees")).to_contain_text("Fees count as products.")


def test_the_picker_reaches_the_rarest_of_many_items(page, tmp_path):
    baskets = [{f"sku {at}", f"sku {(at + 1) % 5200}"} for at in range(5200)] + [{"zither"}]
    upload(page, write_baskets(tmp_path / "many.csv", baskets))
    open_page(page, "Items")
    field(page, "item").fill("zith")
    page.get_by_role("option", name="zither").click()
    expect(page.locator("#page")).to_contain_text("zither is in 1 basket")


def test_a_table_and_a_plot_open_the_panel(page, stores_file):
    upload(page, stores_file)
    open_page(page, "Rules")
    panel = page.get_by_role("dialog")
    page.get_by_role("button", name="Next Page").click()
    cell(page, "antecedent", 10).click()
    expect(panel.locator(".chips").last).to_have_text(cell(page, "consequent", 10).inner_text())
    press(page, "Escape")
    expect(panel).to_have_count(0)
    expect(cell(page, "antecedent", 10)).to_be_visible()  # the table kept its place

    enter(page, "search", "<b>")
    expect_title(page, "1 rule")
    expect(page.locator(".rule-table")).to_contain_text("<b>item</b> & 2?")
    cell(page, "antecedent").press("Enter")
    expect(panel.locator(".sides")).to_contain_text("<b>item</b> & 2?")
    panel.get_by_role("link", name="Close").click()
    expect(panel).to_have_count(0)
    click_mark(page, "#figure-rules .point")
    panel.get_by_role("link", name="Measures", exact=True).click()
    expect(panel.get_by_role("row", name=re.compile("^Lift "))).to_contain_text(
        cell(page, "lift").inner_text()
    )


def test_what_marks_a_poisonous_mushroom(page):
    page.goto("findings?dataset=mushroom")
    expect(page.get_by_role("heading", name="Near-certain dependencies")).to_be_visible()
    field(page, "about").fill("poison")
    page.get_by_role("option", name="poisonous").click()
    expect_title(page, re.compile("What drives .*poisonous", re.IGNORECASE))
    marks = page.locator(".statements", has=page.get_by_role("heading", name="Go together"))
    expect(marks.locator(".statement").first).to_contain_text("2,160 (100%)")
    page.get_by_role("link", name="Show more").click()
    expect(marks.locator(".statement")).to_have_count(26)
    expect(marks).to_contain_text("of the 3,916 rows with")


def test_where_nothing_holds_the_pages_say_so(page, tmp_path):
    upload(page, write_baskets(tmp_path / "noise.csv", shuffled(shop(1, 800), 1)))
    open_page(page, "Findings")
    expect(page.locator("#page")).to_contain_text("Nothing holds.")
    open_page(page, "Items")
    page.locator(".offered a").first.click()
    expect(page.locator("#page")).to_contain_text("No rule that beats chance leads to it.")


def test_from_an_item_to_a_basket(page, stores_file):
    upload(page, stores_file)
    open_page(page, "Items")
    field(page, "item").fill("tea")
    page.get_by_role("option", name="tea a").click()
    leads, follows = page.locator(".statements").first, page.locator(".statements").last
    expect(leads).to_contain_text("What leads to tea a")
    expect(follows.locator("h3")).to_have_text([re.compile("tea [bc]")] * 2)
    follows.get_by_role("link", name="Combine with it").first.click()
    expect(page.locator(".statement h3")).to_have_text([re.compile("tea [bc]")])
    enter(page, "basket", "tee")
    expect(page.get_by_role("alert")).to_contain_text("The data has no item “tee”")
    page.goto(page.url.partition("&basket")[0] + "&item=item+7")
    expect(page.locator("#page")).to_contain_text("No rule that beats chance leads to it.")
    page.locator(".panel").get_by_role("link", name="Use the other rules too").first.click()
    expect(page.locator(".statements").first).to_contain_text("What leads to item 7")
    assert "sound" not in page.url  # other pages keep their test against chance


def test_two_stores_differ_and_two_periods_do_not(page, stores_file):
    upload(page, stores_file)
    open_page(page, "Segments")
    choose(page, "segment", "South (1,500)")
    expect(page.locator("#page")).to_contain_text("South (1,500 baskets) and North (1,500 baskets)")
    rule = page.locator(".statement", has=page.locator("a[href*='when=']")).first
    expect(rule).to_contain_text("times as often in North")
    rule.get_by_role("link").click()
    expect(page.get_by_role("dialog").locator(".sides")).to_contain_text("item 1")
    press(page, "Escape")
    choose(page, "by", "date")
    expect(page.locator("#page")).to_contain_text("No difference shows between the earlier half")
    expect(field(page, "versus")).to_have_value("All the rest")
