import csv
import struct

import pandas as pd
import pytest
from playwright.sync_api import expect

from ruleatlas.core import mine, read, read_rules, themes
from tests.browsing import enter, expect_title, open_page, upload
from tests.core.rule_import import foreign
from tests.core.taxonomy.orders import write_orders


def downloaded(page, button, folder):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_files_recipes_and_images_are_one_click_away(page, shop_file, tmp_path):
    clusters, labels = themes(read(shop_file))
    upload(page, shop_file)
    page.locator("#figure-map .point").first.hover(force=True)
    images = page.locator(".figure:has(#figure-map)")
    png = downloaded(page, images.get_by_role("button", name="PNG"), tmp_path).read_bytes()
    assert png.startswith(b"\x89PNG")
    assert min(struct.unpack(">II", png[16:24])) > 900
    svg = downloaded(page, images.get_by_role("button", name="SVG"), tmp_path).read_text()
    assert "tea" in svg.lower()

    open_page(page, "Export")
    for ending in ("xlsx", "pmml"):
        file = downloaded(page, page.locator(f"#download-rules-{ending}"), tmp_path)
        assert file.name == f"shop-rules.{ending}"
        assert list(read_rules(file)) == list(clusters.rules)
    with downloaded(page, page.locator("#download-bundles-csv"), tmp_path).open() as bundles:
        assert [row["label"] for row in csv.DictReader(bundles)] == [
            " & ".join(label.leading) for label in labels
        ]

    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy as command").click()
    expect(page.locator("#recipe-command")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.strip().startswith("ruleatlas cluster shop.csv --themes")


def test_rules_from_elsewhere_open_alone_or_on_their_transactions(page, shop_file, tmp_path):
    rules = mine(read(shop_file), 0.015, 0.3)
    (file := tmp_path / "mlxtend.csv").write_text(foreign.mlxtend(rules))
    upload(page, file)
    expect(page.locator("a.cluster").first).to_be_visible()
    open_page(page, "Data")
    expect(page.get_by_text("This file holds rules")).to_be_visible()
    enter(page, "transaction_count", "6000")
    expect(page.locator(".key-figures")).to_contain_text("6,000")

    upload(page, shop_file)
    page.goto(page.url.replace("clusters?", "rules?") + "&rules=all")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import rules").click()
    chooser.value.set_files(file)
    expect_title(page, f"{len(rules)} rules")
    page.get_by_role("link", name="Remove").click()
    expect(page.get_by_role("heading", name="Thresholds")).to_be_visible()


NAME, NOTE, TITLE = "Weekend <b>kit</b> & more", "Ask the buyer", "For the owner"
LINE = "Worth a shelf of its own"
A4_HEIGHT = 1000  # pixels, within the margins


@pytest.fixture(params=["shop", "online retail"])
def orders(request, tmp_path):
    """A file, and each invoice's products as pandas reads them."""
    if request.param == "shop":
        file = write_orders(tmp_path / "the owner's orders.csv")
        lines = pd.read_csv(file, dtype=str)
    else:
        file = request.getfixturevalue("shared") / "data/online_retail.long.csv.gz"
        lines = pd.read_csv(file, dtype=str, keep_default_na=False)
        lines = lines[lines["quantity"].astype(int) > 0]
    invoices, products = lines.iloc[:, 0], lines.iloc[:, 1].str.strip()
    return file, lambda *items: set.intersection(*(set(invoices[products == x]) for x in items))


def test_from_order_lines_to_a_report_on_disk(page, browser, orders, tmp_path):
    file, invoices_with = orders
    upload(page, file)
    expect(page.locator("a.cluster").first).to_be_visible()

    open_page(page, "Findings")
    finding = page.locator(".statement").first
    sentence = finding.get_by_text("times as many").text_content()
    finding.get_by_role("button", name="Add to report").click()
    expect(finding).to_contain_text("In the report")
    finding.get_by_role("link", name="See the evidence").click()
    panel = page.get_by_role("dialog")
    panel.get_by_role("link", name="Support").click()
    expect(panel.locator(".witnesses > li")).to_have_count(10)
    invoices = invoices_with(*panel.locator(".sides .chips span").all_text_contents())
    assert f", {len(invoices):,} (" in sentence
    expect(panel).to_contain_text(f"1 to 10 of {len(invoices):,}")
    listed = panel.locator(".witnesses .row > :first-child b").all_text_contents()
    assert len(invoices.intersection(listed)) == 10
    panel.get_by_role("link", name="Close").click()

    open_page(page, "Themes")
    page.locator("a.cluster").nth(1).click()
    page.get_by_label("Note", exact=True).fill(NOTE)
    page.get_by_label("Name", exact=True).fill(NAME)
    expect(page.get_by_text("Saved", exact=True)).to_have_count(2)

    page.locator("#opened-cluster").get_by_role("button", name="Add to report").first.click()
    expect(page.locator("#opened-cluster")).to_contain_text("In the report")

    open_page(page, "Export")
    composed = page.locator(".composed > li")
    composed.last.get_by_role("button", name="↑").click()
    expect(composed.first).to_contain_text(NAME)
    composed.first.get_by_label("Your line on it").fill(LINE)
    expect(composed.first).to_contain_text("Saved")
    for part in ("details", "appendix"):
        expect(page.get_by_role("switch", name=f"Include the {part}")).to_be_checked()
    page.get_by_label("Title").fill(TITLE)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)

    with browser.new_context(offline=True) as offline:
        report, requests, problems = offline.new_page(), [], []
        report.on("request", lambda request: requests.append(request.url))
        report.on("console", lambda message: problems.append(message.text))
        report.on("pageerror", problems.append)
        report.goto(saved.as_uri())
        expect(report.get_by_role("heading", level=1)).to_have_text(TITLE)
        expect(report.locator("#findings li").first).to_contain_text(sentence)
        expect(report.locator("#cluster-2 h3")).to_contain_text(NAME)
        expect(report.locator("#cluster-2")).to_contain_text(NOTE)
        for words, entry in zip((LINE, sentence), report.locator("#picks li").all(), strict=True):
            expect(entry).to_contain_text(words)
        expect(report.locator("#picks li .chips").first).to_be_visible()  # what NAME stands for
        for section in ("clusters", "measures"):
            expect(report.locator(f"#{section} .scatterlayer .point").first).to_be_attached()
        report.emulate_media(media="print")
        assert report.locator("#opening").bounding_box()["height"] < A4_HEIGHT
        report.emulate_media(media="screen")
        report.set_viewport_size({"width": 390, "height": 800})
        map_ends = "document.querySelector('#clusters .main-svg').getBoundingClientRect().right"
        # The map is drawn again at the phone's width, so its text keeps its size.
        expect(report.locator("#clusters .main-svg").first).to_have_attribute("width", "360")
        assert report.evaluate(f"Math.max({map_ends}, document.body.scrollWidth)") <= 390
        assert set(report.locator("main").inner_text().split()).isdisjoint(
            x + ":" for x in invoices
        )
    assert (requests, problems) == ([saved.as_uri()], [])
