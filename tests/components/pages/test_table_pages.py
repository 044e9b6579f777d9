import json

import numpy as np
import plotly.graph_objects as go
import pytest
from playwright.sync_api import expect

from ruleatlas.cli import main
from ruleatlas.core import drivers, read, themes
from ruleatlas.core.figures.tables import driver_rates, profile_areas
from ruleatlas.core.summaries.drivers import summarise_drivers
from ruleatlas.core.summaries.profiles import summarise_profiles
from ruleatlas.core.summaries.ranges import summarise_ranges
from tests.tables import answers, customers, shuffled, staff


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    leaking = customers(0).assign(
        closed=lambda frame: np.where(frame["churn"] == "Yes", "<b>yes</b>", "open"),
        months=lambda frame: frame["age"] * 12,
    )
    frames = {
        "customers": customers(0),
        "leaking": leaking,
        "answers": answers(0),
        "noise": shuffled(staff(0), 0),
    }
    folder = tmp_path_factory.mktemp("tables")
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return {name: folder / f"{name}.csv" for name in frames}


def printed(capsys, *words):
    main(list(map(str, words)))
    return capsys.readouterr().out


def test_every_front_end_tells_the_same_drivers_and_profiles(files, upload, draw, capsys, tmp_path):
    file, dataset = files["customers"], upload(files["customers"])
    found = summarise_drivers(drivers(read(file), "churn=Yes"))
    profiles = summarise_profiles(themes(file).clusters)
    details = "--with-details", "-o", tmp_path / "report.html"
    printed(capsys, "report", file, "--outcome", "churn=Yes", *details)
    report = (tmp_path / "report.html").read_text()

    page = draw(f"findings?dataset={dataset}&outcome=churn%3DYes")
    fields = json.loads(printed(capsys, "findings", file, "--about", "churn=Yes", "--json"))
    text = printed(capsys, "findings", file, "--outcome", "churn")
    assert len(found.holding) == 2
    for one, listed in zip(found.holding, fields["drivers"], strict=False):
        assert all(one.title in output for output in (page, report, text))
        assert all(one.sentence in output for output in (page, report, listed["sentence"]))
        assert (listed["rows"], listed["hits"]) == (
            one.driver.counted.rows,
            one.driver.counted.hits,
        )
    assert {"column": "calls", "at_least": 4, "below": None} in fields["drivers"][0]["conditions"]

    page, text = draw(f"clusters?dataset={dataset}"), printed(capsys, "cluster", file)
    fields = json.loads(printed(capsys, "cluster", file, "--json"))
    for one, listed in zip(profiles.profiles, fields["clusters"], strict=True):
        assert all(one.title in output for output in (page, report, text, listed["title"]))
        assert all(one.size in output for output in (page, report))
        assert (listed["transactions"], listed["hits"]) == (one.rows, one.rate.hits)


def test_area_means_rows_and_the_shaded_part_the_outcome(files):
    summary = summarise_profiles(themes(files["customers"]).clusters)
    bands, shaded, *_ = go.Figure(profile_areas(summary)).data
    rows = np.array([one.rows for one in summary.profiles])
    assert bands.width == pytest.approx(rows / rows.sum(), abs=0.01)
    assert list(shaded.x) == [one.rate.share for one in summary.profiles]
    found = drivers(read(files["customers"]))
    assert go.Figure(driver_rates(summarise_drivers(found))).data[0].x[0] == found[0].held_out.share


def test_a_histogram_has_its_cuts_between_the_right_bars(files):
    data = read(files["customers"], ranges=["calls: 2, 4"])
    calls = customers(0)["calls"]
    summary = summarise_ranges(next(one for one in data.columns if one.name == "calls"))
    assert summary.bars == pytest.approx(np.bincount(calls) / np.bincount(calls).max())
    assert np.multiply(summary.marks, len(summary.bars)) == pytest.approx([2, 4])
    assert summary.ranges[1:] == (
        ("2 to 3", calls.between(2, 3).sum()),
        ("4 or more", (calls > 3).sum()),
    )


def test_a_questionnaire_and_a_table_of_noise_say_what_they_are(files, upload, draw):
    address = f"clusters?dataset={upload(files['answers'])}"
    assert "a group of questions that people answer alike" in draw(address)
    assert "A1 is Agree or Strongly agree" in "".join(
        draw(f"{address}&cluster={n}") for n in (1, 2, 3)
    )
    assert "No kinds of rows stand out" in draw(f"clusters?dataset={upload(files['noise'])}")


def test_a_table_opens_with_the_offer_of_its_likely_outcome(upload, draw, tmp_path):
    staff(0).assign(weg=["da", "da", "fort"] * 500).to_csv(tmp_path / "staff.csv", index=False)
    assert "outcome=weg%3Dfort" in draw(f"clusters?dataset={upload(tmp_path / 'staff.csv')}")


def test_an_outcome_that_the_data_has_lost_is_no_dead_end(files, upload, draw):
    address = f"?dataset={upload(files['customers'])}&outcome=churn%3DYes&ignore_columns=churn"
    draw("data" + address)
    assert "The data no longer has" in draw("findings" + address)
    assert "No kinds of rows stand out" in draw("clusters" + address)


def test_from_a_table_to_its_drivers_and_profiles(page, files):
    page.goto("data")
    with page.expect_file_chooser() as chooser:
        page.click("#drop-zone")
    chooser.value.set_files(files["leaking"])
    expect(page.get_by_role("link", name="See what drives it")).to_be_visible()
    page.get_by_role("link", name="Data", exact=True).click()
    expect(page.get_by_text("“months” stands for “age”")).to_be_visible()
    page.get_by_role("link", name="Keep the restating columns").click()
    expect(page.get_by_role("link", name="Set them aside")).to_be_visible()

    for column, cuts, shown in ("calls", "4", "4 or more"), ("months", "600, 1,000", "600 to 999"):
        page.get_by_label(f"Cuts of {column}").fill(cuts)
        page.keyboard.press("Enter")
        expect(page.locator(".ranges li", has_text=shown)).to_be_visible()
    expect(page.get_by_label("Cuts of calls")).to_have_value("4")

    page.get_by_role("link", name="Explain “churn is Yes”").click()
    expect(page.locator(".driver h3").first).to_have_text("closed is <b>yes</b>")
    page.get_by_role("link", name="Leave out “closed”").click()
    expect(page.locator(".driver h3").first).to_contain_text("calls 4 or more")

    page.get_by_role("link", name="Profiles").click()
    (band := page.locator("#figure-profiles .barlayer .point").first).hover(force=True)
    expect(page.locator("#figure-profiles .hovertext")).to_be_visible()
    band.click(force=True)
    expect(page.locator(".opened.profile")).to_contain_text("churn is Yes")
    page.get_by_role("link", name="Findings").click()
    expect(page.get_by_role("heading", name="What drives churn")).to_be_visible()
