import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import InputError, read, themes
from ruleatlas.core.theme_search.continuing import write_themes
from tests.core.theme_search.making import letters_of, planted
from tests.examples import as_data


@pytest.fixture
def after(tmp_path):
    def run(earlier_data, newer_data, **settings):
        earlier = themes(earlier_data).clusters
        with (path := tmp_path / "themes.json").open("wb") as file:
            write_themes(earlier, file)
        return earlier, themes(newer_data, earlier_themes=path, **settings).clusters

    return run


def shop(seed, groups):
    return as_data(planted(seed, groups.split(), 4000, per_theme=8))


@pytest.mark.parametrize("seed", range(4))
def test_themes_keep_their_numbers_and_places(after, seed):
    earlier, newer = after(shop(seed, "a b c d e f"), shop(seed + 10, "a b c d e f f"))
    assert letters_of(newer) == letters_of(earlier)
    assert (newer.centres == earlier.centres).all()
    assert newer.notices == ()


@pytest.mark.parametrize("seed", range(3))
def test_a_new_theme_is_said(after, seed):
    earlier, newer = after(shop(seed, "a b c d e"), shop(seed + 10, "a b c d e z"))
    assert letters_of(newer) == [*letters_of(earlier), "z"]
    assert newer.notices == (f"Theme 6, “{newer.titles[5]}”, is new.",)


@pytest.mark.parametrize("seed", range(3))
def test_a_split_is_said(after, seed):
    earlier, newer = after(shop(seed, "ab ab c d e f"), shop(seed + 10, "a b c d e f"))
    parent = letters_of(earlier).index("ab")
    assert {letters_of(newer)[parent], letters_of(newer)[5]} == {"a", "b"}
    (said,) = newer.notices
    assert said.startswith("Theme 6") and f"has split off from theme {parent + 1}" in said


@pytest.mark.parametrize("seed", range(3))
def test_a_merge_is_said_and_the_last_theme_fills_the_gap(after, seed):
    earlier, newer = after(shop(seed, "a b c d e f"), shop(seed + 10, "ab ab c d e f"))
    kept, gone = sorted(map(letters_of(earlier).index, "ab"))
    expected = letters_of(earlier)
    expected[kept], expected[gone] = "ab", expected[-1]
    assert letters_of(newer) == expected[:5]
    assert f"has merged into theme {kept + 1}" in newer.notices[0]
    assert len(newer.notices) == (1 if gone == 5 else 2)


def test_a_theme_that_no_longer_sells_is_gone(after):
    earlier, newer = after(shop(0, "a b c d e f"), shop(1, "a b c d e"))
    assert sorted(letters_of(newer)) == list("abcde")
    assert f"theme {letters_of(earlier).index('f') + 1}, " in newer.notices[0]
    assert newer.notices[0].endswith("is gone.")


def test_another_k_or_other_items_start_afresh(after):
    assert len(after(shop(0, "a b c d e f"), shop(1, "a b c d e f"), k=3)[1]) == 3
    newer = after(shop(0, "a b c"), shop(1, "w x y z"))[1]
    assert (sorted(letters_of(newer)), newer.notices) == (list("wxyz"), ())


@pytest.mark.parametrize(
    "text",
    [
        "a,b",
        "[]",
        '{"clusters": [{"items": 3}]}',
        '{"clusters": [{"title": "", "items": [], "centre": [1, null]}]}',
    ],
)
def test_a_file_of_something_else_is_refused(tmp_path, text):
    (file := tmp_path / "other.json").write_text(text)
    with pytest.raises(InputError, match="holds no themes"):
        themes(shop(0, "a b c"), earlier_themes=file)


def test_online_retail_continues_from_october_to_november(shared, after):
    lines = pd.read_csv(shared / "data/online_retail.orders.csv.gz", dtype=str)
    day = pd.to_datetime(lines["InvoiceDate"])
    earlier, newer = after(*(read(lines[day < end]) for end in ("2011-11-01", "2011-12-01")))
    before, now = (
        dict(zip(one.rules.data.items, one.item_themes, strict=True)) for one in (earlier, newer)
    )
    assert (
        np.mean([before[item] == now[item] for item in earlier.rules.data.commonest(1000)]) > 0.95
    )
