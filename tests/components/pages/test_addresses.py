"""Pages are functions of the address, so most of their cases need no browser."""

import json
import random
import re

import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from ruleatlas.components import create_app
from ruleatlas.components.analysis import Analysis
from ruleatlas.components.navigation import navigation
from ruleatlas.components.page_words import for_page
from ruleatlas.components.pages import PAGES
from ruleatlas.components.router import draw_page
from ruleatlas.components.view import DECLARED, View
from ruleatlas.core import mine, read, select
from ruleatlas.core.data.formulas.catalogue import MEASURES
from ruleatlas.core.figures.rules import plotted_rows, support_by_confidence
from ruleatlas.core.pipeline import CLUSTER, COMPARE, LABEL
from ruleatlas.service.storage.datasets import SAMPLES
from ruleatlas.service.storage.job_table import OWN_FAULT
from tests.processes import ROOT


@pytest.fixture
def draw(store, patient):
    return lambda address: to_json_plotly(
        draw_page(Analysis(store, View.parse(address).usable()[0]))
    )


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("nowhere", "no such page"),
        ("rules", "No data yet"),
        ("data?dataset=gone", "not here"),
        ("clusters?dataset=penguins&algorithm=pam&min_support=0.9", "gives some"),
        ("compare?dataset=penguins&search=walrus", "No rule passes"),
        ("rules?dataset=penguins&max_rules=10", "fits"),
        ("clusters?dataset=penguins&algorithm=pam&cluster=999", "A cluster covers"),
        ("clusters?dataset=penguins&k=1&algorithm=single&cluster=1", "Most typical rule"),
        ("clusters?dataset=grocery&k=5&similarity=items&cluster=0", "share nothing"),
        ("clusters?dataset=penguins&algorithm=pam&labels=sahar", "(in "),
        ("clusters?dataset=penguins&cluster=1&table_where=lfit>2", "Did you mean lift"),
        ("clusters?dataset=penguins&k=5000", "k was lowered"),
        ("measures?dataset=penguins&require_right=sex%3Dmale", "Undo: Right side has one of: sex"),
        ("clusters?dataset=grocery&algorithm=communities", "24 clusters"),
        ("findings?dataset=grocery&level=department", "Undo: Items are replaced"),
        ("findings?dataset=penguins&population=1", "Undo: Rules of object cluster 1"),
        ("measures?dataset=penguins&over=99", "no cluster 99"),
        ("measures?dataset=penguins&over=2&method=spearman", "measures fall into"),
    ],
)
def test_states(draw, address, words):
    assert words in draw(address)


@pytest.mark.parametrize("seed", range(60))
def test_an_address_edited_by_hand_never_faults(draw, seed):
    rng, query = random.Random(seed), {"dataset": ["penguins"]}
    for name in rng.sample([name for name in DECLARED if name != "dataset"], 3):
        declared = DECLARED[name]
        fitting = {bool: ["true", "false"], int: ["1", "2", "3"], float: ["0.1", "0.3", "1"]}
        choices = list(declared.choices or fitting.get(declared.kind, ["species", "sex=male"]))
        query[name] = [rng.choice(choices if rng.random() < 0.85 else ["-1", "1e999", "<é>"])]
    page = draw(View(rng.choice(list(PAGES)), query).link())
    assert "H1" in page or "That did not work" in page
    assert OWN_FAULT not in page


WITH_LITTLE_TO_SHOW = {
    "random pairs": lambda r, n: f"{n // 2},{r.choice(['tea', 'jam', 'rye', 'ham'])},S{n // 300}",
    "no rules": lambda r, n: f"{n},{r.choice(['tea', 'jam', 'rye', 'ham'])},S{n // 300}",
    "one pair": lambda r, n: f"{n // 2},{['tea', 'jam', f'a{n}', f'b{n}'][n % 4]},S{n // 300}",
}


@pytest.mark.parametrize("kind", WITH_LITTLE_TO_SHOW)
def test_every_page_draws_data_that_has_little_to_show(draw, upload, tmp_path, kind):
    rng, file = random.Random(0), tmp_path / "orders.csv"
    lines = (WITH_LITTLE_TO_SHOW[kind](rng, number) for number in range(600))
    file.write_text("\n".join(["order_id,product,store", *lines]))
    address = f"dataset={upload(file)}&layout=long"
    assert [key for key in PAGES if "That did not work" in draw(f"{key}?{address}")] == []


def test_every_page_has_an_icon():
    assert [key for key in PAGES if not (ROOT / f"assets/icons/{key}.svg").exists()] == []


def test_a_page_names_no_filter_that_it_ignores(draw):
    assert "Undo" not in draw("findings?dataset=penguins&search=gentoo")


def test_a_thinned_scatter_keeps_the_extremes(shop_file):
    rules = mine(read(shop_file))
    rows = plotted_rows(rules)
    assert len(rows) <= 1606 < len(rules)
    for key in ("support", "confidence", "lift"):
        drawn, everything = rules.measure(key, rows), rules.measure(key)
        assert (drawn.min(), drawn.max()) == (everything.min(), everything.max())


def test_the_download_is_the_views_rules(store, draw):
    view = "dataset=penguins&rules=all&search=gentoo&columns=phi"
    draw(f"rules?{view}")
    client = create_app(store).server.test_client()
    lines = client.get(f"/rules.csv?{view}").text.splitlines()
    assert (
        lines[0] == "antecedent,consequent,n,n_a,n_b,n_ab,phi,lift"
    )  # and the column it is sorted by
    assert len(lines) - 1 == len(select(mine(read(SAMPLES[2].path)), search="gentoo"))
    assert client.get("/rules.csv").status_code == 404


@pytest.mark.parametrize("threshold", [0.01, 0.85])
def test_no_figure_of_a_million_rules_passes_a_megabyte(draw, threshold):
    view = f"dataset=mushroom&rules=all&min_support=0.03&min_confidence=0&threshold={threshold}"
    tabs = ("best&top=100&axes=others", "distributions", "matrix&pair=lift&pair=phi")
    for address in [f"rules?{view}", *(f"measures?{view}&tab={tab}" for tab in tabs)]:
        sizes = []
        json.loads(draw(address), object_hook=lambda part, sizes=sizes: note_size(part, sizes))
        assert 0 < max(sizes) < 1_000_000
    assert re.search(r"1,\d{3},\d{3} rules", draw(f"rules?{view}"))


def note_size(part, sizes):
    if "figure" in part and "config" in part:
        sizes.append(len(json.dumps(part["figure"])))
    return part


def test_bad_values_are_set_aside_one_by_one():
    view, faults = View.parse("rules?k=many&where=lift>2&where=lfit>2&search=tea").usable()
    assert view.options == {"where": ("lift>2",), "search": "tea"}
    assert len(faults) == 2


def test_a_clusters_number_does_not_outlive_its_page():
    assert View.parse("measures?k=8&over=7&rule=3").on("clusters").link() == "clusters?k=8"


def test_the_scatter_is_a_valid_figure_whose_names_stay_text():
    rules = mine(read([["<b>tea</b>", "jam & rye"]] * 3 + [["oil"]]), min_support=0.5)
    (points,) = go.Figure(support_by_confidence(rules)).data
    assert points.text[0] == "&lt;b&gt;tea&lt;/b&gt;<br>⇒ jam &amp; rye<br>lift 1.33"
    assert View.parse(f"rules?{points.customdata[0]}")["then"] == ("jam & rye",)


def links(page, text):
    found = []
    json.loads(page, object_hook=lambda part: found.append(part) or part)
    return [part["href"] for part in found if part.get("children") == text and "href" in part]


@pytest.mark.parametrize("over", ["mined", "filtered", "2"])
def test_the_advice_on_measures_ranks_the_rules_that_were_studied(store, draw, over):
    page = draw(f"measures?dataset=grocery&over={over}")
    studied = int(re.search(r"On these ([\d,]+) rules", page)[1].replace(",", ""))
    (address,) = links(page, "Rank the rules this way")
    draw(address)
    question = {"address": address, "sort": View.parse(address)["sort"], "start": 0}
    rows = create_app(store).server.test_client().post("/rows", json=question).json
    assert rows["count"] == studied


def test_rows_need_no_cluster(store, draw):
    draw("clusters?dataset=penguins")
    question = {"address": "clusters?dataset=penguins", "sort": "-lift", "start": 0}
    assert create_app(store).server.test_client().post("/rows", json=question).json["rows"]


@pytest.mark.parametrize("page", ["rules", "clusters", "measures", "compare", "findings"])
@pytest.mark.parametrize("settings", ["", "min_support=0.9", "max_rules=10", "min_confidence=1"])
def test_pages_show_no_internal_name(draw, page, settings):
    texts = []
    json.loads(
        draw(f"{page}?dataset=penguins&{settings}"),
        object_hook=lambda part: texts.append(part.get("children")),
    )
    flat = [one for text in texts for one in (text if isinstance(text, list) else [text])]
    words = {
        word for text in flat if isinstance(text, str) for word in re.findall(r"\w+_\w+", text)
    }
    assert words & {*DECLARED, *MEASURES} == set()


def test_a_message_names_settings_as_their_controls_do():
    message = "min_support=0.025 fits “min_support”; raise max_rules=5,000, not my_item."
    assert for_page(message) == (
        "“Minimum support” at 2.5% fits “min_support”; raise “Rule limit” at 5,000, not my_item."
    )


@pytest.mark.parametrize(
    ("dataset", "absent"),
    [("grocery", {"objects", "segments"}), ("penguins", set()), ("joblog", set())],
)
def test_the_menu_has_only_the_pages_that_apply(draw, analyse, dataset, absent):
    draw(f"data?dataset={dataset}")
    menu = to_json_plotly(navigation(analyse(f"data?dataset={dataset}")))
    assert {key for key in PAGES if f"{key}.svg" not in menu} == absent


def test_a_compared_row_opens_the_clusters_that_it_scored(draw, analyse):
    (address,) = links(draw("compare?dataset=grocery"), "Show 10 clusters")
    trial = analyse("compare?dataset=grocery").fetch(COMPARE).best_by_k[1]
    clusters, labels = map(analyse(address).fetch, (CLUSTER, LABEL))
    assert clusters.sizes.max() / len(clusters.rules) == trial.largest_share
    assert labels.precision == trial.precision
