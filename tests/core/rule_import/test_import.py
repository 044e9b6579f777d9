import gzip
import random
from dataclasses import astuple
from functools import partial

import pytest

from ruleatlas.core import AtlasError, mine, read, read_rules, select, write_rules
from ruleatlas.core.export import RULE_FORMATS
from ruleatlas.core.rule_import import holds_rules
from tests.core.export.awkward import awkward_rules
from tests.core.rule_import import foreign
from tests.examples import as_data, random_baskets, shop

SPELLINGS = {
    "arules": foreign.arules,
    "arules by default": partial(foreign.arules, sep=" ", numbered=True),
    "arules in Europe": partial(foreign.arules, sep=";", dec=","),
    "arules without quotes": partial(foreign.arules, quote=False, numbered=True),
    "arules with spaces and no quotes": partial(
        foreign.arules, sep=" ", quote=False, numbered=True
    ),
    "arules without counts": partial(foreign.arules, count=False),
    "arules in two columns": partial(foreign.arules, split=True),
    "mlxtend": foreign.mlxtend,
    "mlxtend as lists": partial(foreign.mlxtend, spell=list),
    "mlxtend as tuples": partial(foreign.mlxtend, spell=tuple),
    "mlxtend with NumPy's texts": partial(
        foreign.mlxtend,
        spell=lambda names: f"frozenset({{{', '.join(f'np.str_({name!r})' for name in names)}}})",
    ),
    "PMML": foreign.pmml,
    "PMML from R": partial(foreign.pmml, by_r=True),
}
HEADER = "rules,support,confidence,lift,count\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "source").write_text(text)
        return tmp_path / "source"

    return save


@pytest.fixture(scope="module")
def rules():
    return awkward_rules()


def same(one, other):
    return list(one) == list(other) and (one.distinct.of_rule == other.distinct.of_rule).all()


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_programs_rules_come_in_as_they_were_mined(rules, saved, spelling):
    listed = random.Random(0).sample(list(rules), len(rules))
    file = saved(SPELLINGS[spelling](listed))
    alone, recounted = read_rules(file), read_rules(file, rules.data)
    assert holds_rules(file)
    assert same(alone, rules)
    assert same(recounted, rules)
    assert (alone.has_transactions, recounted.has_transactions) == (False, True)
    assert not any("approximate" in notice for notice in alone.notices)


@pytest.mark.parametrize("ending", RULE_FORMATS)
def test_our_own_files_come_back(rules, tmp_path, ending):
    write_rules(rules, file := tmp_path / f"out.{ending}")
    assert holds_rules(file)
    assert same(read_rules(file), rules)
    file.write_bytes(gzip.compress(file.read_bytes()))
    assert holds_rules(file)
    assert same(read_rules(file, rules.data), rules)


def test_frames_need_no_file(rules, saved):
    for source in (
        foreign.mlxtend_frame(rules),
        rules.to_frame(),
        saved(rules.to_frame().to_csv()),
    ):
        assert same(read_rules(source), rules)


@pytest.mark.parametrize("joiner", [", ", ",", " + ", "|", " | ", "; "])
def test_sides_that_were_joined_by_hand(saved, joiner):
    rules = mine(as_data(shop(0)), 0.01, 0.3, max_consequent=2)
    file = saved(foreign.mlxtend(rules, joiner.join))
    assert same(read_rules(file), rules)
    assert same(read_rules(file, rules.data), rules)


def test_the_transactions_names_tell_the_joiner_of_a_single_rule(saved):
    file = saved("antecedents,consequents\ntea + cake,milk\n")
    rules = read_rules(file, read([["tea", "cake", "milk"]] * 2))
    assert rules[0].antecedent == ("cake", "tea")


def test_pmml_is_read_in_the_encoding_that_it_declares_or_is_given(tmp_path):
    rule, file = (("łosoś",), ("żur",), 10, 5, 4, 2), tmp_path / "rules.pmml"
    text = foreign.pmml([rule])
    file.write_text(text.replace("?>", ' encoding="ISO-8859-2"?>'), encoding="iso-8859-2")
    assert list(read_rules(file)) == [rule]
    file.write_text(text, encoding="cp1250")
    assert list(read_rules(file, encoding="cp1250")) == [rule]


def test_a_rule_that_is_listed_with_two_sets_of_figures_needs_its_transactions(saved):
    rows = ["{c} => {b},0.1,0.5,2,10", "{a} => {b},0.1,0.5,2,10", "{a} => {b},0.1,0.25,1,10"]
    file = saved(HEADER + "\n".join(rows))
    with pytest.raises(AtlasError, match="“a ⇒ b” is listed again with other figures"):
        read_rules(file)
    assert list(read_rules(file, read([["a", "b"], ["a"]]))) == [(("a",), ("b",), 2, 2, 1, 1)]


@pytest.mark.parametrize("seed", range(15))
def test_rules_are_counted_afresh_on_other_transactions(seed):
    mined, baskets = mine(as_data(random_baskets(seed)), 0, 0, 3), random_baskets(seed + 100)

    def count(names):
        return sum(basket >= set(names) for basket in baskets)

    expected = [
        (left, right, len(baskets), count(left), count(right), count(left + right))
        for left, right, *_ in mined
        if count(left + right)
    ]
    assert list(read_rules(foreign.mlxtend_frame(mined), as_data(baskets))) == expected


def test_imported_rules_filter_as_mined_ones_do(rules):
    imported = read_rules(foreign.mlxtend_frame(rules), rules.data)
    for switch in ("sound", "hide_redundant", "merge_mirrors", "variety"):
        assert list(select(imported, **{switch: True})) == list(select(rules, **{switch: True}))


@pytest.mark.parametrize(
    ("side", "names"),
    [
        ("a=1,income=$0-$40,000", ("a=1", "income=$0-$40,000")),
        ("town=Kew,Surrey,a=1", ("a=1", "town=Kew,Surrey")),
        ("[0,10),tea", ("[0,10)", "tea")),
        ("tea,mug, red", ("mug, red", "tea")),
        ("tea,1,000 pins", ("1", "000 pins", "tea")),
        ("101,205,307", ("101", "205", "307")),
    ],
)
def test_commas_in_names_are_told_by_signs(saved, side, names):
    rules = read_rules(saved(f'{HEADER}"{{{side}}} => {{z=9}}",0.1,0.5,2,10\n'))
    assert set(rules[0].antecedent) == set(names)


def test_a_name_on_the_right_keeps_its_comma_on_the_left(saved):
    listed = ["{tea} => {mug,red}", "{mug,red,tea} => {pot}"]
    rules = read_rules(saved(HEADER + "".join(f'"{rule}",0.1,0.5,2,10\n' for rule in listed)))
    assert [rule[:2] for rule in rules] == [
        (("mug,red", "tea"), ("pot",)),
        (("tea",), ("mug,red",)),
    ]


def test_the_thresholds_are_the_highest_that_all_the_rules_meet(saved):
    listed = [(("a", "b"), ("c",), 200, 30, 90, 20), (("a",), ("b",), 200, 50, 60, 30)]
    rules = read_rules(saved(foreign.arules(listed)))
    assert astuple(rules.thresholds) == (0.1, 20, 0.6, 3)


@pytest.mark.parametrize(("left", "is_table"), [("age=9", True), ("tea", False)])
def test_rules_are_of_a_table_if_every_item_has_a_column(saved, left, is_table):
    rules = read_rules(saved(f"{HEADER}{{{left}}} => {{sex=f}},0.1,0.5,2,10\n"))
    assert rules.data.is_tabular == is_table


def test_the_first_of_two_columns_for_a_figure_counts(saved):
    rules = read_rules(saved("lhs,rhs,n,n_a,n_b,n_ab,count\na,b,90,9,9,3,1\n"))
    assert rules[0].n_ab == 3


def test_pmml_items_go_by_their_readable_names(saved):
    text = foreign.pmml([(("1",), ("2",), 10, 5, 4, 2)])
    text = text.replace('value="1"', 'value="1" mappedValue="tea"')
    text = text.replace('value="2"', 'value="2" field="sex" category="f"')
    assert read_rules(saved(text))[0][:2] == (("tea",), ("sex=f",))


def test_names_match_as_the_reader_merges_them(saved):
    data = read([["Tea", "sex=f"]] * 3 + [["Tea"]])
    file = saved(f"{HEADER}{{TEA }} => {{sex_f}},,,,\n{{Tea}} => {{cake}},,,,\n")
    rules = read_rules(file, data)
    assert list(rules) == [(("Tea",), ("sex=f",), 4, 4, 3, 3)]
    assert "lack 1 item of the rules: “cake”" in rules.notices[0]


def test_rules_that_say_nothing_are_left_out_with_a_notice(saved):
    listed = ["{} => {b}", "{a} => {b}", "{a} => {b}", "{a,b} => {b}"]
    rules = read_rules(saved(HEADER + "".join(f'"{rule}",10%,50%,2,10\n' for rule in listed)))
    assert list(rules) == [(("a",), ("b",), 100, 20, 25, 10)]
    assert not any("approximate" in notice for notice in rules.notices)
    assert [notice.split()[2:5] for notice in rules.notices[:3]] == [
        ["1", "rule", "with"],
        ["1", "rule", "with"],
        ["1", "repeat", "of"],
    ]


def test_counts_may_group_their_thousands(saved):
    text = "Rules of May\nantecedent;consequent;n;n_a;n_b;n_ab\na;b;9.835;1.000;2.513;55\n"
    assert list(read_rules(saved(text))) == [(("a",), ("b",), 9835, 1000, 2513, 55)]


def test_rounded_shares_never_pass_for_exact_counts():
    rules = mine(as_data(shop(0, 2999)), 0.01, 0.2)
    frame = foreign.mlxtend_frame(rules)
    assert same(read_rules(frame.round(6)), rules)
    for rounded in (frame.round(3), frame.round({"support": 3})):
        with pytest.raises(AtlasError, match="Set transaction_count"):
            read_rules(rounded)
        near = read_rules(rounded, transaction_count=2999)
        assert "approximate" in near.notices[0]
        assert abs(near.n_ab - rules.n_ab).max() <= 2


def test_a_total_that_rounded_supports_leave_open_is_approximate(saved):
    rules = read_rules(saved(f"{HEADER}{{a}} => {{b}},0.0033,0.5,76.25,1\n"))  # 1 of 305
    assert "approximate" in rules.notices[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lhs,rhs,n,n_a,n_b,n_ab\na,b,90,9,9,3\n", "counts 90 transactions"),
        (f"{HEADER}{{a}} => {{b}},0.1,0.5,2,30\n", "true of 20 transactions. Correct trans"),
        ("lhs,rhs,support,confidence,lift\na,b,.2,.5,1\nc,b,.01,.5,1\n", "too rare for 20"),
    ],
)
def test_a_transaction_count_that_cannot_be_right_is_refused(saved, text, words):
    with pytest.raises(AtlasError, match=words):
        read_rules(saved(text), transaction_count=20)


MODEL = '<PMML><AssociationModel numberOfTransactions="9">{}</AssociationModel></PMML>'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tea,milk\ntea,cake\n", "No rules were found"),
        ('[{"antecedents": ["a"], "consequents": ["b"]}]', "need a support"),
        (HEADER, "lists no rules"),
        (f"{HEADER}tea -> milk,0.1,0.5,2,10\n", "is not a rule"),
        (f"{HEADER}{{a}} => {{b}},0.1,0.5,,10\n", "lacks some"),
        (f"{HEADER}{{a}} => {{b}},10,50,2,10\n", "shares from 0 to 1"),
        (f"{HEADER}{{a}} => {{b}},0.125,0.625,6.25,1000\n", "cannot all be true"),
        (f"{HEADER}{{}} => {{b}},0.1,0.1,1,10\n", "None of the file's rules"),
        (f"{HEADER}{{{','.join(map(str, range(99)))}}} => {{b}},0.1,0.5,2,10\n", "limit of 24"),
        ("lhs,rhs,support\n{a,b},{c},0.1\n{a},{c},0.1\n", "more cells"),
        ("lhs,rhs,support\n{a},{b},0.1\n{c},{d} x,0.1\n", "not written like"),
        ("lhs,rhs,n,n_a,n_b,n_ab\na,b,90,9,9,3\nb,a,80,9,9,3\n", "different numbers"),
        (
            MODEL.format('<AssociationRule antecedent="" consequent=""/><AssociationModel/>'),
            "hold one",
        ),
        (MODEL.format(""), "one AssociationModel with rules"),
        (MODEL.format("<Item/>"), "Line 1 of the PMML file lacks"),
        (MODEL.format('<AssociationRule antecedent="1" consequent="2"/>'), "that it lacks"),
        (MODEL[:30], "not valid XML"),
        ('<!DOCTYPE PMML [<!ENTITY a "b">]><PMML/>', "entity"),
    ],
)
def test_bad_files_give_one_message(saved, text, words):
    with pytest.raises(AtlasError, match=words):
        read_rules(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "tea,milk\n",
        "LHS,RHS,mirror\nLHS,bolt\n",
        "antecedent,behaviour,consequent\nnoise,shout,break\n",
        "rules,support\nbook,yes\n",
        "<orders><order>PMML</order></orders>",
    ],
)
def test_transactions_are_not_taken_for_rules(saved, text):
    assert not holds_rules(saved(text))


@pytest.mark.parametrize("name", ["groceries", "income"])
def test_rules_that_arules_counted_are_recounted_alike(shared, name):
    file = shared / f"expected/{name}.rules.csv.gz"
    assert same(read_rules(file), read_rules(file, read(shared / f"data/{name}.basket.csv")))
