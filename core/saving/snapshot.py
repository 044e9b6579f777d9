"""A rule set as a Parquet file, from which any later version gets the same rules back."""

import io
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np

from ..compiled.kernels import spans
from ..data.itemsets import group_equal, lengths, scramble, text_order
from ..data.rules import Rules, Stage, Thresholds, WholeTable
from ..data.transactions import Transactions
from ..ground.errors import InputError
from ..ground.notices import KeptTransactions, of_type
from ..ground.settings import Settings, setting
from ..ground.signatures import takes
from ..objects.populations import PopulationRows

if TYPE_CHECKING:
    import pyarrow as pa

_SIDES, _COUNTS = ("antecedent", "consequent"), ("n_a", "n_b", "n_ab")
_SHORTER = "shorter_confidence"
_RULES_PER_GROUP = 250_000
_AS_SAVED = "These rules were not mined again: they are those of a saved analysis."
_DETACHED = "The file is read differently now, so they are shown without their transactions."
_REGROUPED = "Their objects are read or grouped differently now, so they are shown without them."
_AS_READ = KeptTransactions(
    "The file is read differently now, so they are shown with its rows as they were read."
)
_OF_REOPENING = (_AS_SAVED, _DETACHED, _REGROUPED, _AS_READ)


@dataclass(frozen=True)
class SnapshotSettings(Settings):
    snapshot: str | None = setting(
        Path, None, "Saved rules", "The Parquet file of a saved analysis, in place of mining."
    )


def write_snapshot(rules: Rules, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    about = {
        "n": rules.n,
        "thresholds": asdict(rules.thresholds),
        "funnel": [asdict(stage) for stage in rules.funnel],
        "notices": [text for text in rules.notices if text not in _OF_REOPENING],
        "item_counts": _item_counts(rules.data),
        "population": rules.population,
        "table_n": rules.whole_table and rules.whole_table.n,
    }
    columns = _columns(rules)
    fields = dict.fromkeys(_SIDES, pa.list_(pa.string()))
    fields |= {name: pa.from_numpy_dtype(column.dtype) for name, column in columns.items()}
    schema = pa.schema(fields, metadata={"ruleatlas": json.dumps(about)})
    names = pa.array(rules.data.items, pa.string())
    with pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer:
        for part in spans(len(rules), _RULES_PER_GROUP):
            sides = [_spelled(rules.itemsets[getattr(rules, side)[part]], names) for side in _SIDES]
            numbers = [column[part] for column in columns.values()]
            writer.write_table(pa.table([*sides, *numbers], schema=schema))


def _columns(rules: Rules) -> dict[str, np.ndarray]:
    columns = {"n": np.full(len(rules), rules.n), **{key: getattr(rules, key) for key in _COUNTS}}
    if rules.whole_table:
        columns |= {f"table_{key}": getattr(rules.whole_table, key) for key in _COUNTS}
    if rules.origin or rules.stated_shorter is not None:  # it rests on rules that are not saved
        columns[_SHORTER] = rules.shorter_confidence
    return columns


@takes(SnapshotSettings)
def restore(source: Transactions | PopulationRows, settings: SnapshotSettings) -> Rules:
    """The saved rules, on their transactions or objects if those are as they were, or were kept."""
    import pyarrow.parquet as pq

    with _reading():
        names = [f"{side}.list.element" for side in _SIDES]
        table = pq.ParquetFile(
            settings.snapshot, read_dictionary=names, page_checksum_verification=True
        ).read()
        about = json.loads((table.schema.metadata or {})[b"ruleatlas"])
        counts_then = about["item_counts"]
    if isinstance(source, PopulationRows):
        data, population, why = source.data, "the objects as they were", _REGROUPED
    else:
        data, population, why = source, "", _DETACHED
    if not (is_same := _fits(data, about)):
        data = _kept_transactions(Path(str(settings.snapshot)), tuple(counts_then))
        why = _AS_READ if len(data) else why
    left, right = (_coded(table[side], data.items) for side in _SIDES)
    itemsets, rows = _tabulated(left, right, data.items)

    def column(name: str) -> np.ndarray:
        return table[name].to_numpy().copy()

    table_n = about.get("table_n")  # older snapshots lack this entry, and the population
    rules = Rules(
        data,
        itemsets,
        **dict(zip((*_SIDES, "itemset"), rows, strict=True)),
        **{key: column(key) for key in _COUNTS},  # type: ignore[arg-type]
        thresholds=Thresholds(**about["thresholds"]),
        funnel=tuple(Stage(**stage) for stage in about["funnel"]),
        notices=(_AS_SAVED, *([] if is_same else [why]), *about["notices"]),
        stated_n=None if len(data) else about["n"],
        stated_shorter=column(_SHORTER) if _SHORTER in table.column_names else None,
        population=about.get("population", population),
        whole_table=table_n and WholeTable(table_n, *(column(f"table_{key}") for key in _COUNTS)),
    )
    return source.claim(rules) if is_same and isinstance(source, PopulationRows) else rules


def saved_items(file: Path) -> frozenset[str]:
    """The items of the data that the saved rules were mined from."""
    with _reading():
        return frozenset(_about(file)["item_counts"])


def saved_row_count(file: Path) -> int:
    """How many transactions the saved rules were mined from."""
    with _reading():
        return _about(file)["n"]


def were_mined_from(file: Path, data: Transactions) -> bool:
    """Whether the data has the rows, the items and the counts that were saved with the rules."""
    with _reading():
        return _fits(data, _about(file))


def transactions_file(snapshot: Path) -> Path:
    """Where a snapshot's transactions are kept, if its file no longer gives them."""
    return snapshot.with_name(f"{snapshot.name}.transactions.npz")


def packed_transactions(data: Transactions) -> bytes:
    """What `transactions_file` holds. The items are the snapshot's."""
    arrays = {"offsets": data.offsets, "codes": data.codes, "added": data.added}
    np.savez_compressed(file := io.BytesIO(), layout=data.layout, allow_pickle=False, **arrays)
    return file.getvalue()


def has_kept_transactions(rules: Rules) -> bool:
    """Whether restored rules are on the rows of `transactions_file`, and not on today's."""
    return bool(of_type(rules.notices, KeptTransactions))


def _kept_transactions(snapshot: Path, items: tuple[str, ...]) -> Transactions:
    try:
        with transactions_file(snapshot).open("rb") as file, np.load(file) as kept:
            rows = kept["offsets"], kept["codes"], str(kept["layout"])
            return Transactions(items, *rows, added=kept["added"])
    except (OSError, ValueError, EOFError, KeyError, BadZipFile, zlib.error):
        return without_rows(items)


def _about(file: Path) -> dict[str, Any]:
    import pyarrow.parquet as pq

    return json.loads((pq.read_schema(file).metadata or {})[b"ruleatlas"])


def _fits(data: Transactions, about: dict[str, Any]) -> bool:
    return len(data) == about["n"] and _item_counts(data) == about["item_counts"]


@contextmanager
def _reading() -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(
            "The file of saved rules is damaged, or is not one. Mine the rules again."
        ) from error


def without_rows(items: Iterable[str]) -> Transactions:
    return Transactions(tuple(items), np.zeros(1, np.int64), np.empty(0, np.int32))


def _item_counts(data: Transactions) -> dict[str, int]:
    return dict(zip(data.items, data.item_counts.tolist(), strict=True))


def _spelled(itemsets: np.ndarray, names: "pa.Array") -> "pa.Array":
    import pyarrow as pa

    offsets = np.append(0, lengths(itemsets).cumsum()).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, names.take(itemsets[itemsets >= 0]))


def _coded(side: "pa.ChunkedArray", items: tuple[str, ...]) -> np.ndarray:
    import pyarrow as pa
    import pyarrow.compute as pc

    sizes = pc.list_value_length(side).to_numpy()
    is_item = np.arange(sizes.max(initial=1)) < sizes[:, None]
    codes = np.full(is_item.shape, -1, np.int32)
    names, known = pc.list_flatten(side).combine_chunks(), pa.array(items, pa.string())
    codes[is_item] = pc.index_in(names.dictionary, known).take(names.indices).to_numpy()
    return codes


def _tabulated(
    left: np.ndarray, right: np.ndarray, items: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct itemsets in text order, and each rule's rows there: left, right and both."""
    keys = scramble(len(items))
    left_key, right_key = (sum(keys[column] for column in side.T) for side in (left, right))
    group, first = group_equal(np.concatenate([left_key, right_key, left_key + right_key]))
    part, rule = np.divmod(first, max(len(left), 1))
    itemsets = np.hstack([left[rule], right[rule]])
    itemsets[part == 0, left.shape[1] :] = itemsets[part == 1, : left.shape[1]] = -1
    itemsets.view(np.uint32).sort()  # unsigned, so that the padding goes last
    order = text_order(itemsets, items)
    return itemsets[order], np.argsort(order).astype(np.int32)[group].reshape(3, -1)
