import re

import pytest
from playwright.sync_api import expect

from ruleatlas.core import mine, read, select, themes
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
from tests.examples import shop, shuffled, write_baskets


@pytest.fixture(params=["shop", "groceries"])
def baskets_file(request, shop_file):
    if request.param == "shop":
        return shop_file
    return request.getfixturevalue("shared") / "data/groceries.basket.csv"


def expect_first_label(page, labels):
    expect(page.locator("a.cluster").first.locator(".chips span")).to_have_text(labels[0].leading)


def test_from_upload_to_an_open_cluster(page, baskets_file):
    data = read(baskets_file)
    upload(page, baskets_file)
    expect_title(page, f"{len(themes(data).clusters)} themes")
    expect(page.locator("a.cluster .topic")).to_have_text(themes(data).clusters.titles)

    choose(page, "algorithm", "Average linkage")
    expect(page.locator("#figure-tree .point").first).to_be_visible()
    choose(page, "similarity", "Shared items")
    enter(page, "k", "7")
    expect_title(page, "7 clusters")
    clusters, labels = themes(data, algorithm="average", similarity="items", k=7)
    expect_first_label(page, labels)

    page.locator("a.cluster").nth(1).click()
    medoid = str(clusters.rules[clusters.medoids[1]])
    expect(page.locator(".opened")).to_contain_text(medoid)
    expect(page.locator("#cluster-rules .ag-row")).to_have_count(min(int(clusters.sizes[1]), 10))
    expect(page.locator("#figure-profile .bars").first).to_be_visible()

    page.reload()
    expect(page.locator(".opened")).to_contain_text(medoid)
    for _ in range(4):
        page.go_back()
    expect(field(page, "algorithm")).to_have_value("Themes of items")
    expect_title(page, f"{len(themes(data).clusters)} themes")
    choose(page, "similarity", "Shared items")
    expect(field(page, "algorithm")).to_have_value("Around medoids (PAM)")


@pytest.mark.parametrize("sample", ["Grocery baskets", "Mushrooms", "Penguins"])
def test_a_sample_is_one_click_from_themes(page, sample):
    page.goto("")
    page.get_by_role("link", name=sample).click()
    expect_title(page, re.compile(r"\d+ (themes|profiles)"))
    expect(page.locator(".warning")).to_be_hidden()
    open_page(page, "Data")
    if sample == "Grocery baskets":
        expect(page.locator("#figure-items .point")).to_have_count(15)
    else:  # a table shows its columns, not its commonest items
        expect(page.locator("#page")).to_contain_text(re.compile(r"[\d,]+ rows"))


def test_the_filtered_rules_are_what_gets_clustered(page, shop_file):
    upload(page, shop_file)
    open_page(page, "Rules")
    click_text(page, "rules", "All rules")
    expect_title(page, f"{len(mine(read(shop_file))):,} rules")
    enter(page, "min_support", "1.5")
    rules = mine(read(shop_file), 0.015, max_length=3)
    expect_title(page, f"{len(rules):,} rules")

    page.get_by_role("columnheader", name="Count").click()
    page.wait_for_url("**sort=-count*")
    counts = sorted(rules.n_ab, reverse=True)
    expect(cell(page, "count")).to_have_text(str(counts[0]))
    page.get_by_role("button", name="Last Page").click()
    expect(cell(page, "count", len(rules) - 1)).to_have_text(str(counts[-1]))
    page.go_back()
    expect(page.get_by_role("columnheader", name="Lift")).to_have_attribute(
        "aria-sort", "descending"
    )

    enter(page, "search", "TEA")
    expect_title(page, f"{len(select(rules, search='tea')):,} rules")
    enter(page, "where", "lift>=1.5")
    page.get_by_role("switch", name="Merge mirror rules").click()
    kept = select(rules, search="tea", where="lift>=1.5", merge_mirrors=True)
    expect_title(page, f"{len(kept)} rules")
    page.get_by_role("link", name="Cluster these rules").click()
    expect(page.locator("#page")).to_contain_text(re.compile(rf"\d of {len(kept)} rules share"))


def test_a_click_on_the_comparison_applies_it(page):
    page.goto("compare?dataset=penguins")
    page.get_by_role("link", name=re.compile(r"Show \d+ clusters")).first.click()
    expect_title(page, re.compile(r"\d+ clusters"))
    page.go_back()
    click_mark(page, "#figure-trials .point")
    page.wait_for_url(re.compile(r"clusters\?.*labels=.*k=\d+"))


def test_long_work_shows_progress_and_can_be_cancelled(page):
    page.goto("compare?dataset=mushroom&rules=all&min_support=0.03&min_confidence=0")
    expect(page.locator(".working")).to_contain_text("Comparing")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Run it again").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".state")).to_contain_text("Cancelled")


def test_noise_is_called_noise(page, tmp_path):
    upload(page, write_baskets(tmp_path / "noise.csv", shuffled(shop(0), 0)))
    expect(page.locator(".state.empty")).to_contain_text("Nothing beats chance")
    page.get_by_role("link", name="Cluster the rules anyway").click()
    expect(page.locator(".warning")).to_contain_text("no better than chance")
    expect_title(page, re.compile(r"\d+ clusters"))


def test_a_bad_file_or_setting_has_a_way_out(page, tmp_path):
    (tmp_path / "photo.csv").write_bytes(bytes(range(256)) * 20)
    upload(page, tmp_path / "photo.csv")
    expect(page.get_by_role("alert")).to_contain_text("That did not work")
    page.goto("rules?dataset=penguins&search=gentoo")
    enter(page, "where", "lift=2")
    expect(page.locator(".fault:not(:empty)")).to_contain_text("as in lift>=2, not 'lift=2'")
    expect(field(page, "search")).to_have_value("gentoo")
    enter(page, "where", "lift>=2")
    expect(page.locator(".fault:not(:empty)")).to_be_hidden()
    page.goto("rules?dataset=penguins&require_left=walrus")
    page.get_by_role("link", name="Reset the settings").click()
    expect_title(page, re.compile(r"\d+ rules"))


@pytest.mark.parametrize(("name", "text"), [("max_length", "2"), ("search", "gentoo")])
def test_a_link_takes_along_what_was_just_typed(page, name, text):
    page.goto("rules?dataset=penguins")
    field(page, name).fill(text)
    page.get_by_role("link", name="See the profiles").click()
    page.wait_for_url(f"**/clusters?*{name}={text}*")
    page.go_back()
    expect(field(page, name)).to_have_value(text)


def test_names_stay_text(page, tmp_path):
    names = {"<b>bold</b>", "<a href='x'>link</a>", "![i](x.png) 2020-01"}
    upload(page, write_baskets(tmp_path / "<i>.csv", [names] * 40 + shop(0, 400)))
    page.goto(page.url + "&rules=all&search=bold,png&k=1")
    page.locator("a.cluster", has_text="<b>bold</b>").first.click()
    expect(page.locator(".dataset b").last).to_have_text("<i>.csv")
    for place in (".opened", "#figure-profile", "#figure-links", ".rule-table"):
        for name in ("<b>bold</b>", "![i](x.png)"):
            expect(page.locator(place)).to_contain_text(name)
    expect(page.locator("#page img, svg a")).to_have_count(0)


def test_by_keyboard_and_in_the_dark(page):
    page.goto("clusters?dataset=penguins&algorithm=pam")
    expect(page.locator(".stars summary")).to_be_visible()  # the page is complete
    field(page, "labels").focus()
    press(page, "ArrowDown", "ArrowDown", "Enter")
    page.wait_for_url("**labels=medoid")
    expect(page.locator("[aria-busy=true], .working")).to_have_count(0)
    expect(field(page, "labels")).to_be_focused()
    page.locator("a.cluster").first.press("Enter")
    expect(page.get_by_role("link", name="All clusters")).to_be_focused()

    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", "dark")


def test_a_page_that_arrives_late_does_not_wipe_what_is_being_typed(page):
    page.goto("rules?dataset=penguins")
    expect(cell(page, "lift")).to_be_visible()
    waiting = []
    page.route("**/drawing", lambda route: waiting.append(route), times=1)
    with page.expect_request("**/drawing"):
        enter(page, "max_length", "2")
    field(page, "min_confidence").fill("77")
    with page.expect_response("**/drawing"):
        waiting[0].continue_()
    page.wait_for_timeout(500)
    field(page, "min_confidence").press("Enter")
    page.wait_for_url(re.compile(r"(?=.*max_length=2)(?=.*min_confidence=0\.77)"))


def test_a_reading_is_corrected_without_uploading_again(page, tmp_path):
    lines = [
        f"{n % 30},2026-01-{n % 7 + 1:02},{item}"
        for n in range(210)
        for item in ("bag", f"tea {n % 4}")
    ]
    (tmp_path / "visits.csv").write_text("\n".join(["member,date,item", *lines]))
    upload(page, tmp_path / "visits.csv")
    page.locator(".dataset").click()
    summary = page.locator(".dataset")
    expect(summary).to_contain_text("grouped by member and date; 210 baskets")
    page.get_by_label("Role of date").select_option(label="Ignore")
    expect(summary).to_contain_text("grouped by member; 30 baskets")
    page.get_by_text("Correct the reading").click()
    enter(page, "drop_items", "BAG")
    expect(page.locator("#page")).to_contain_text("Dropped the item “bag”")
    choose(page, "layout", "Table of attributes")
    expect(summary).to_contain_text("table layout")
    page.get_by_role("link", name="Detect everything again").click()
    expect(summary).to_contain_text("210 baskets")


def test_a_dropped_file_is_uploaded(page):
    page.goto("")
    files = page.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["tea,jam\\nrye,ham\\n".repeat(30)], "dropped.csv"));
            return files;
        }"""
    )
    page.locator("#drop-zone").dispatch_event("drop", {"dataTransfer": files})
    expect(page.locator("a.cluster .topic")).to_have_text(["ham and rye", "jam and tea"])


def test_online_retail_as_it_is(page, shared):
    upload(page, shared / "data/online_retail.long.csv.gz")
    expect(page.locator(".dataset")).to_contain_text("20,136 baskets; 10,624 return lines")
    expect(page.locator("a.cluster", has_text="Regency teacup")).to_be_visible()
