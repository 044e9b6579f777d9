"""How findings name what they count."""

import pytest

from ruleatlas.core import findings, mine, read, seasons, select
from ruleatlas.core.data.wording import noun_for, rule_words
from ruleatlas.core.finding_search.finding import lines_noun, names_words, rule_sentence
from ruleatlas.core.summaries.findings import finding_sections
from ruleatlas.core.summaries.reading import reading_summary
from tests.core.finding_search.making import long_frame
from tests.examples import shop
from tests.processes import ROOT


def grouped_by(key):
    frame = long_frame(shop(0, 800)).set_axis([key, "item"], axis=1)
    return read(frame)


@pytest.mark.parametrize(
    ("key", "noun", "lines"),
    [
        ("userId", "user", "entries"),
        ("user_session", "session", "entries"),
        ("Customer No", "customer", "order lines"),
        ("customer_order_id", "basket", "order lines"),
        ("order_customer_id", "customer", "order lines"),
        ("id", "basket", "order lines"),
    ],
)
def test_transactions_are_called_after_their_key(key, noun, lines):
    data = grouped_by(key)
    assert (noun_for(data), lines_noun(data)) == (noun, lines)


def test_a_log_of_users_has_no_baskets():
    found = findings(grouped_by("user"))
    one = finding_sections(found, 1)["findings"].entries[0]
    assert "as equally active users would by chance" in one.finding.sentence
    assert one.verdict == "Holds after allowing for the number of items per user."
    assert "basket" not in found.summary + one.lift_note


def test_a_name_that_reads_as_several_is_quoted():
    assert names_words(["Chips and Salsa", "Sandwich"]) == "“Chips and Salsa” and Sandwich"
    assert names_words(["Tea, green"]) == "“Tea, green”"
    assert names_words(["288", "7 Up"]) == "“288” and 7 Up"


def test_the_leading_items_are_those_of_the_first_findings():
    found = findings(grouped_by("order"))
    first, items = found.together[0], found.leading_items(5)
    assert items[:2] == (first.antecedent + first.consequent)[:2]
    assert len(set(items)) == 5


def test_a_tables_rules_are_told_and_found_in_words():
    rules = mine(read(ROOT / "assets/samples/penguins.csv.gz"), min_support=0.1, max_length=2)
    found = select(rules, search="species is Gentoo, island=Biscoe")
    assert sorted(rule_words(rules.data, rule) for rule in found) == [
        "island is Biscoe ⇒ species is Gentoo",
        "species is Gentoo ⇒ island is Biscoe",
    ]
    assert len(select(rules, search="is")) == len(select(rules, search="island")) < len(rules)
    assert rule_sentence(rules.data, found[0]).startswith("Of the 168 rows with “island is Biscoe”")


def test_the_summary_and_the_seasons_of_a_log_count_its_users():
    days = [f"2024-{month % 12 + 1:02}-05" for month in range(800)]
    data = read(
        long_frame(shop(0, 800), date=days).rename(columns={"invoice": "user"}), key_columns="user"
    )
    assert "800 users" in reading_summary(data)
    assert seasons(data).item_nouns == "entries"
