import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from ruleatlas.core import mine, read, select
from ruleatlas.service.storage.datasets import SAMPLES
from tests.browsing import (
    cell,
    choose,
    click_mark,
    click_text,
    enter,
    field,
    open_page,
    press,
    upload,
)
from tests.examples import write_baskets

PAPER_RUN = "min_support=0.125&min_confidence=0&max_length=5"


def name_boxes(page):
    names = page.locator("#figure-measures .annotation rect")
    expect(names).to_have_count(34)
    return names.evaluate_all("all => all.map(name => name.getBoundingClientRect().toJSON())")


def overlap(one, two):
    return all(
        one[low] < two[high] and two[low] < one[high]
        for low, high in (("left", "right"), ("top", "bottom"))
    )


@pytest.mark.parametrize("source", ["sample", "reference"])
def test_from_the_graph_to_the_best_rules(page, request, source):
    dataset = "dataset=mushroom"
    if source == "reference":
        upload(page, request.getfixturevalue("shared") / "data/mushroom.table.csv")
        dataset = page.url.partition("?")[2]
    page.goto(f"measures?{dataset}&{PAPER_RUN}")
    expect(page.locator("#page")).to_contain_text(
        "121,565 rules, the 34 measures fall into 8 families"
    )
    boxes = name_boxes(page)
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    expect(page.locator("#figure-measures .textpoint")).to_have_count(91)

    page.get_by_role("slider").press("End")
    expect(page.locator("#page")).to_contain_text(re.compile(r"fall into 3\d families"))
    assert [box["x"] for box in name_boxes(page)] == [box["x"] for box in boxes]
    page.go_back()
    expect(page.locator("#figure-measures .textpoint")).to_have_count(91)

    click_mark(page, "#figure-measures .point")
    expect(page.locator("#figure-pair .point").first).to_be_attached()
    page.get_by_role("link", name="Close", exact=True).click()
    expect(page.locator("#figure-pair")).to_have_count(0)
    click_mark(page, "#figure-heat .nsewdrag")
    expect(page.locator("#opened-pair h2")).to_contain_text("against")

    family, lines = page.locator("#opened-family"), page.locator("#figure-ranks .trace")
    expect(family).to_contain_text("50 rules made the best 10")
    expect(lines.last.locator(".point")).to_have_count(15)
    click_text(page, "axes", "By the other measures")
    expect(page.locator("#figure-ranks .xtick")).to_have_count(19)
    click_text(page, "best", "Chosen by all")
    expect(family).to_contain_text("No rule made the best 10 of all 15 measures")
    click_text(page, "axes", "Ranked by this family")
    expect(page.locator("#figure-ranks .xtick")).to_have_count(15)
    click_mark(page, "#figure-ranks .point")
    panel = page.get_by_role("dialog")
    panel.get_by_role("link", name="Measures", exact=True).click()
    expect(panel).to_contain_text("Rank of 121,565")
    spelled = panel.locator(".chips span").first.inner_text()
    expect(family.locator("a.open")).to_contain_text(spelled)
    press(page, "Escape")
    expect(panel).to_have_count(0)

    page.locator(".families a").nth(1).click()
    expect(family).to_contain_text("Confidence took 10 of 47,844 tied rules")
    click_text(page, "tab", "Distributions")
    expect(page.locator("#figure-distributions .bars")).to_have_count(13)
    click_text(page, "tab", "Scatter matrix")
    expect(page.locator("#figure-matrix .point")).to_have_count(13 * 12)


@pytest.mark.parametrize(
    ("confidence", "words"), [(1, "No rules"), (0.7, "On 1 rule,"), (0, "On 2 rules,")]
)
def test_hardly_any_rules(page, tmp_path, confidence, words):
    upload(
        page, write_baskets(tmp_path / "few.csv", [{"a", "b"}] * 6 + [{"a"}] * 4 + [{"b"}, {"c"}])
    )
    address = page.url.replace("clusters?", "measures?") + f"&min_confidence={confidence}"
    for tab in ("best", "distributions", "matrix"):
        page.goto(f"{address}&tab={tab}&pair=lift&pair=phi")
        expect(page.locator("#page")).to_contain_text(words)
        if confidence < 1:
            assert len(name_boxes(page)) == 34


def test_any_measure_is_a_column_a_filter_and_a_sort_key(page):
    page.goto("rules?dataset=penguins&rules=all")
    field(page, "columns").fill("cosi")
    page.get_by_role("option", name="Cosine").click()
    press(page, "Escape")
    expect(cell(page, "cosine")).to_be_visible()
    enter(page, "where", "kappa<0.5")
    cosine = select(mine(read(SAMPLES[2].path)), where="kappa<0.5").measure("cosine")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{len(cosine):,} rules")
    page.get_by_role("columnheader", name="Cosine").click()
    expect(cell(page, "cosine")).to_have_text(f"{cosine.max():.3f}")

    open_page(page, "Clusters")
    page.locator("a.cluster").first.click()
    expect(cell(page, "cosine")).to_be_visible()
    enter(page, "table_where", "cosine>2")
    expect(page.locator(".ag-row")).to_have_count(0)
    page.get_by_role("link", name="Which measures agree").click()
    expect(field(page, "over")).to_have_value(re.compile("Cluster 1: "))
    choose(page, "over", "The filtered rules")
    expect(page.locator("#page")).to_contain_text(f"On these {len(cosine):,} rules")


def test_only_the_clusters_with_the_best_rules_can_be_kept(page):
    page.goto("clusters?dataset=grocery&algorithm=communities&best_by=lift&top=3&shown=99")
    summary = page.locator(".stars summary")
    expect(summary).to_contain_text(re.compile(r"3 best rules by 1 measure.*saves \d\d%"))
    starred = page.locator("a.cluster", has_text=re.compile(r"★|\d best")).count()
    assert 1 <= starred <= 3
    summary.click()
    page.get_by_role("switch", name="Keep only these").click()
    expect(page.locator("a.cluster")).to_have_count(starred)


def click_at(page, x, y):
    page.mouse.move(x, y)
    expect(page.locator(".hovertext").first).to_be_visible()
    page.mouse.click(x, y)


def test_every_mark_opens_what_it_stands_for(page):
    page.goto("measures?dataset=penguins&pair=lift&pair=phi&top=1&axes=others")
    name = page.locator("#figure-measures .annotation", has_text="Descriptive").first
    name.scroll_into_view_if_needed()
    box = name.bounding_box()
    click_at(page, box["x"] + 3, box["y"] + box["height"] / 2)
    page.wait_for_url(re.compile("family=descriptive"))

    for _again in range(2):
        click_mark(page, "#figure-pair .point")
        expect(page.get_by_role("dialog")).to_be_visible()
        press(page, "Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)

    page.goto("measures?dataset=penguins&family=lift&top=1")
    points = page.locator("#figure-ranks .trace").last.locator(".point")
    points.first.scroll_into_view_if_needed()
    one, two = (points.nth(at).bounding_box() for at in (0, 1))
    click_at(
        page, (one["x"] + two["x"] + one["width"]) / 2, (one["y"] + two["y"] + one["height"]) / 2
    )
    expect(page.get_by_role("dialog")).to_be_visible()
