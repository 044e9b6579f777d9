import csv
import struct

from browsing import enter, expect_title, open_page, upload
from export import foreign
from playwright.sync_api import expect

from ruleatlas.core import mine, read, read_rules, themes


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
    assert copied.strip() == "ruleatlas cluster shop.csv --themes"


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
