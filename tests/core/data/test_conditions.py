import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import read
from ruleatlas.core.data.answer_order import answer_order
from ruleatlas.core.data.columns import TableColumn
from ruleatlas.core.data.conditions import Condition, column_words
from ruleatlas.core.data.wording import item_conditions, item_words
from tests.tables import as_table, staff


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (Condition("a", ("x", "y", "")), "a is x, y or empty"),
        (Condition("a", ("x", "y"), others=("z",)), "a is not z"),
        (Condition("a", at_least=20_000), "a 20,000 or more"),
        (Condition("A2", at_least=4), "A2 is 4 or more"),
        (Condition("a", below=1999), "a under 1999"),
        (Condition("a", at_least=30, below=45, whole=True), "a 30 to 44"),
        (Condition("a", at_least=30, below=45), "a 30 to under 45"),
        (Condition("a", below=100, only=0), "a is 0"),
    ],
)
def test_a_condition_in_words(condition, text):
    assert str(condition) == text


@pytest.mark.parametrize(
    ("values", "chosen", "text"),
    [
        ("a b", "b", "c is b"),
        ("a b d", "a b", "c is not d"),
        ("No Yes maybe", "Yes maybe", "c is Yes or maybe"),
        ("high low medium", "high medium", "c is medium or high"),
    ],
)
def test_is_not_is_written_only_where_it_reads_better(values, chosen, text):
    column = TableColumn.of("c", np.arange(len(values.split())), values.split())
    assert str(column.among(np.isin(column.texts, ["", *chosen.split()]))) == text


@pytest.mark.parametrize(
    "ordered",
    [
        ["Low", "Medium", "High", "Very_High"],
        ["Strongly disagree", "Disagree", "Neutral", "Agree"],
        ["Under 18", "18-24", "25-34", "100+"],
        ["<$10k", "$10k-$50k", "$50,000 to $99,999", "100k or more"],
        ["[0,10)", "[10,15)", "[100,150)"],
    ],
)
def test_ordered_answers_keep_their_order(ordered):
    assert answer_order(sorted(ordered)) == ordered


@pytest.mark.parametrize("answers", [["high", "low", "red"], ["1st Ave", "2B", "3M"], ["a", "b"]])
def test_other_answers_have_no_order(answers):
    assert answer_order(answers) is None


def test_each_item_is_in_the_rows_that_meet_its_condition():
    frame = staff(0, 300).assign(grade=np.arange(300) % 4 / 2)
    frame.loc[::7, "role"] = frame["role"].str.upper()
    data = as_table(frame)
    columns = {column.name: column for column in data.columns}
    assert columns["role"].texts == ("clerk", "driver", "manager", "")
    for code, item in enumerate(data.items):
        condition = item_conditions(data)[item]
        met = columns[condition.column].rows_meeting(condition)
        assert (met == data.holding(np.array([code]))).all()


def test_a_condition_holds_in_rows_that_were_read_apart():
    few, more = (as_table(pd.DataFrame({"n": n}), item_columns="n") for n in ([0, 1, 1], [0, 1, 2]))
    assert few.columns[0].rows_meeting(Condition("n", at_least=1)).tolist() == [0, 1, 1]
    assert more.columns[0].rows_meeting(item_conditions(few)["n=1"]).tolist() == [0, 1, 0]


def test_only_the_items_of_a_table_are_put_into_words():
    table = as_table(staff(0), ranges=["pay: 30,000"])
    assert item_words(table, "pay=30000 or more") == "pay 30,000 or more"
    assert item_words(table, "role=clerk") == "role is clerk"
    assert item_words(read([["e=mc2", "mug"], ["mug"]]), "e=mc2") == "e=mc2"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("YearsAtCompany", "years at company"),
        ("total_day_minutes", "total day minutes"),
        ("customerID", "customer ID"),
        ("pH", "pH"),
        ("A1", "A1"),
        ("Do you like McDonald's?", "Do you like McDonald's?"),
    ],
)
def test_a_column_s_name_in_a_sentence(name, words):
    assert column_words(name) == words


def test_ones_and_zeros_are_yes_and_no_only_in_a_flag():
    cells = {
        "has_car": [0, 1, 1],
        "sex": [0, 1, 1],
        "children": ["0", "1", "2+"],
        "job": "Sales_Rep",
    }
    data = as_table(pd.DataFrame(cells))
    said = [item_words(data, item) for item in data.transaction(1)]
    assert said == ["children is 1", "has car is yes", "job is Sales Rep", "sex is 1"]
