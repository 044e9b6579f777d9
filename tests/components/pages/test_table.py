"""One grid shows rule set after rule set, so its rows must always be those of the address."""

import pytest
from playwright.sync_api import expect

from ruleatlas.core import mine, read, select, themes
from ruleatlas.core.selection.ordering import ordered
from tests.browsing import cell, enter, expect_title, upload


def expect_rows(page, rules, sort="-lift"):
    first = [rules[row] for row in ordered(rules, sort)[:10]]
    for row, rule in enumerate(first):
        expect(cell(page, "antecedent", row)).to_have_text(" & ".join(rule.antecedent))
        expect(cell(page, "consequent", row)).to_have_text(" & ".join(rule.consequent))
    expect(page.locator(".ag-row")).to_have_count(len(first))


@pytest.fixture
def rules(page, shop_file):
    upload(page, shop_file)
    page.goto(page.url.replace("clusters?", "rules?") + "&rules=all")
    expect_rows(page, rules := mine(read(shop_file)))
    return rules


def test_the_rows_follow_filters_sorting_and_the_way_back(page, rules):
    page.get_by_role("button", name="Last Page").click()
    enter(page, "search", "tea")
    expect_rows(page, teas := select(rules, search="tea"))
    page.get_by_role("columnheader", name="Count").click()
    expect_rows(page, teas, "-count")
    page.wait_for_url("**sort=-count*")
    enter(page, "search", "walrus")
    expect(page.locator(".state")).to_contain_text("No rules to show")
    page.go_back()
    expect_rows(page, teas, "-count")
    page.evaluate("history.go(-2)")
    expect_rows(page, rules)


def test_rows_that_come_late_are_not_shown_under_a_newer_filter(page, rules):
    waiting = []
    page.route("**/rows", lambda route: waiting.append(route), times=1)
    enter(page, "search", "tea")
    expect_title(page, f"{len(select(rules, search='tea')):,} rules")
    enter(page, "search", "bread")
    expect_rows(page, breads := select(rules, search="bread"))
    with page.expect_response("**/rows") as late:
        waiting[0].continue_()
    late.value.body()
    page.wait_for_timeout(200)
    expect_rows(page, breads)


def test_the_rows_follow_the_open_cluster(page, shop_file):
    clusters = themes(read(shop_file)).clusters
    upload(page, shop_file)
    page.locator("a.cluster").first.click()
    for cluster in range(3):
        expect_rows(page, clusters.members(cluster))
        page.get_by_role("link", name="Next", exact=True).click()


def test_rows_that_did_not_come_are_asked_for_again(page, rules):
    page.route("**/rows", lambda route: route.fulfill(json={}), times=1)
    enter(page, "search", "tea")
    expect_rows(page, select(rules, search="tea"))


def test_the_page_says_when_the_server_is_away_and_catches_up(page, rules):
    page.route("**/drawing", lambda route: route.fulfill(body="A proxy's own page"))
    enter(page, "search", "tea")
    expect(page.locator("#connection")).to_contain_text("The server does not answer")
    page.unroute("**/drawing")
    expect_rows(page, select(rules, search="tea"))
    expect(page.locator("#connection")).to_be_hidden()
