"""Asking which reading is right, and giving columns their roles."""

from playwright.sync_api import expect

from tests.core.reading.writing import doubtful_lines

QUESTION = "Which reading of this file is right?"


def test_no_page_shows_results_until_the_reading_is_settled(draw, upload, tmp_path):
    (file := tmp_path / "visits.csv").write_text(doubtful_lines())
    dataset = upload(file)
    for page in ("clusters", "findings", "rules", "export"):
        assert QUESTION in draw(f"{page}?dataset={dataset}")
    assert QUESTION not in draw(f"rules?dataset={dataset}&layout=table")


def test_a_user_answers_the_question_and_picks_roles(page, tmp_path):
    (file := tmp_path / "visits.csv").write_text(doubtful_lines())
    page.goto("data")
    with page.expect_file_chooser() as chooser:
        page.click("#drop-zone")
    chooser.value.set_files(file)
    expect(page.get_by_role("heading", level=1)).to_have_text(QUESTION)
    baskets = page.locator(".question .panel", has_text="are one basket")
    baskets.get_by_role("link", name="Read it this way").click()
    expect(page.get_by_role("heading", name=QUESTION)).to_have_count(0)

    page.click("a.dataset")
    columns = page.locator(".table.columns")
    expect(columns).to_contain_text("60 baskets")
    page.get_by_label("Role of who").select_option(label="Ignore")
    expect(page.get_by_label("Role of who")).to_have_attribute("data-role", "ignore")
    expect(page.locator(".panel", has=columns)).to_contain_text("table layout")
    page.get_by_label("Role of who").select_option(label="Basket key")
    expect(columns).to_contain_text("60 baskets")
    page.reload()
    expect(page.get_by_label("Role of what")).to_have_attribute("data-role", "item")
