import csv
import math
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from ruleatlas.core import (
    InputError,
    LimitError,
    SettingError,
    cluster,
    mine,
    read,
    themes,
    write_bundles,
    write_rules,
)
from ruleatlas.core.data.cell_text import members
from ruleatlas.core.export import RULE_FORMATS, Table, batches, files, write
from ruleatlas.core.taxonomy.topics import topics
from tests.core.export.awkward import NAMES, awkward_rules
from tests.core.taxonomy.orders import write_orders
from tests.examples import BUNDLES, as_data, shop


def rows_of(path):
    if path.suffix == ".parquet":
        return pd.read_parquet(path).to_dict("records")
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    titles, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(titles, row, strict=True)) for row in rows]


def names_in(cell):
    return tuple(members(cell or "") if isinstance(cell, str | None) else cell)


@pytest.fixture(params=["csv", "xlsx", "parquet"])
def path(request, tmp_path):
    return tmp_path / f"out.{request.param}"


def test_a_table_holds_each_rule_with_its_measures_cluster_and_label(path, monkeypatch):
    monkeypatch.setattr(batches, "_CELLS_PER_BATCH", 1000)
    clusters = cluster(awkward_rules(), k=4)
    rules, labels = clusters.rules, clusters.label("distinctive")
    write_rules(clusters, path, ["phi", "count", "improvement"], labels)
    rows = rows_of(path)
    assert list(rows[0])[6:10] == ["phi", "improvement", "cluster", "label"]
    for index, (row, rule) in enumerate(zip(rows, rules, strict=True)):
        sides = (tuple(map(str.strip, names_in(row[side]))) for side in rule._fields[:2])
        assert (*sides, *(int(row[count]) for count in rule._fields[2:])) == rule
        group = clusters.groups[index]
        assert int(row["cluster"]) == group + 1
        assert len(names_in(row["label"])) == (len(labels[group].leading) if group >= 0 else 0)
    for key in ("phi", "improvement"):
        assert [float(row[key]) for row in rows] == pytest.approx(rules.measure(key))


def test_no_name_runs_in_a_spreadsheet(tmp_path):
    for ending in ("csv", "xlsx"):
        write(Table.of("Names", {"name": NAMES}), tmp_path / f"names.{ending}")
    cells = [cell for (cell,) in openpyxl.load_workbook(tmp_path / "names.xlsx").active.rows][1:]
    assert [cell.value.strip() for cell in cells] == list(NAMES)
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    texts = [row["name"] for row in rows_of(tmp_path / "names.csv")]
    assert texts == ["'" * (name[0] in "=+-@") + name for name in NAMES]


def test_only_a_csv_that_needs_it_has_a_byte_order_mark(tmp_path):
    for name, start in (("tea", b"name"), ("thé", b"\xef\xbb\xbfname")):
        write(Table.of("Names", {"name": [name]}), tmp_path / "out.csv")
        assert (tmp_path / "out.csv").read_bytes().startswith(start)


def test_infinite_and_undefined_values_are_kept_apart(path):
    write(Table.of("Values", {"row": [1, 2, 3], "x": [math.inf, math.nan, 0.1]}), path)
    values = [float("nan" if row["x"] is None else row["x"]) for row in rows_of(path)]
    np.testing.assert_equal(values, [math.inf, math.nan, 0.1])


def test_bundles_are_the_themes(path, shop_file):
    clusters, labels = themes(read(shop_file))
    write_bundles(clusters, path, labels)
    rows = rows_of(path)
    assert [names_in(row["label"]) for row in rows] == [label.leading for label in labels]
    assert [int(row["transactions"]) for row in rows] == clusters.coverage.tolist()
    assert all(bundle in [set(names_in(row["items"])[:3]) for row in rows] for bundle in BUNDLES)


def test_a_bundles_figures_are_those_of_its_own_rules(tmp_path):
    baskets, data = shop(0, 1500), read(write_orders(tmp_path / "orders.csv"))
    clusters = cluster(mine(data, 0.02, 0.2, 2), "items", "pam", 3)
    assert -1 in clusters.groups
    write_bundles(clusters, tmp_path / "bundles.parquet")
    write_rules(clusters, tmp_path / "rules.parquet")
    listed, topic = rows_of(tmp_path / "rules.parquet"), topics(clusters, clusters.label())
    assert [row["topic"] for row in listed] == [[*topic, ""][one] for one in clusters.groups]
    for one, row in enumerate(rows_of(tmp_path / "bundles.parquet")):
        own = clusters.rules[clusters.groups == one]
        itemsets = [{*rule.antecedent, *rule.consequent} for rule in own]
        covered = [basket for basket in baskets if any(items <= basket for items in itemsets)]
        value = sum(90.5 if "paint" in item else 1.5 for basket in covered for item in basket)
        assert (row["rules"], row["transactions"]) == (len(own), len(covered))
        assert (row["share"], row["value"]) == pytest.approx((len(covered) / 1500, value))
        assert set(row["items"]) == set().union(*itemsets)
        assert row["typical_rule"] in map(str, own)


def test_a_cell_too_long_for_excel_shows_that_it_was_cut(tmp_path):
    write(Table.of("Names", {"name": ["x" * 40_000]}), tmp_path / "out.xlsx")
    assert rows_of(tmp_path / "out.xlsx") == [{"name": "x" * 32_766 + "…"}]


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (path := tmp_path / "out.csv").touch(0o600)
    write(Table.of("Names", {"name": ["tea"]}), path)
    assert (path.stat().st_mode & 0o777, rows_of(path)) == (0o600, [{"name": "tea"}])


def test_pmml_stays_valid_where_a_name_has_a_control_character(tmp_path):
    write_rules(mine(as_data([{"a\x01b", "c"}] * 2)), tmp_path / "out.pmml")
    items = ElementTree.parse(tmp_path / "out.pmml").findall(".//{*}Item")
    assert [item.get("value") for item in items] == ["a\ufffdb", "c"]


@pytest.mark.parametrize("ending", RULE_FORMATS)
def test_no_rules_make_a_valid_file(tmp_path, ending):
    clusters, path = cluster(mine(as_data([{"a"}, {"b"}]), 1, 1)), tmp_path / f"out.{ending}"
    write_rules(clusters, path)
    if ending == "pmml":
        assert ElementTree.parse(path).find("{*}AssociationModel").get("numberOfRules") == "0"
    else:
        assert rows_of(path) == []
        write_bundles(clusters, path)
        assert rows_of(path) == []


def test_pmml_holds_the_rules(tmp_path):
    rules = awkward_rules()
    write_rules(rules, tmp_path / "out.pmml")
    model = ElementTree.parse(tmp_path / "out.pmml").find("{*}AssociationModel")
    items = {item.get("id"): item.get("value") for item in model.findall("{*}Item")}
    sets = {
        itemset.get("id"): tuple(items[member.get("itemRef")] for member in itemset)
        for itemset in model.findall("{*}Itemset")
    }
    listed = model.findall("{*}AssociationRule")
    sides = [(sets[rule.get("antecedent")], sets[rule.get("consequent")]) for rule in listed]
    assert sides == [rule[:2] for rule in rules]
    for key in ("support", "confidence", "lift"):
        assert [float(rule.get(key)) for rule in listed] == rules.measure(key).tolist()
    assert all(int(one.get("numberOfItems")) == len(one) for one in model.findall("{*}Itemset"))
    stated = [int(model.get(f"numberOf{part}")) for part in ("Items", "Itemsets", "Rules")]
    assert stated == [len(items), len(sets), len(rules)]


def test_a_refusal_leaves_the_earlier_file_as_it_was(tmp_path, monkeypatch):
    rules, path = awkward_rules(), tmp_path / "out.xlsx"
    path.write_text("earlier")
    monkeypatch.setattr(files, "MOST_SHEET_ROWS", len(rules) - 1)
    with pytest.raises(LimitError, match="Choose CSV or Parquet"):
        write_rules(rules, path)
    with pytest.raises(SettingError, match="Did you mean lift"):
        write_rules(rules, path, ["lfit"])
    with pytest.raises(SettingError, match=r"must end in \.csv"):
        write_rules(rules, tmp_path / "out.doc")
    with pytest.raises(InputError, match="result of mine or cluster"):
        write_rules(rules.data, path)
    with pytest.raises(InputError, match="result of cluster, not Rules"):
        write_bundles(rules, path)
    own = cluster(rules, k=2).label()
    for labels in (cluster(rules, k=3).label(), replace(own, labels=own.labels[::-1]), "medoid"):
        with pytest.raises(InputError, match="not these clusters' labels"):
            write_bundles(cluster(rules, k=2), path, labels)
    with pytest.raises(InputError, match="Cannot write"):
        write_rules(rules, path / "out.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_writing_csv_does_not_wait_for_pandas(shop_file, tmp_path):
    code = "import sys; from ruleatlas.cli import main; main(); assert 'pandas' not in sys.modules"
    command = [sys.executable, "-c", code, "mine", shop_file, "-o", tmp_path / "out.csv"]
    subprocess.run(command, check=True, capture_output=True)
