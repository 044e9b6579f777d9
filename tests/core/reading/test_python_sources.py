import datetime
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse

from ruleatlas.core.ground.errors import InputError, SettingError
from ruleatlas.core.reading import read
from tests.core.reading.writing import baskets_of, workbook

BASKETS = [["tea", "jam"], ["tea"], ["jam", "rye", "tea"]]
EXPECTED = [("jam", "rye", "tea"), ("jam", "tea"), ("tea",)]
LONG = pd.DataFrame({"order": [1, 2, 3], "item": BASKETS}).explode("item")
ONEHOT = pd.crosstab(LONG["order"].to_numpy(), LONG["item"].to_numpy())

FRAMES = {
    "padded": pd.DataFrame(dict(enumerate(basket)) for basket in BASKETS),
    "long": LONG,
    "long with the key as index": LONG.set_index("order"),
    "categories": LONG.astype("category"),
    "nullable": LONG.convert_dtypes(),
    "counts": ONEHOT,
    "booleans": ONEHOT > 0,
    "gaps": ONEHOT.where(ONEHOT > 0),
    "lists": pd.DataFrame({"items": BASKETS}),
    "records": pd.DataFrame({"lines": [[{"sku": name} for name in b] for b in BASKETS]}),
}
SOURCES = FRAMES | {
    "list": BASKETS,
    "sets": [*map(set, BASKETS), set()],
    "untidy": [[" tea", "jam", None], ("tea", "TEA", np.nan), np.array(["jam", "rye", "tea"])],
    "series": pd.Series(BASKETS),
    "dict": dict(enumerate(BASKETS)),
    "dicts": LONG.to_dict("records"),
    "sparse": (ONEHOT > 0).astype(pd.SparseDtype(bool, False)),
    "sparse beside an id": ONEHOT.astype(pd.SparseDtype(int, 0)).assign(id=[7, 8, 9]),
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_python_sources(source):
    assert baskets_of(read(source)) == EXPECTED


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_frames_saved_as_parquet(load, frame):
    frame.rename(columns=str).to_parquet(file := io.BytesIO())
    assert baskets_of(load(file.getvalue())) == EXPECTED


def test_a_list_is_never_searched_for_headers_or_ids():
    data = read(iter([["id", "item"], [1, "tea"], [2, "tea"]]))
    assert data.items == ("1", "2", "id", "item", "tea")


def test_a_sparse_frame_is_not_made_dense():
    size = 100_000
    matrix = sparse.csc_matrix(([1, 2, 1], ([0, 0, size - 1], [0, 2999, 0])), (size, 3000))
    data = read(pd.DataFrame.sparse.from_spmatrix(matrix))
    assert (data.layout, len(data), data.items) == ("onehot", size, ("0", "2999"))
    assert data.transaction(size - 1) == ("0",)


def test_ids_keep_their_digits(load):
    big = 9_100_000_000_000_000_001
    frame = pd.DataFrame({"order": [1.0, 1.0, 2.0], "sku": pd.array([big, big + 1, None])})
    frame.to_parquet(file := io.BytesIO())
    for data in (read(frame), load(file.getvalue()), load(frame.to_json(orient="records"))):
        assert data.items == (str(big), str(big + 1))
        assert data.attributes[0].values == ("", "1")


def test_a_sheet_s_typed_cells_read_as_they_look(load):
    day = datetime.datetime(2024, 5, 1)
    rows = [
        [None, "day", "member", "rooms", "view"],
        [None, day, True, 1, "sea"],
        [None, day, False, 2, "sea"],
    ]
    data = load(workbook(data=[[], *rows]))
    assert data.items == ("member=False", "member=True", "rooms=1", "rooms=2", "view=sea")
    assert data.attributes[0].values == ("", "2024-05-01")


@pytest.mark.parametrize(
    "source", [7, None, ["tea", ["jam"]], [[["tea"]]], [], [[]], pd.DataFrame()]
)
def test_other_objects_are_refused(source):
    with pytest.raises(InputError):
        read(source)


def test_a_list_has_no_columns_to_choose():
    with pytest.raises(SettingError, match="basket layout"):
        read(BASKETS, layout="long")


@pytest.mark.parametrize("odd", ['"7 inch', "a\nb", "a\rb", "a\x1fb", "a,b", 'say "hi"'])
def test_a_name_in_a_list_stays_whole(odd):
    data = read([[odd, "tea"], [], ["tea", "jam"]])
    assert [data.transaction(row) for row in range(len(data))] == [(odd, "tea"), ("jam", "tea")]


class OtherFrame:
    """Like a frame of polars or DuckDB, it offers Arrow's stream, and iterates over its columns."""

    def __init__(self, table):
        self.__arrow_c_stream__, self.columns = table.__arrow_c_stream__, table.column_names

    def __iter__(self):
        raise AssertionError("It was iterated on a guess.")


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_any_frame_that_offers_arrow(frame):
    table = pa.table(frame.rename(columns=str))
    for source in (table, table.to_batches()[0], table.to_reader()):
        assert baskets_of(read(source)) == EXPECTED
    if "order" not in frame.index.names:
        plain = pa.Table.from_pandas(frame.rename(columns=str), preserve_index=False)
        assert baskets_of(read(OtherFrame(plain))) == EXPECTED


def test_texts_as_polars_holds_them():
    names = pa.array(LONG["item"].tolist(), pa.string_view())
    for items in (names, names.dictionary_encode()):
        table = pa.table({"order": LONG["order"].tolist(), "item": items})
        assert baskets_of(read(OtherFrame(table))) == EXPECTED
    assert baskets_of(read(pa.chunked_array([BASKETS]))) == EXPECTED


@pytest.mark.parametrize("kind", [bool, np.uint8, float])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_a_matrix_of_flags_has_a_column_per_item(kind, form):
    data = read(form(np.array([[1, 0, 1], [0, 0, 0], [0, 1, 1]], kind)))
    assert list(map(data.transaction, range(3))) == [("0", "2"), (), ("1", "2")]


def test_other_matrices_are_read_as_frames():
    padded = np.array([[*basket, "", ""][:3] for basket in BASKETS])
    assert baskets_of(read(padded)) == baskets_of(read(LONG.to_records(index=False))) == EXPECTED


@pytest.mark.parametrize("form", [list, iter, pd.Series, np.array])
def test_a_list_of_lines_is_read_as_their_file(form):
    assert baskets_of(read(form(["tea,jam\n", "tea", "jam, rye, tea"]))) == EXPECTED
    assert baskets_of(read(form(LONG.to_csv(index=False).splitlines()))) == EXPECTED


def test_values_of_mixed_types_in_a_column():
    orders = [1, "1", 2.0, "x", "x", "x"]
    assert baskets_of(read(LONG.assign(order=orders), key_columns="order")) == EXPECTED
    assert baskets_of(read(pd.DataFrame({"items": map(frozenset, BASKETS)}))) == EXPECTED


@pytest.mark.parametrize(
    "source",
    [
        type("Lazy", (), {"__iter__": OtherFrame.__iter__})(),
        LONG.groupby("order"),
        np.zeros((2, 2, 2)),
        b"tea,jam",
        io.StringIO("tea,jam"),
    ],
    ids=lambda source: type(source).__name__,
)
def test_an_unknown_object_is_refused_by_its_type(source):
    with pytest.raises(InputError, match=f"of type {type(source).__name__}"):
        read(source)


def test_intervals_and_durations_are_single_values():
    ages, waits = pd.cut([5, 15, 15, 99] * 9, [0, 10, 20]), pd.to_timedelta([1, 2] * 18, "D")
    items = read(pd.DataFrame({"age": ages, "wait": waits}), layout="table").items
    assert items == ("age=(0, 10]", "age=(10, 20]", "wait=1 day 0:00:00", "wait=2 days 0:00:00")


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_times_keep_their_moment(zone):
    texts = ["2024-05-01", "2024-05-01 00:00:10", "2024-05-02 08:30:00.25"]
    times = pd.to_datetime(texts, format="ISO8601").tz_localize(zone)
    data = read(LONG.assign(date=times[LONG["order"] - 1]))
    expected = (times.tz_convert(None) if zone else times).to_numpy("datetime64[s]")
    assert data.times.values.tolist() == expected.tolist()


@pytest.mark.parametrize("kind", [list, pd.Series, pa.array])
def test_a_missing_basket_is_an_empty_one(kind):
    assert baskets_of(read(kind([None, *BASKETS, None]))) == EXPECTED


def test_a_split_column_may_have_gaps():
    lines = pd.Series([*map(",".join, BASKETS), None])
    for column in lines, lines.astype("string"):
        assert baskets_of(read(column.str.split(","))) == EXPECTED


def test_a_frame_that_arrow_cannot_take_is_refused():
    class Unusual:
        def __arrow_c_stream__(self, requested_schema=None):
            raise pa.ArrowInvalid("unsupported format string")

    with pytest.raises(InputError, match="Cast its columns"):
        read(Unusual())
