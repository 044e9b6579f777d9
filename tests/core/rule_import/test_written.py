"""Files that arules and mlxtend themselves wrote, by the scripts in written/."""

from pathlib import Path

import pytest

from ruleatlas.core import InputError, mine, read, read_rules
from ruleatlas.core.rule_import import holds_rules
from tests.core.reading.writing import workbook

WRITTEN = Path(__file__).parent / "written"
RULES = sorted([*WRITTEN.glob("arules*"), *WRITTEN.glob("mlxtend*")])
REFUSED = sorted(WRITTEN.glob("refused*"))
PRINTED = {
    "Weka": "Best rules found:\n\n 1. tea=t 8 ==> jam=t 7    <conf:(0.88)> lift:(1.2)\n",
    "SPMF": "1 2 ==> 3 #SUP: 4 #CONF: 0.8\n1 ==> 3 #SUP: 5 #CONF: 0.7\n",
    "SPMF's itemsets": "1 2 #SUP: 4\n1 3 #SUP: 5\n",
    "efficient-apriori": "{tea} -> {jam} (conf: 0.800, supp: 0.400, lift: 1.600, conv: 2.500)\n",
}


@pytest.fixture(scope="module")
def mined():
    data = read(WRITTEN / "baskets.txt", separator="semicolon")
    return mine(data, min_support=0.15, min_confidence=0.6)


@pytest.mark.parametrize("file", RULES, ids=lambda file: file.name)
def test_rules_are_those_that_we_mine(mined, file):
    assert len(mined) > 5
    assert holds_rules(file)
    assert list(read_rules(file)) == list(read_rules(file, mined.data)) == list(mined)
    with pytest.raises(InputError, match="holds rules"):
        read(file)


@pytest.mark.parametrize("source", [*REFUSED, *PRINTED], ids=lambda source: Path(source).name)
def test_what_cannot_be_imported_is_not_mined_either(source, tmp_path):
    if source in PRINTED:
        (tmp_path / "printed").write_text(PRINTED[source])
        source = tmp_path / "printed"
    with pytest.raises(InputError, match="holds rules"):
        read(source)
    with pytest.raises(InputError, match=r"No rules were found|Export the rules again"):
        read_rules(source)


@pytest.mark.parametrize("side", ["[{}]", "({},)", "frozenset({{{}}})", "[np.int64({})]"])
def test_numbered_items(side):
    rows = [{"lhs": side.format("7, 10" if "np" not in side else "7), np.int64(10")}]
    rows[0] |= {"rhs": side.format(3), "support": 0.4, "confidence": 0.8, "lift": 1.6}
    assert read_rules(rows, transaction_count=10)[0][:2] == (("10", "7"), ("3",))


def test_rules_in_a_sheet_or_a_frame_are_not_mined(mined, tmp_path):
    rows = [["Premises", "Conclusion", "Support", "Confidence"], ["tea", "jam", 0.4, 0.8]]
    (tmp_path / "book").write_bytes(workbook(rules=[["Our rules"], *rows]))
    for source in (tmp_path / "book", mined.to_frame()):
        with pytest.raises(InputError, match="holds rules"):
            read(source)


def test_a_table_with_such_titles_can_still_be_read():
    lines = ["lhs,rhs,support", *["left,right,yes", "right,left,no"] * 5]
    assert len(read(lines, rules_only=False)) == 10
