"""A month passes, in Chromium: the themes go on, and every name with them."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.browsing import open_page, upload
from tests.monthly_orders import export


def name_themes(page):
    """Give every theme a name and a note, and return the names."""
    title, opening = page.get_by_role("heading", level=1), page.url
    expect(title).to_contain_text(re.compile(r"^\d+ themes"))
    names = [f"Name {number}." for number in range(1, int(title.inner_text().split()[0]) + 1)]
    for number, name in enumerate(names, 1):
        page.evaluate("dash_clientside.atlas.go", f"{opening}&cluster={number}")
        expect(page.get_by_label("Name", exact=True)).to_have_value("")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Note", exact=True).fill(f"On {name}")
        expect(page.get_by_text("Saved", exact=True)).to_have_count(2)
    return names


def add_newer(page, file):
    open_page(page, "Data")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add newer data").click()
    chooser.value.set_files(file)


def expect_names(page, names):
    expect(page.get_by_text("The newer data is in")).to_be_visible()
    notebook = page.locator(".notebook")
    expect(notebook.locator("li")).to_have_text(
        [f"{n}. {name}On {name}" for n, name in enumerate(names, 1)]
    )
    expect(page.get_by_text("Written under other settings")).to_have_count(0)


def test_a_generated_shop_gets_another_month(page, tmp_path):
    files = {
        "october": export(9, 10),
        "unfit": export(11).replace(b"Product", b"Article"),
        "november": export(9, 10, 11),
    }
    for name, content in files.items():
        (tmp_path / f"{name}.csv").write_bytes(content)
    upload(page, tmp_path / "october.csv")
    names = name_themes(page)
    assert len(names) == 4
    add_newer(page, tmp_path / "unfit.csv")
    expect(page.locator("#newer-status")).to_contain_text("Product")
    add_newer(page, tmp_path / "november.csv")
    expect_names(page, names)
    open_page(page, "Data")
    page.get_by_role("link", name="Version 1").click()
    expect(page.get_by_text("This is version 1 of 2")).to_be_visible()


def test_online_retail_to_october_and_then_to_november(page, shared, tmp_path):
    lines = pd.read_csv(shared / "data" / "online_retail.orders.csv.gz", dtype=str)
    for name, end in [("october", "2011-11"), ("november", "2011-12")]:
        lines[lines["InvoiceDate"] < end].to_csv(tmp_path / f"{name}.csv", index=False)
    upload(page, tmp_path / "october.csv")
    names = name_themes(page)
    add_newer(page, tmp_path / "november.csv")
    expect_names(page, names)
