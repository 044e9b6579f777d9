import pytest

from ruleatlas.core import InputError, LimitError, SettingError
from ruleatlas.core.taxonomy.files import read_taxonomy
from ruleatlas.core.taxonomy.levels import nested

ITEMS = ["ham", "sausage", "beef", "milk", "curd", "brie", "beer"]
LEVELS = """item,group,department
ham,sausage,meat
sausage,sausage,meat
beef,red meat,meat
milk,dairy,fresh
curd,dairy,fresh
brie,cheese,fresh
beer,drinks,drinks
"""
PAIRS = """child,parent
ham,sausage
sausage,sausage
sausage,meat
beef,red meat
red meat,meat
milk,dairy
curd,dairy
brie,cheese
dairy,fresh
cheese,fresh
beer,drinks
"""
ANCESTORS = {
    "ham": ("sausage", "meat"),
    "sausage": ("meat",),
    "beef": ("red meat", "meat"),
    "MILK": ("dairy", "fresh"),
    "dairy": ("fresh",),
    "beer": ("drinks",),
    "nails": (),
}


def ancestors(taxonomy, name):
    return tuple(dict.fromkeys(one for one in taxonomy.path(name) if one not in ("", name)))


def shaped(text, form):
    return "\n".join(form.format(*line.split(",")) for line in text.splitlines())


def extended(text, title, cell):
    head, *rows = text.splitlines()
    return "\n".join([f"{title},{head}", *(f"{cell(at)},{row}" for at, row in enumerate(rows))])


@pytest.fixture
def taxonomy(tmp_path):
    def read(text, chosen=()):
        (tmp_path / "t").write_text(text)
        return read_taxonomy(tmp_path / "t", ITEMS, chosen)

    return read


@pytest.mark.parametrize(
    "text",
    [
        LEVELS,
        LEVELS.split("\n", 1)[1],
        LEVELS.replace(",", " ; "),
        shaped(LEVELS, "{2},{1},{0}"),
        "Our range\n\n" + LEVELS,
        LEVELS.replace("curd,dairy", "Curd,DAIRY") + "milk,dairy,fresh\n",
        extended(extended(LEVELS, "code", "A{}".format), "price", "{}.99".format),
        shaped(LEVELS, "{0},{2} > {1}"),
        shaped(LEVELS, "{0},{2}\xa0>\xa0{1}"),
        shaped(LEVELS, "{0},{2}>{1}"),
        PAIRS,
        PAIRS.replace("ham,sausage\n", "ham,sausage\n\n"),
        PAIRS.split("\n", 1)[1],
        shaped(PAIRS, "{1},{0}"),
        extended(PAIRS, "remark", "seen on day {}".format),
    ],
    ids=lambda text: text[:24],
)
def test_every_shape_gives_the_same_ancestors(taxonomy, text):
    found = taxonomy(text)
    assert {name: ancestors(found, name) for name in ANCESTORS} == ANCESTORS
    assert found.path("sausage") == ("sausage", "meat")


def test_levels_take_their_titles_or_count_from_the_top(taxonomy):
    assert taxonomy(shaped(LEVELS, "{2},{0},{1}")).levels == ("group", "department")
    assert taxonomy(shaped(LEVELS, "{0},{2}")).levels == ("department",)
    assert taxonomy(PAIRS).levels == ("level 2", "level 1")


def test_one_name_under_two_parents_is_two_categories(taxonomy):
    found = taxonomy(LEVELS + "lard,other,meat\neggs,other,fresh\n")
    assert (found.path("lard")[0], found.path("eggs")[0]) == ("other (meat)", "other (fresh)")


def test_a_column_that_does_not_nest_is_left_out_unless_chosen(taxonomy):
    text = extended(LEVELS, "brand", lambda at: "xy"[at % 2])
    found = taxonomy(text)
    assert found.levels == ("group", "department")
    assert "“brand”" in found.notices[0]
    assert taxonomy(text, chosen=["Brand"]).path("ham") == ("x",)
    with pytest.raises(SettingError, match=r"“maker”.*“brand”"):
        taxonomy(text, chosen=["maker"])


def test_two_places_for_an_item_are_settled_whatever_the_order(taxonomy):
    for text in ("ham,meat\nham,deli\nbeef,meat", "ham,deli\nbeef,meat\nham,meat"):
        found = taxonomy("item,aisle\n" + text)
        assert found.path("ham") == ("deli",)
        assert "“ham” is under “deli”" in found.notices[0]


@pytest.mark.parametrize(
    ("text", "item", "path"),
    [
        ("ham,deli\nham,meat\nham,meat\nbeef,meat", "ham", ("meat",)),  # the commoner place
        ("sausage,ham\nsausage,bacon\nsausage,salami", "ham", ("sausage",)),  # parents first
        ("ham,meat\nmilk,dairy\ncurd,dairy", "ham", ("meat",)),  # an item is no title
        ("meat,food\nham,meat\nbeef,meat", "ham", ("meat", "food")),  # nor is what recurs
        ("ham,meat\nRed  meat,meat", "red meat", ("meat",)),
        ("ham,<b>meat\nbeef,<b>meat", "ham", ("<b>meat",)),
        ("item,age\nbeer,age>17\nham,any\nmilk,any", "beer", ("age>17",)),
    ],
)
def test_a_doubtful_file_is_read_as_it_was_meant(taxonomy, text, item, path):
    assert taxonomy(text).path(item) == path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "could not be read.*empty"),
        ("ham\nmilk\nbeer", "no categories"),
        ("item,kind\nnails,tools\nsaw,tools", "none of the items"),
        ("ham,meat\nmeat,food\nfood,meat", "circle"),
        ("ham,ham\nmilk,milk", "no two items"),
        ("sku,item\n101,ham\n102,beef\n103,milk", "no two items"),
        ("Meat,Dairy\nham,milk\nbeef,curd\nsausage,brie", "no two items"),
        ("kind,item\nmeat,ham\n,beef\n,sausage\ndairy,milk\n,curd", "Repeat a category"),
    ],
)
def test_a_bad_file_is_explained(taxonomy, text, message):
    with pytest.raises(InputError, match=message):
        taxonomy(text)


def test_a_chain_of_too_many_parents_is_refused(taxonomy):
    with pytest.raises(LimitError, match="limit of 30"):
        taxonomy("ham,k0\n" + "".join(f"k{at},k{at + 1}\n" for at in range(31)))


def test_categories_of_one_item_are_no_evidence_that_columns_nest():
    brands = ["Acme", "Acme", "Bolt", "Bolt", *(f"Maker {number}" for number in range(20))]
    aisles = ["food", "tools"] * 12
    assert list(nested({"brand": brands, "aisle": aisles})) == ["brand"]
