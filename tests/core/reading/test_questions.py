"""Where two readings come close, and how a user gives columns their roles."""

from pathlib import Path

import pytest

from ruleatlas.core.reading import AmbiguousFileWarning, read
from ruleatlas.core.reading.corrections import chosen_role, with_role
from ruleatlas.core.summaries.reading import column_outcomes
from tests.core.reading.writing import doubtful_lines

pytestmark = pytest.mark.filterwarnings("error")

SAMPLES = Path(__file__).parents[3] / "assets" / "samples"
MOSTLY_NONE = "order,item,quantity\n" + "".join(
    f"{n // 3},{'abcde'[n % 5] * 3},{int(n % 4 == 0)}\n" for n in range(60)
)
YIELDS = "soil,seed,plants\n" + "".join(
    f"{'uvw'[n // 2]},{'pq'[n % 2]},{7 * n + 3}\n" for n in range(6)
)


def test_the_warning_names_the_other_reading_the_cause_and_the_settings(load):
    with pytest.warns(AmbiguousFileWarning) as caught:
        data = load(doubtful_lines())
    (message,) = [str(warning.message) for warning in caught]
    assert message == data.notices[0]
    assert "(2) Rows with the same “who” are one basket, of “what”: 60 baskets, 9 items." in message
    assert "For the second: “what” holds names." in message
    assert "set layout to long, key_columns to who and item_columns to what." in message


@pytest.mark.parametrize("content", [doubtful_lines(), MOSTLY_NONE, YIELDS])
def test_each_answer_gives_its_preview_and_settles_the_question(load, content):
    with pytest.warns(AmbiguousFileWarning):
        asked = load(content)
    first, second = asked.account.question.answers
    assert first.size != second.size
    for answer in (first, second):
        data = load(content, **answer.settings)
        assert answer.preview[0] == data.transaction(0)
        assert answer.size.startswith(f"{len(data)} ")
    assert len(load(content, **asked.account.settings)) == len(asked)


SALES = "member,date,item,shelf,qty\n" + "".join(
    f"{n // 6},2024-05-0{n // 3 % 2 + 1},{'abcdefgh'[n % 8] * 3},{'uv'[n % 2]},{n % 7 - 1 or 9}\n"
    for n in range(48)
)


def picked(load, *picks):
    given = {}
    for column, role in picks:
        account = load(SALES, **given).account
        given |= with_role(account, column, role, bool(given.get("item_columns")))
        assert chosen_role(load(SALES, **given).account, column) == role
    return load(SALES, **given)


def test_removed_keys_stay_removed(load):
    assert load(SALES).account.settings["key_columns"] == ("member", "date")
    assert len(picked(load, ("date", "time"))) == 8
    assert picked(load, ("date", "ignore"), ("member", "ignore")).layout == "table"
    again = picked(load, ("date", "ignore"), ("member", "ignore"), ("member", "key"))
    assert (again.layout, len(again)) == ("long", 8)


def test_clearing_the_quantity_keeps_the_returns(load):
    assert load(SALES).item_counts.sum() == 41
    assert picked(load, ("qty", "ignore")).item_counts.sum() == 48
    assert picked(load, ("qty", "ignore"), ("qty", "quantity")).item_counts.sum() == 41


def test_another_item_column_replaces_the_first(load):
    data = picked(load, ("shelf", "item"))
    assert data.items == ("u", "v")
    assert column_outcomes(data).items() >= {"member": "16 baskets", "shelf": "2 items"}.items()


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.gz")), ids=lambda path: path.name)
def test_no_sample_raises_a_question(sample):
    assert read(sample).account.question is None
