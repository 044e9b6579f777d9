"""Downloads, and every page and command on imported rules."""

import csv
import io
import json

import pytest

from ruleatlas.cli import main
from ruleatlas.components import create_app, download
from ruleatlas.components.pages import PAGES
from ruleatlas.core import mine, read
from ruleatlas.core.pipeline import CLUSTER, SELECT
from ruleatlas.core.saving.identity import cluster_keys, rule_key
from ruleatlas.service.storage.job_table import OWN_FAULT
from ruleatlas.service.storage.notes import CLUSTER_NOTE, NAME, RULE_NOTE, Subject
from tests.calling import DRAWING, save
from tests.core.rule_import import foreign


@pytest.fixture(scope="module")
def client(store):
    return create_app(store).server.test_client()


@pytest.fixture(scope="module")
def rules_file(shop_file, tmp_path_factory):
    file = tmp_path_factory.mktemp("files") / "arules.csv"
    file.write_text(foreign.arules(mine(read(shop_file), 0.015, 0.3, max_consequent=2)))
    return file


def test_files_carry_the_analysts_names_and_notes(store, client, draw, analyse, upload, shop_file):
    dataset = upload(shop_file)
    view = f"dataset={dataset}&min_confidence=0.11&columns=phi"
    assert client.get(f"/report.html?{view}").status_code == 404  # and starts no job
    draw(f"export?{view}")
    clusters = analyse(f"export?{view}").fetch(CLUSTER)
    second = Subject(cluster_keys(clusters)[1], "", "")
    store.notes.write(dataset, NAME, second, "=Weekend <kit>")
    store.notes.write(dataset, CLUSTER_NOTE, second, "Ask the buyer")
    rule = Subject(rule_key(clusters.rules[0]), "", "")
    store.notes.write(dataset, RULE_NOTE, rule, "Seen in May")

    def rows(address):
        return list(csv.DictReader(io.StringIO(client.get(address).text)))

    bundle = rows(f"/bundles.csv?{view}")[1]
    assert (bundle["name"], bundle["note"]) == ("'=Weekend <kit>", "Ask the buyer")
    named = [row["cluster"] for row in rows(f"/rules.csv?{view}&with_clusters=true") if row["name"]]
    assert named == ["2"] * (clusters.groups == 1).sum()
    report = client.get(f"/report.html?{view}")
    assert report.headers["Content-Disposition"] == "attachment"
    for words in ("=Weekend &lt;kit&gt;", "Ask the buyer", "Seen in May"):
        assert words in report.text


@pytest.mark.usefixtures("patient")
def test_a_guest_gets_the_files_but_no_recipe(store, client, draw):
    view = "dataset=penguins&min_support=0.2"
    draw(f"export?{view}")
    base = f"/shared/{store.library.links.make(save(store, 'Birds', f'rules?{view}')).secret}/"
    page = client.post(base + DRAWING, json={"address": "export"}).text
    assert "Download the report" in page
    assert "Copy as" not in page
    for name in ("report.html", "bundles.csv", "rules.pmml"):
        # A saved analysis has its reading spelled out, which shows in the report's last lines.
        guests, owners = (client.get(x).text for x in (base + name, f"/{name}?{view}"))
        assert guests.partition("To repeat it")[0] == owners.partition("To repeat it")[0]
        assert "Gentoo" in client.get(base + name).text


def test_rules_can_be_taken_even_where_clustering_fails(client, draw):
    view = "dataset=penguins&rules=all&min_support=0&k=1001&similarity=items"
    page = draw(f"export?{view}")
    assert "Lower k" in page
    assert "with_clusters=False" in page
    assert client.get(f"/rules.csv?{view}&with_clusters=False").status_code == 200
    assert "No rules to show" in draw("export?dataset=penguins&min_support=0.99")


def test_the_page_offers_no_workbook_that_it_would_refuse(client, draw, monkeypatch):
    view = "dataset=penguins&rules=all"
    assert "rules.xlsx" in draw(f"export?{view}")
    monkeypatch.setattr(download, "MOST_PAGE_SHEET_CELLS", 140)
    page, answer = draw(f"export?{view}"), client.get(f"/rules.xlsx?{view}")
    assert "rules.xlsx" not in page
    assert "up to 10 rules" in page
    assert "up to 10 rules" in answer.text
    assert client.get(f"/rules.parquet?{view}").is_streamed


@pytest.mark.parametrize("page", sorted(PAGES.keys() - {"objects"}))  # it takes no baskets
def test_every_page_takes_imported_rules(draw, analyse, upload, shop_file, rules_file, page):
    alone, dataset = f"dataset={upload(rules_file)}", upload(shop_file)
    recounted = f"dataset={dataset}&rules_from={upload(rules_file, to=dataset)}"
    rule = analyse(f"rules?{alone}").fetch(SELECT)[0]
    opened = "&".join([*(f"when={x}" for x in rule[0]), *(f"then={x}" for x in rule[1])])
    assert "That did not work" not in draw(f"{page}?{recounted}&cluster=1&{opened}")
    for more in ("", f"&rules=all&cluster=1&{opened}"):
        drawn = draw(f"{page}?{alone}{more}")
        assert OWN_FAULT not in drawn
        assert "0.0% of transactions" not in drawn
        if page in ("findings", "segments"):
            assert "needs the transactions" in drawn
        else:
            assert "That did not work" not in drawn


@pytest.mark.parametrize("command", ["mine", "cluster", "compare", "measures", "report"])
def test_commands_take_a_file_of_rules(rules_file, command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main([command, str(rules_file), "--json"])
    assert "without their transactions" in json.loads(capsys.readouterr().out)["notices"][0]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["findings"], "needs the transactions"),
        (["mine", "--sound"], "needs the transactions"),
        (["cluster", "--similarity", "transactions"], "needs the transactions"),
        (["mine", "--min-support", "0.1"], "does not apply"),
        (["mine", "--population", "table"], "rules_only does not apply to objects"),
        (["report", "-o", "nowhere/report.html"], "no folder"),
    ],
)
def test_commands_say_why_not(rules_file, arguments, words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([*arguments, str(rules_file)])
    assert words in capsys.readouterr().err


def test_a_command_never_writes_over_its_input(rules_file, tmp_path, capsys):
    (link := tmp_path / "link.csv").symlink_to(rules_file)
    both = str(tmp_path / "out.csv")
    for outputs in (["-o", str(link)], ["-o", both, "--bundles", both]):
        with pytest.raises(SystemExit, match="2"):
            main(["cluster", str(rules_file), *outputs])
        assert "would be lost" in capsys.readouterr().err


def test_a_file_of_rules_has_the_tables_order_and_its_sort_column(client, draw):
    view = "dataset=penguins&rules=all&min_support=0.2&columns=lift&sort=-phi"
    draw(f"export?{view}")
    rows = csv.DictReader(io.StringIO(client.get(f"/rules.csv?{view}").text))
    scores = [float(row["phi"]) for row in rows]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > scores[-1]
