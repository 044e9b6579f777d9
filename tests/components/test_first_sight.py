"""What the page that a dataset opens on says of awkward data."""

import pytest

from ruleatlas.components.navigation import navigation
from tests.examples import shop, write_baskets


def test_bare_ids_get_the_offer_of_names(draw, upload, tmp_path):
    baskets = shop(0, 800)
    ids = {item: str(100 + place) for place, item in enumerate(sorted(set().union(*baskets)))}
    numbered = [{ids[item] for item in basket} for basket in baskets]
    for name, own, is_offered in (("ids.csv", numbered, True), ("names.csv", baskets, False)):
        page = draw(f"clusters?dataset={upload(write_baskets(tmp_path / name, own))}")
        assert "Map of themes" in page
        assert ("control-item_names" in page) is is_offered


def test_themes_without_rules_have_no_best_rules(draw, upload, tmp_path):
    dataset = upload(write_baskets(tmp_path / "shop.csv", shop(0, 800)))
    page = draw(f"clusters?dataset={dataset}&where=lift>=1000")
    assert "Map of themes" in page
    assert "best rules by" not in page
    assert "both directions" not in page  # the stages end with the one that leaves nothing


def test_themes_of_weak_pairs_do_not_deny_themselves(draw, upload, shared):
    page = draw(f"clusters?dataset={upload(shared / 'data/wild/coffee_shop.xlsx')}")
    assert "These themes rest on many weak pairs" in page
    assert "Nothing beats chance" not in page


def test_a_key_column_alone_gives_no_segments(analyse, upload, shared):
    analysis = analyse(f"clusters?dataset={upload(shared / 'data/real/chipotle.tsv')}")
    assert len(analysis.data)
    menu = str(navigation(analysis)[0])
    assert "Findings" in menu
    assert "Segments" not in menu


@pytest.mark.parametrize(
    ("address", "title"),
    [
        ("data?dataset=grocery", "Themes"),
        ("compare?dataset=penguins", "Profiles"),
        ("data?dataset=penguins&rules=all", "Clusters"),
        ("data?dataset=grocery&similarity=items", "Clusters"),
    ],
)
def test_the_menu_names_what_its_link_will_show(analyse, address, title):
    analysis = analyse(address)
    assert len(analysis.data)
    assert f"'{title}'" in str(navigation(analysis)[0])


def test_the_panel_does_not_say_that_a_substitute_follows(draw, upload, tmp_path):
    baskets = [basket | {"tea" if n % 2 else "coffee"} for n, basket in enumerate(shop(0, 800))]
    rule = f"rules?dataset={upload(write_baskets(tmp_path / 'drinks.csv', baskets))}"
    assert "then seldom" in draw(f"{rule}&when=tea&then=coffee")
    assert "then seldom" not in draw(f"{rule}&when=tea a&then=tea b")
