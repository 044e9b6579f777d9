import pytest

from ruleatlas.components.figures.style import wrapped


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("convenient breakfast/wholesome snacks", ["convenient", "breakfast/", "wholesome snacks"]),
        ("surface_below_ring=scaly", ["surface_below_", "ring=scaly"]),
        ("x" * 20 + " <b>", ["x" * 17, "xxx &lt;b&gt;"]),
    ],
)
def test_a_name_is_broken_between_its_words(name, lines):
    assert wrapped(name, 17).split("<br>") == lines
