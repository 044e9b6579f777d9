from ruleatlas.core.taxonomy.families import shared_phrase


def test_half_of_the_names_are_too_few_to_name_a_family():
    names = ["red lunch bag", "blue lunch bag", "tea pot", "jam jar"]
    assert shared_phrase(names) == ""
    assert shared_phrase(names[:3]) == "lunch bag"
