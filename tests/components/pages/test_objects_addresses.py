"""The Objects page beside the other pages and the commands. No browser is needed."""

import json

import pytest

from ruleatlas.cli import main
from ruleatlas.components.view import View
from ruleatlas.core import mine_objects
from ruleatlas.core.evidence.witnesses import described
from ruleatlas.core.pipeline.objects import OBJECTS
from ruleatlas.core.summaries.objects import summarise_object_cluster
from tests.core.objects.making import JOB_LOG

RULES = "objects?dataset=joblog&stage=rules"


def links(page):
    """Each link's text, and the view that it leads to."""
    found = {}

    def note(part):
        if "href" in part:
            found[str(part.get("children"))] = View.parse(part["href"])
        return part

    json.loads(page, object_hook=note)
    return found


def test_every_front_end_numbers_the_clusters_alike(analyse, capsys):
    def printed(command):
        main([command, str(JOB_LOG), "--min-support", "0.02", "--population", "12", "--json"])
        return json.loads(capsys.readouterr().out)

    found = mine_objects(JOB_LOG, min_support=0.02, population="12")
    assert len(found.clusters) == len(printed("objects")["clusters"]) == 21
    size, count = found.clusters[11].size, len(found[12])
    mined = printed("mine")
    assert (mined["transactions"], len(mined["rules"])) == (size, count)
    assert printed("cluster")["rule_count"] == count
    for address in (f"{RULES}&rules_of=12", "rules?dataset=joblog&population=12"):
        analysis = analyse(f"{address}&min_support=0.02")
        assert list(map(str, analysis.fetch(OBJECTS).clusters)) == list(map(str, found.clusters))
        assert list(analysis.fetch(analysis.rules_step)) == list(found[12])


def test_only_the_two_buttons_take_a_population_to_other_pages(draw, analyse):
    address = f"{RULES}&rules_of=2&object_all_features=true&object_min_support=0.2"
    shown, targets = analyse(address), links(draw(address))
    onward = [targets.pop("Cluster these rules"), targets.pop("Compare measures")]
    assert any(view["when"] for view in targets.values())
    assert all(view.on("findings").options == {} for view in targets.values())

    rules = shown.fetch(shown.rules_step)
    assert (rules.thresholds.min_support, len(shown.fetch(OBJECTS).clusters)) == (0.2, 8)
    for view in onward:
        there = analyse(view.link())
        assert there.fetch(there.rules_step) is rules


def test_a_populations_thresholds_are_not_another_ones():
    in_use = "population=2&min_support=0.2&tolerance=1&cluster_support=0.05"
    assert View.parse(f"{RULES}&{in_use}").options["min_support"] == 0.2
    other = View.parse(f"{RULES}&{in_use}&rules_of=table")
    assert other.options == {"population": "table", "cluster_support": 0.05}
    assert other.on("findings").options["population"] == "2"


def test_an_address_of_version_1_opens(draw):
    address = f"{RULES}&rules_of=2&all_features=true&rule_order=telling"
    assert View.parse(address).usable()[1] == []
    assert "leading rules: clear" in draw(address)


@pytest.mark.parametrize("population", ["table", "2"])
def test_a_rules_objects_carry_the_files_row_and_id(population, tmp_path):
    rows = [f"c{9000 - at},{'ab'[at % 3 > 0]},{'xy'[at % 2]}" for at in range(60)]
    (file := tmp_path / "customers.csv").write_text("\n".join(["customer id,plan,area", *rows]))
    rules = mine_objects(file, view="plan", population=population, all_features=True)[population]
    for witness in described(rules.data, (rules.data.sizes > 0).nonzero()[0]):
        customer, plan, area = rows[int(witness.facts["Row"]) - 1].split(",")
        assert witness.facts.keys() == {"Row", "customer id"}
        assert witness.facts["customer id"] == customer
        assert set(witness.items) == {f"plan={plan}", f"area={area}"}


def test_a_card_speaks_in_conditions_and_says_which_some_members_miss(analyse, draw):
    found = analyse("objects?dataset=joblog").fetch(OBJECTS)
    physics = summarise_object_cluster(found, 1)
    assert physics.title.startswith("project is physics, request.tags is python, ")
    assert physics.size == "1,944 objects (32%)"
    assert [text for text, *_ in physics.partly_met] == [
        "request.tags is python",
        "run.seconds is 880–920",
    ]
    assert physics.traits[0] == ("site is Geneva", pytest.approx(0.96, abs=0.01), 2617 / 6000)
    assert links(draw("objects?dataset=joblog&stage=clusters"))["profile"].page == "clusters"


def test_the_panel_gives_no_odds_for_an_effect_of_picking_members(draw, upload, tmp_path):
    rows = [f"a{at % 4},b{at // 4 % 4}" for at in range(3200)]
    (file := tmp_path / "independent.csv").write_text("\n".join(["left,right", *rows]))
    pair = f"objects?dataset={upload(file)}&layout=table&stage=rules&view=left&view=right"
    page = draw(f"{pair}&rules_of=1%2B5&when=left%3Da1&then=right%3Db0")
    assert "No rule here stands clearly above chance" in page
    assert ("true by itself" in page, "in a million" in page) == (True, False)


def test_rows_within_a_tolerance_are_not_said_to_have_the_left_side(draw):
    rule = "when=project%3Dphysics&when=site%3DGeneva&then=run.status%3Ddone&evidence=supporting"
    page = draw(f"{RULES}&object_tolerance=1&object_min_support=0.2&{rule}")
    assert ("within the tolerance" in page, "These have" in page) == (True, False)
