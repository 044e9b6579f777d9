"""A rule set as a Parquet file, from which any later version gets the same rules back."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..itemsets import group_equal, lengths, scramble, text_order
from ..kernels import spans
from ..rules import Rules, Stage, Thresholds
from ..settings import Settings, setting, takes
from ..transactions import Transactions

if TYPE_CHECKING:
    import pyarrow as pa

_SIDES, _COUNTS = ("antecedent", "consequent"), ("n_a", "n_b", "n_ab")
_RULES_PER_GROUP = 250_000
_AS_SAVED = "These rules were not mined again: they are those of a saved analysis."
_DETACHED = "The file is read differently now, so they are shown without their transactions."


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
        "notices": [text for text in rules.notices if text not in (_AS_SAVED, _DETACHED)],
        "item_counts": _item_counts(rules.data),
    }
    fields = {
        **dict.fromkeys(_SIDES, pa.list_(pa.string())),
        **dict.fromkeys(("n", *_COUNTS), pa.int64()),
    }
    schema = pa.schema(fields, metadata={"ruleatlas": json.dumps(about)})
    names = pa.array(rules.data.items, pa.string())
    with pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer:
        for part in spans(len(rules), _RULES_PER_GROUP):
            sides = [_spelled(rules.itemsets[getattr(rules, side)[part]], names) for side in _SIDES]
            counts = [getattr(rules, name)[part] for name in _COUNTS]
            writer.write_table(
                pa.table([*sides, np.full(len(counts[0]), rules.n), *counts], schema=schema)
            )


@takes(SnapshotSettings)
def restore(data: Transactions, settings: SnapshotSettings) -> Rules:
    """The saved rules, on their transactions if those are still read as they were."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        names = [f"{side}.list.element" for side in _SIDES]
        table = pq.ParquetFile(
            settings.snapshot, read_dictionary=names, page_checksum_verification=True
        ).read()
        about = json.loads((table.schema.metadata or {})[b"ruleatlas"])
        counts_then = about["item_counts"]
    except (pa.ArrowException, OSError, KeyError) as error:
        raise InputError(
            "The file of saved rules is damaged, or is not one. Mine the rules again."
        ) from error
    is_same = len(data) == about["n"] and _item_counts(data) == counts_then
    if not is_same:
        data = Transactions(tuple(counts_then), np.zeros(1, np.int64), np.empty(0, np.int32))
    left, right = (_coded(table[side], data.items) for side in _SIDES)
    itemsets, rows = _tabulated(left, right, data.items)
    return Rules(
        data,
        itemsets,
        **dict(zip((*_SIDES, "itemset"), rows, strict=True)),
        **{name: table[name].to_numpy().copy() for name in _COUNTS},
        thresholds=Thresholds(**about["thresholds"]),
        funnel=tuple(Stage(**stage) for stage in about["funnel"]),
        notices=(_AS_SAVED, *[_DETACHED] * (not is_same), *about["notices"]),
        stated_n=None if is_same else about["n"],
    )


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
