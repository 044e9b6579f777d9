"""A melted frame gives what the frame gave before it was melted."""

import numpy as np
import pandas as pd
import pytest

from ruleatlas.core import InputError, mine_objects, read
from tests.core.reading.writing import baskets_of

pytestmark = pytest.mark.filterwarnings("ignore:This file can be read in two ways")

WARES = ["kettle", "mug", "teapot", "strainer", "tray", "spoon", "coaster", "jar"]


def attributes(rng):
    return {
        "colour": rng.choice(["red", "blue", "green"], 60),
        "age": rng.integers(18, 80, 60),
        "owner": rng.choice(["yes", "no"], 60),
        "pet": rng.choice(["yes", "no"], 60),
    }


def answers(rng):
    return {f"Q{n}": rng.choice(["agree", "disagree", "neither"], 60) for n in range(1, 13)}


def counts(rng):
    return {name: rng.choice([0, 0, 0, 1, 2], 60) for name in WARES}


def slots(rng):
    rows = [[*rng.permutation(WARES)[:size], *[None] * 4][:4] for size in rng.integers(1, 5, 60)]
    return {f"Item {n}": column for n, column in enumerate(zip(*rows, strict=True), 1)}


def wide(columns=attributes, first=1):
    return pd.DataFrame({"case": np.arange(first, first + 60), **columns(np.random.default_rng(0))})


@pytest.mark.parametrize("columns", [attributes, answers, counts, slots])
@pytest.mark.parametrize("titles", [("variable", "value"), ("kenttä", "arvo")])
def test_it_reads_like_the_wide_frame(load, columns, titles):
    frame = wide(columns)
    melted = frame.melt("case", var_name=titles[0], value_name=titles[1])
    by_case = melted.sort_values("case", kind="stable").to_csv(index=False)
    for text in (melted.to_csv(na_rep="NA"), by_case):
        data = load(text)
        assert data.account.question is None
        assert (data.layout, baskets_of(data)) == (read(frame).layout, baskets_of(read(frame)))
        assert baskets_of(load(text, **data.account.settings)) == baskets_of(data)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0), (0, 2, 1)])
def test_the_variable_stands_between_id_and_value_or_has_fewer_values(load, order):
    rng = np.random.default_rng(0)
    frame = wide(lambda _: {f"plant {c}": rng.choice([0, 0, 1, 4], 60) for c in "abcdefghijkl"})
    frame["case"] = "P" + frame["case"].astype(str)
    melted = frame.melt("case", var_name="laji", value_name="peitto").iloc[:, list(order)]
    assert baskets_of(load(melted.to_csv(index=False))) == baskets_of(read(frame))


def test_further_ids_stay_and_dropped_cells_are_missing():
    frame = wide().assign(town=["Ely", "York", "Hull"] * 20)
    frame.loc[::7, "colour"] = None
    assert baskets_of(read(frame.melt(["case", "town"]).dropna())) == baskets_of(read(frame))


def test_the_user_can_keep_the_rows():
    melted = wide().melt("case")
    data = read(melted)
    assert data.notices[0].startswith("Put 240 rows side by side, with a row for each case and")
    for settings in (data.account.alternatives[0].settings, {"layout": "long"}):
        assert "variable" in read(melted, **settings).account.columns
    assert "yes" in read(melted, key_columns="case", item_columns="value").items


def test_files_are_pivoted_before_they_are_stacked():
    frames = [wide(), wide(first=41)]
    assert baskets_of(read([one.melt("case") for one in frames])) == baskets_of(read(frames))


def test_objects_get_a_feature_for_each_variable():
    assert mine_objects(wide().melt("case")).features == mine_objects(wide()).features


def test_a_file_that_is_cut_off_is_still_refused(load):
    with pytest.raises(InputError, match="cut off"):
        load(wide().melt("case").to_csv(index=False).rpartition(",")[0])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("order,product,price", lambda n, at: (n, WARES[at], 1.5 + at) if n % 9 != at else None),
        ("chick,day,grams", lambda n, at: (n, at, 40 + 9 * at + n)),
        ("town,kind,count", lambda n, at: (f"town {n}", WARES[at], n + at)),
        ("case,variable,value", lambda n, at: (n, WARES[min(at, 3 - n % 2)], "uvwx"[at])),
    ],
)
def test_other_crossed_columns_stay_as_they_are(load, header, row):
    rows = filter(None, (row(n, at) for n in range(1, 31) for at in range(4)))
    data = load("\n".join([header, *(",".join(map(str, cells)) for cells in rows)]))
    assert list(data.account.columns) == header.split(",")


def test_the_columns_may_come_in_reverse_and_a_variable_may_be_misspelled():
    melted = wide().melt("case")
    melted.loc[3, "variable"] = "Colour."
    assert baskets_of(read(melted.iloc[:, ::-1])) == baskets_of(read(wide()))
    melted.loc[len(melted)] = [4, "colour", "pink"]
    with pytest.raises(InputError, match="differs only in spelling"):
        read(melted)
