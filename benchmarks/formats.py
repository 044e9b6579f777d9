"""Lists in Parquet and JSON Lines beside text, and frames beside Parquet."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from ruleatlas.core import Transactions, read

from .harness import Bench, in_turns
from .reading import write


def are_alike(one: Transactions, other: Transactions) -> bool:
    return one.items == other.items and np.array_equal(one.sizes, other.sizes)


def lists(bench: Bench, count: int) -> None:
    write(bare := bench.scratch / "baskets.txt", "basket", count)
    lines = bare.read_text().splitlines()
    ids, baskets = [f"T{number}" for number in range(count)], [line.split(",") for line in lines]
    text, table = bench.scratch / "with_ids.txt", bench.scratch / "baskets.parquet"
    text.write_text("".join(f"{id},{line}\n" for id, line in zip(ids, lines, strict=True)))
    parquet.write_table(pa.table({"id": ids, "items": baskets}), table)
    objects, arrays = bench.scratch / "objects.jsonl", bench.scratch / "arrays.jsonl"
    records = ({"id": id, "items": items} for id, items in zip(ids, baskets, strict=True))
    objects.write_text("\n".join(map(json.dumps, records)))
    arrays.write_text("\n".join(map(json.dumps, baskets)))
    for name, file, plain in [
        ("Parquet", table, text),
        ("JSON Lines of objects", objects, text),
        ("JSON Lines of arrays", arrays, bare),
    ]:
        task = f"{count:,} lists in {name}"
        ratio = bench.compare(task, partial(read, file), "text", partial(read, plain), are_alike)
        bench.figure(f"{task}, against text", 1 / ratio, "×", at_most=5)


def frames(bench: Bench, count: int) -> None:
    write(lines := bench.scratch / "lines.csv", "long", count)
    rng = np.random.default_rng(0)
    wide = {f"answer {n}": rng.choice(list("abcde"), count // 10) for n in range(20)}
    wide |= {f"measure {n}": rng.normal(50, 9, count // 10).round(1) for n in range(10)}
    for name, frame in ("order lines", pd.read_csv(lines)), ("a table", pd.DataFrame(wide)):
        frame.to_parquet(file := bench.scratch / "frame.parquet")
        for kind, source in ("pandas", frame), ("Arrow", pa.table(frame)):
            task, works = f"{name} from {kind}", (partial(read, source), partial(read, file))
            bench.check(task, are_alike(*(work() for work in works)))
            ours, theirs = in_turns(*works)
            bench.figure(task, bench.ratio(task, ours, "Parquet", theirs), "×", at_least=1)


def run(bench: Bench) -> None:
    lists(bench, 1_000_000 if bench.full else 300_000)
    frames(bench, 10_000_000 if bench.full else 2_000_000)
