import re
import tomllib

from playwright.sync_api import expect

from tests.browsing import choose, enter, expect_title, field, open_page


def card(page, feature):
    return page.locator(".feature-cards .card", has=page.get_by_text(feature, exact=True))


def test_the_three_steps_lead_to_clustered_rules(page):
    page.goto("objects?dataset=joblog")
    expect(card(page, "run.seconds")).to_contain_text("880–920")
    card(page, "run.seconds").click()
    expect(page.locator("#figure-value-clusters")).to_contain_text("880–920 (31%)")

    page.get_by_role("link", name="Next: object clusters").click()
    genomics = page.locator(".object-cluster", has_text="project is genomics").first
    expect(genomics).to_contain_text("run.status is failed")
    genomics.get_by_role("link", name="Star and members").click()
    opened = page.locator("#opened-object_cluster")
    expect(opened.get_by_role("heading").first).to_contain_text("project is genomics")
    expect(opened.locator("#figure-star")).to_contain_text(re.compile("request.tags is gpu, ?java"))
    opened.get_by_role("link", name="Next").click()
    expect(opened).to_contain_text("7 to 12 of 1,492")
    expect(page.get_by_role("heading", name="1 pair")).to_be_visible()

    opened.get_by_role("link", name="See its rules").click()
    expect(page.locator(".object-rules")).to_contain_text("In the whole table")
    failing = page.locator(".object-rules tr", has_text="site is Lyon").first
    expect(failing.locator("td").nth(1)).to_have_text("run.status is failed")
    expect(failing.locator("td").nth(5)).to_contain_text("of 807")
    field(page, "object_all_features").click()
    page.get_by_role("link", name="Show them all the same").click()
    expect(page.locator(".object-rules")).to_contain_text("†")
    expect(page.locator(".object-rules")).not_to_contain_text("site is")
    choose(page, "rules_of", "The whole table")
    enter(page, "object_tolerance", "1")
    expect(page.get_by_text("may be missed in features that weigh up to 1")).to_be_visible()

    page.get_by_role("link", name="Cluster these rules").click()
    expect_title(page, re.compile(r"\d+ clusters"))
    expect(page.locator(".narrowing")).to_contain_text("whole table of objects, with tolerance 1")
    open_page(page, "Measures")
    expect(page.locator("#figure-measures")).to_be_visible()
    page.get_by_role("link", name="Undo: Rules of").click()
    expect(page.locator(".narrowing")).to_have_count(0)
    assert "tolerance" not in page.url


def test_feature_settings_take_effect_and_are_saved_and_loaded(page, tmp_path):
    page.goto("objects?dataset=joblog&open_feature=run.seconds")
    choose(page, "feature-method", "Intervals")
    enter(page, "feature-cuts", "soon")
    expect(page.get_by_role("alert")).to_contain_text("“soon” is no number")
    field(page, "feature-cuts").press("Backspace")
    expect(page.locator("#figure-value-clusters")).to_be_visible()
    enter(page, "feature-cuts", "600")
    expect(card(page, "run.seconds")).to_contain_text("under 600 · 600 or more")
    card(page, "site").click()
    expect(page.locator("#opened-open_feature h2")).to_have_text("site")
    choose(page, "feature-method", "My own groups")
    enter(page, "feature-groups", "south: Bologna, Valencia")
    expect(page.locator("#figure-value-clusters")).to_contain_text("south")

    file = tmp_path / "features.toml"
    with page.expect_download() as download:
        page.get_by_role("link", name="Save settings").click()
    download.value.save_as(file)
    saved = tomllib.loads(file.read_text())
    assert saved["site"] == {"method": "groups", "groups": {"south": ["Bologna", "Valencia"]}}
    assert saved["run.seconds"] == {"method": "intervals", "cuts": [600]}

    page.get_by_role("link", name="Undo my changes").click()
    expect(card(page, "run.seconds")).to_contain_text("880–920")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load settings").click()
    chooser.value.set_files(file)
    expect(card(page, "run.seconds")).to_contain_text("under 600")


def test_a_view_can_be_added(page):
    page.goto("objects?dataset=joblog&stage=clusters")
    page.get_by_text("Choose the features to group by").click()
    choose(page, "view-2", "site")
    expect(page.get_by_role("heading", name="5 object clusters by site")).to_be_visible()
    expect(page.get_by_role("heading", name="4 object clusters by project")).to_be_visible()


def test_without_object_clusters_the_rules_are_the_whole_tables(page):
    page.goto("objects?dataset=joblog&stage=clusters&cluster_support=1")
    expect(page.get_by_text("no cluster has 6,000 or more objects").first).to_be_visible()
    page.get_by_role("link", name="What holds within each kind?").click()
    expect(page.get_by_role("heading", name="rules among 6,000 objects")).to_be_visible()


def test_baskets_get_an_explanation_and_a_way_on(page):
    page.goto("objects?dataset=grocery")
    expect(page.get_by_role("heading", name="This page is for tables")).to_be_visible()
    page.get_by_role("link", name="Try the job log sample").click()
    expect(card(page, "request.tags")).to_be_visible()
