"""Themes of baskets, against scikit-learn's NMF: what they capture, how stable and how fast.

Themes are made from a random half of the baskets and judged on the other half, and the other way
round. The judging shares no code with the product.
"""

import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score

from ruleatlas.core import Transactions, read, themes
from ruleatlas.core.theme_search.continuing import write_themes

from .harness import Bench

RETAIL, JOURNEY = "online_retail.orders.csv.gz", "journey.orders.parquet"
FILES = {"Groceries": "groceries.basket.csv", "Online Retail": RETAIL, "Journey": JOURNEY}
COLUMNS = {RETAIL: ("InvoiceNo", "Description"), JOURNEY: ("order", "product")}
SEEDS = (101, 102, 103)


class Judged(NamedTuple):
    count: float
    captured: float  # as a multiple of NMF's
    stability: float
    nmf_stability: float
    reach: float
    largest: float


def matrix_of(data: Transactions) -> Any:
    shape = (len(data), len(data.items))
    return sparse.csr_array((np.ones(len(data.codes)), data.codes, data.offsets), shape)


def as_data(matrix: Any, items: tuple[str, ...]) -> Transactions:
    """Baskets with only their items, as a half of a file would be read."""
    used = np.flatnonzero(matrix.sum(axis=0))
    kept = matrix[:, used].tocsr()
    names = tuple(items[item] for item in used)
    return Transactions(names, kept.indptr.astype(np.int64), kept.indices.astype(np.int32))


def theme_of(found: Any, names: tuple[str, ...]) -> np.ndarray:
    known = dict(zip(found.rules.data.items, found.item_themes, strict=True))
    return np.array([known.get(name, -1) for name in names])


def by_nmf(matrix: Any, count: int) -> np.ndarray:
    """Each item goes to the component in which it has the largest share."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        parts = NMF(count, init="nndsvda", random_state=0).fit(matrix).components_
    return (parts / parts.sum(axis=1, keepdims=True)).argmax(axis=0)


def excess_shares(matrix: Any, items: np.ndarray) -> np.ndarray:
    """(O - E) / ΣO for each pair of some items, within bands of basket size."""
    sizes = matrix.sum(axis=1)
    bands = np.where(sizes < 12, sizes, 12 + np.log(sizes.clip(12) / 12) // np.log(1.15))
    observed, expected = np.zeros((2, len(items), len(items)))
    for band in np.unique(bands[sizes > 1]):
        own, size = matrix[bands == band][:, items], sizes[bands == band].mean()
        weight, counts = min((size - 1) ** -0.5, 1), own.sum(axis=0)
        observed += weight * (own.T @ own).toarray()
        expected += weight * (size - 1) / size * np.outer(counts, counts) / own.shape[0]
    np.fill_diagonal(observed, 0)
    np.fill_diagonal(expected, 0)
    return (observed - expected) / observed.sum()


def agreement(one: np.ndarray, other: np.ndarray) -> float:
    """The adjusted Rand index. An item with no theme agrees with nothing."""
    alone = -1 - np.arange(len(one))
    return adjusted_rand_score(np.where(one < 0, alone, one), np.where(other < 0, alone, other))


def judged(data: Transactions, seed: int) -> Judged:
    matrix, is_first = matrix_of(data), np.random.default_rng(seed).random(len(data)) < 0.5
    items = np.argsort(-data.item_counts, kind="stable")[:1_500]
    items = items[data.item_counts[items] >= 20]
    ours, theirs, figures = [], [], []
    for is_own in (is_first, ~is_first):
        found = themes(as_data(matrix[is_own], data.items)).clusters
        ours.append(theme_of(found, data.names(items)))
        theirs.append(by_nmf(matrix[is_own][:, items], len(found)))
        excess = excess_shares(matrix[~is_own], items)
        captured = [excess[(x[:, None] == x) & (x >= 0)].sum() for x in (ours[-1], theirs[-1])]
        lines = np.bincount(ours[-1] + 1, data.item_counts[items]) / data.item_counts[items].sum()
        figures.append((len(found), captured[0] / captured[1], 1 - lines[0], lines[1:].max()))
    count, captured_ratio, reach, largest = np.mean(figures, axis=0)
    common = slice(min(500, len(items) // 2))
    stable = (agreement(one[common], other[common]) for one, other in (ours, theirs))
    return Judged(count, captured_ratio, *stable, reach, largest)


def held_out(bench: Bench) -> None:
    results = []
    for name, file in FILES.items():
        data = read(bench.data / file)
        mean = Judged(*np.mean([judged(data, seed) for seed in SEEDS], axis=0))
        results.append(mean)
        bench.figure(f"{name}: themes of a half", mean.count, "", at_least=5, at_most=15)
        bench.figure("  Reach", 100 * mean.reach, "%", at_least=80)
        bench.figure("  The largest theme", 100 * mean.largest, "%", at_most=33.3)
        bench.figure("  Captured, against NMF", mean.captured, "×")
        floor = round(mean.nmf_stability - 0.1, 2)
        bench.figure(f"  Stability (NMF {mean.nmf_stability:.2f})", mean.stability, "", floor)
    bench.target("Captured, against NMF", [one.captured for one in results], 1.4, 1.15)
    bench.figure("Stability, mean", fmean(one.stability for one in results), "", at_least=0.5)


def planted(count: int, seed: int, own_share: float) -> tuple[Transactions, np.ndarray]:
    """Each basket draws `own_share` of its items from one theme of 25, and the rest from all."""
    random, theme = np.random.default_rng(seed), np.arange(25 * count) // 25
    appeal = random.lognormal(0, 0.8, len(theme))
    own = (theme == np.arange(count)[:, None]) * appeal
    odds = (
        own_share * own / own.sum(axis=1, keepdims=True) + (1 - own_share) * appeal / appeal.sum()
    )
    keys = random.exponential(size=(10_000, len(theme))) / odds[random.integers(count, size=10_000)]
    held = keys.argsort().argsort() < random.geometric(0.18, (10_000, 1)).clip(max=40)
    return as_data(sparse.csr_array(held), tuple(f"{x:04}" for x in range(len(theme)))), theme


def shuffled(data: Transactions, seed: int) -> Transactions:
    """The same lines dealt anew; an item that lands twice in a basket counts once."""
    matrix = matrix_of(replace(data, codes=np.random.default_rng(seed).permutation(data.codes)))
    matrix.sum_duplicates()
    return as_data(matrix, data.items)


def known_answers(bench: Bench) -> None:
    for count in (6, 11):
        indices = []
        for seed in SEEDS:
            data, truth = planted(count, seed, 0.5)
            found = themes(data).clusters
            bench.check(f"{count} planted themes", len(found) == count)
            indices.append(
                agreement(theme_of(found, data.items), truth[list(map(int, data.items))])
            )
        bench.figure(f"{count} planted themes, the lowest Rand index", min(indices), "", 0.9)
    for name, file in FILES.items():
        data = read(bench.data / file)
        most = max(len(themes(shuffled(data, seed)).clusters) for seed in SEEDS)
        bench.figure(f"{name}, shuffled: themes", most, "", at_most=0)


def continuing(bench: Bench) -> None:
    lines = pd.read_csv(bench.data / RETAIL, dtype=str)
    days = pd.to_datetime(lines["InvoiceDate"])
    earlier = themes(read(lines[days < "2011-11-01"])).clusters
    with tempfile.NamedTemporaryFile(dir=bench.scratch, delete=False) as file:
        write_themes(earlier, file)
    newer = themes(read(lines[days < "2011-12-01"]), earlier_themes=file.name).clusters
    for most in (500, 5_000):
        names = earlier.rules.data.commonest(most)
        index = agreement(theme_of(earlier, names), theme_of(newer, names))
        bench.figure(f"October to November, Rand index of {len(names):,} items", index, "", 0.9)


def with_pandas(path: Path, count: int) -> list[str]:
    """File → titled themes, as an analyst would write it."""
    order, item = COLUMNS[path.name]
    is_text = path.suffix != ".parquet"
    lines = pd.read_csv(path, dtype={order: str}) if is_text else pd.read_parquet(path)
    lines = (lines[lines["Quantity"] > 0] if is_text else lines)[[order, item]]
    lines = lines.dropna().drop_duplicates()
    lines = lines[lines[item].isin(lines[item].value_counts().index[:1_500])]
    rows, (columns, names) = pd.factorize(lines[order])[0], pd.factorize(lines[item])
    matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)))
    group, counts = by_nmf(matrix, count), matrix.sum(axis=0)
    return [", ".join(names[np.argsort(-counts * (group == one))[:3]]) for one in range(count)]


def speed(bench: Bench) -> None:
    for name in ("Online Retail", "Journey"):
        path = bench.data / FILES[name]
        count = len(themes(path).clusters)
        ratio = bench.compare(
            f"{name}: file → titled themes",
            lambda path=path: themes(path).clusters.own_titles,
            "pandas with NMF",
            lambda path=path, count=count: with_pandas(path, count),
            lambda ours, theirs: len(ours) == len(theirs),
        )
        bench.figure("  Lead", ratio, "×", at_least=3)


def run(bench: Bench) -> None:
    held_out(bench)
    known_answers(bench)
    continuing(bench)
    speed(bench)
