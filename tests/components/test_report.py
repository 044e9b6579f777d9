import hashlib
import json
import re
import shlex
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from ruleatlas.cli import main
from ruleatlas.components.notes import ClusterRemark
from ruleatlas.components.report import contents, write_report
from ruleatlas.components.report.document import document
from ruleatlas.core import SettingError, findings, mine, read, themes
from ruleatlas.core.pipeline import CLUSTER
from ruleatlas.core.pipeline.report import ReportSettings
from ruleatlas.core.pipeline.run import Run
from ruleatlas.core.summaries.clusters import summarise
from ruleatlas.service.storage.datasets import SAMPLES
from tests.core.export.awkward import NAMES
from tests.core.finding_search.making import planted, two_stores
from tests.core.rule_import import foreign
from tests.core.taxonomy.orders import write_orders
from tests.examples import shop, shuffled, write_baskets

WHOLE = {"with_details": True, "with_appendix": True}


class Report(HTMLParser):
    """What a reader sees, by section, and every tag and address in the file."""

    def __init__(self, path):
        super().__init__()
        self.sections, self.tags, self.addresses, self.ids = {"": ""}, set(), [], set()
        self._place, self._is_code = "", False
        self.feed(path.read_text().partition("<script>")[0])

    def handle_starttag(self, tag, attributes):
        attributes, self._is_code = dict(attributes), tag == "style"
        self.tags.add(tag)
        self.ids.add(attributes.get("id"))
        self.addresses += [attributes[name] for name in ("href", "src") if name in attributes]
        if tag == "section":
            self._place = attributes["id"]
            self.sections[self._place] = ""

    def handle_data(self, data):
        self.sections[self._place] += "" if self._is_code else data


@pytest.fixture
def report(tmp_path):
    def report(source, **settings):
        write_report(source, tmp_path / "report.html", **WHOLE | settings)
        return Report(tmp_path / "report.html")

    return report


def test_it_holds_the_findings_the_themes_and_how_it_was_made(report, shop_file):
    made, data = report(shop_file, title="Spring range"), read(shop_file)
    clusters, labels = themes(data)
    assert "Spring range" in made.sections[""]
    assert all(one.sentence in made.sections["findings"] for one in findings(data).together[:8])
    assert all(one.title in made.sections[""] for one in findings(data).together[:5])
    for one in summarise(clusters, labels):
        assert f"{one.transactions:,} baskets" in made.sections["clusters"]
        assert f"{one.number}{one.title}{one.details['line_share']:.0%}" in made.sections[""]
    assert {"best", "measures"} < made.sections.keys()
    assert hashlib.sha256(shop_file.read_bytes()).hexdigest() in made.sections["method"]
    assert str(clusters.rules.thresholds) in made.sections["method"]
    assert str(shop_file.parent) not in "".join(made.sections.values())
    assert {address.removeprefix("#") for address in made.addresses} - made.ids == {"data:,"}


def test_its_own_command_makes_it_again(shop_file, tmp_path, monkeypatch, capsys):
    first, second = tmp_path / "first.html", tmp_path / "second.html"
    settings = {"min_support": 0.02, "k": 4, "title": "Tom's $HOME", "threshold": 0.9, "top": 3}
    write_report(shop_file, first, **WHOLE | settings)
    command = Report(first).sections["method"].partition("To repeat it")[2].partition("Mined")[0]
    monkeypatch.chdir(shop_file.parent)
    main([*shlex.split(command)[1:], "-o", str(second), "--json"])
    assert json.loads(capsys.readouterr().out)["report"] == str(second)
    # Only the first has a notice that a threshold was chosen from the data.
    before = [file.read_text().rpartition('<ul class="notices')[0] for file in (first, second)]
    assert before[0] == before[1]
    assert "--min-confidence 0.1" in command


def test_a_report_can_be_short_and_examples_bring_their_findings(tmp_path):
    orders, path = write_orders(tmp_path / "orders.csv"), tmp_path / "report.html"
    short = {"with_details": False, "with_appendix": False}
    write_report(orders, path, **short)
    made = Report(path)
    assert "clusters" in made.sections
    assert not {"findings", "method", "best", "cluster-1"} & made.ids
    write_report(orders, path, with_transactions=True, **short)
    assert "order " in Report(path).sections["findings"]


def test_it_holds_transactions_only_when_asked(report, tmp_path):
    baskets = [basket | {f"receipt {number}"} for number, basket in enumerate(shop(0))]
    file = write_baskets(tmp_path / "shop.csv", baskets)
    report(file, layout="basket")
    assert "receipt " not in (tmp_path / "report.html").read_text()
    assert "receipt " in report(file, layout="basket", with_transactions=True).sections["findings"]


def test_no_notice_quotes_a_row_of_the_file(report, tmp_path):
    file = write_orders(tmp_path / "orders.csv")
    file.write_text("Orders of Jane Doe\n" + file.read_text())
    assert "Jane Doe" in " ".join(write_report(file, tmp_path / "report.html"))
    assert "Jane Doe" not in (tmp_path / "report.html").read_text()


def test_examples_have_their_id_and_nothing_else_about_them(report, tmp_path):
    made = report(write_orders(tmp_path / "orders.csv"), with_transactions=True)
    numbers = re.findall(r"order (\d+): (\w+ \w), (\w+ \w)", made.sections["findings"])
    baskets = shop(0, 1500)
    assert len(numbers) == 24
    assert all(set(items) <= baskets[int(number)] for number, *items in numbers)
    assert not re.search(r"shop \d", made.sections["findings"])
    assert "1 Jan 2026 to 28 Jan 2026" in made.sections[""]


def test_the_best_rules_have_their_own_figures_and_no_cluster_fills_the_list(shop_file, tmp_path):
    run = Run(shop_file, {"min_support": 0.02, "k": 3})
    clusters, expected = run.fetch(CLUSTER), set()
    for rule, group in zip(clusters.rules, clusters.groups, strict=True):
        figures = (rule.n_ab, f"{rule.n_ab / rule.n_a:.1%}")
        expected.add(tuple(map(str, (group + 1 or "", *map(" &amp; ".join, rule[:2]), *figures))))
    write_report(shop_file, tmp_path / "report.html", **WHOLE | run.given)
    body = (tmp_path / "report.html").read_text().partition("<tbody>")[2].partition("</tbody>")[0]
    rows = [
        re.sub("<.*?>", "", row.replace("</td>", "|")).split("|") for row in body.split("</tr>")
    ]
    assert {tuple(row[:5]) for row in rows[:-1]} <= expected
    assert max(Counter(row[0] for row in rows).values()) == 2


def test_a_cluster_that_the_analyst_named_is_described_however_low_it_ranks(shop_file):
    run = Run(shop_file, {"min_support": 0.015, "min_confidence": 0, "k": 15})
    usual = contents.Report(run, ReportSettings())
    last = usual.order[-1]
    assert f'id="cluster-{last + 1}"' not in document(usual)
    named = replace(usual, cluster_remarks={last: ClusterRemark("Odds and ends")})
    assert f'id="cluster-{last + 1}"' in document(named)


def test_a_report_on_some_objects_says_which(report):
    made = report(SAMPLES[2].path, population="1", tolerance=1)
    assert re.search(r"counted among object cluster 1 \(.*with tolerance 1", made.sections[""])
    assert all("misses a little" in made.sections[key] for key in ("clusters", "best"))


def test_users_text_stays_text(report):
    renamed = {f"{theme} {part}": None for theme in ("tea", "pasta", "paint") for part in "abc"}
    renamed = dict(zip(renamed, NAMES[-9:], strict=True))
    baskets = [[renamed.get(item, item) for item in basket] for basket in shop(0)]
    made = report(baskets, title="</title><b onclick=x>", algorithm="communities")
    assert all(name in made.sections["clusters"] for name in renamed.values())
    assert "</title><b onclick=x>" in made.sections[""]
    assert made.tags.isdisjoint({"img", "script", "r"})


def test_it_says_when_nothing_holds(report):
    made = report(shuffled(shop(0), 0))
    assert "Nothing holds" in made.sections["findings"]
    assert "Nothing beats chance" in made.sections["clusters"]
    assert "theme's share" not in made.sections[""]


def test_no_rules_make_a_short_report_with_no_script(report, shop_file, tmp_path):
    made = report(shop_file, min_support=0.9)
    assert "no rules to group" in made.sections["clusters"]
    assert "<script" not in (tmp_path / "report.html").read_text()


def test_rules_without_transactions_say_what_is_missing(report, shop_file, tmp_path):
    (file := tmp_path / "rules.csv").write_text(foreign.arules(mine(read(shop_file), 0.02)))
    made = report(file, with_transactions=True)
    assert "needs the transactions" in made.sections["findings"]
    assert "In " not in made.sections["clusters"]
    assert "Rules from arules" in made.sections["method"]


def test_it_takes_rules_as_they_are(report, shop_file):
    rules = mine(read(shop_file), 0.02)
    assert f"Of the {len(rules)} rules" in report(rules, themes=False, k=3).sections["best"]


def test_themes_have_their_share_of_the_sales_and_rank_by_it(report, tmp_path):
    made = report(file := write_orders(tmp_path / "orders.csv"), rank_by="value").sections
    dearest = summarise(*themes(read(file))).ranked("value")[0]
    share = dearest.details["own_value"] / read(file).amounts.values.sum()
    assert dearest.title.startswith("Paint")
    assert f"share of the sales.{dearest.number}{dearest.title}{share:.0%}" in made[""]
    assert made["clusters"].index(dearest.title) < made["clusters"].index("Pasta")


def test_places_are_named_for_what_differs_there(report):
    made = report(two_stores(planted(shop(0), [{"item 1"}], 600), shop(1)))
    assert re.search(r"North3,000[^–]*item 1.*South3,000.*item 1", made.sections["places"])


@pytest.mark.parametrize(
    ("name", "settings"), [("r.pdf", {}), ("r.html", {"titel": "x"}), ("r.html", {"top": 0})]
)
def test_bad_settings_are_refused_before_the_file_is_read(tmp_path, name, settings):
    with pytest.raises(SettingError):
        write_report(tmp_path / "missing.csv", tmp_path / name, **settings)


def test_a_setting_with_no_effect_is_refused(report, shop_file):
    data = read(shop_file)
    with pytest.raises(SettingError, match="layout does not apply"):
        report(data, layout="table")
    with pytest.raises(SettingError, match=r"min_support does not apply.*set where"):
        report(mine(data, 0.02), min_support=0)
