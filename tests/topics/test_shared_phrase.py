import pytest

from ruleatlas.core.taxonomy.families import Merge, shared_phrase


def test_half_of_the_names_are_too_few_to_name_a_family():
    names = ["red lunch bag", "blue lunch bag", "tea pot", "jam jar"]
    assert shared_phrase(names) == ""
    assert shared_phrase(names[:3]) == "lunch bag"


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("绿茶", ["龙井绿茶", "绿茶饼干", "红茶"]),
        ("चाय", ["हरी चाय", "चाय मसाला", "चीनी योग"]),
        ("чай", ["зелёный чай", "чай в пакетиках", "чайник"]),
    ],
)
def test_words_are_found_in_any_script(search, names):
    assert Merge.parse(search).matches(names) == [0, 1]
    assert shared_phrase(names) == (search if " " in names[0] else "")
