"""Drivers against a decision tree and pysubgroup; profiles; the themes of a wide table."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pysubgroup
from sklearn import datasets
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from ruleatlas.core import Transactions, read, themes
from ruleatlas.core.tables.drivers import drivers
from ruleatlas.core.tables.profiles import Profiles

from .harness import Bench, best_seconds

_SPLITS, _SHUFFLES = 5, 20
_PUBLIC = {
    "telco.table.csv.gz": ("churn", "Yes"),
    "attrition.table.csv.gz": ("Attrition", "Yes"),
    "churn.table.csv.gz": ("churn", "yes"),
    "adult.table.csv.gz": ("income", "large"),
    "mushroom.table.csv": ("class", "poisonous"),
    "income.table.csv": ("sex", "male"),
    "bfi.table.csv.gz": ("gender", 1),
}


def run(bench: Bench) -> None:
    tables = dict(_with_outcomes(bench))
    _accuracy(bench, tables)
    _shuffled_outcomes(bench, tables)
    _speed(bench, tables["adult"])
    _profiles(bench)
    _wide_table(bench)


def _with_outcomes(bench: Bench) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each table with its outcome as the column `outcome`."""
    for file, (column, value) in _PUBLIC.items():
        frame = pd.read_csv(bench.data / file).dropna(subset=column)
        yield file.partition(".")[0], frame.assign(outcome=frame.pop(column) == value)
    for name, is_hit in {
        "breast_cancer": lambda target: target == 0,
        "diabetes": lambda target: target > 200,
        "digits": lambda target: target == 8,
        "wine": lambda target: target == 1,
    }.items():
        frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
        outcome = is_hit(frame.pop("target"))
        yield name, frame.assign(outcome=outcome)


def _table(frame: pd.DataFrame) -> Transactions:
    return read(frame, layout="table", item_columns=tuple(frame.columns))


def _accuracy(bench: Bench, tables: dict[str, pd.DataFrame]) -> None:
    """A test row gets the training rate of the first rule that it meets."""
    means = []
    for name, frame in tables.items():
        coded, scores = pd.get_dummies(frame.drop(columns="outcome")), []
        is_hit = frame["outcome"].to_numpy()
        for seed in range(_SPLITS):
            train, test = np.array_split(np.random.default_rng(seed).permutation(len(frame)), 2)
            found = drivers(_table(frame.iloc[train]), "outcome=True")
            rates = np.nan_to_num([*(one.counted.share for one in found), found.rest.share])
            ours = rates[found.driver_of(_table(frame.iloc[test]))]
            tree = DecisionTreeClassifier(max_leaf_nodes=9, random_state=0)
            theirs = tree.fit(coded.iloc[train], is_hit[train]).predict_proba(coded.iloc[test])
            depths = tree.tree_.compute_node_depths()[tree.tree_.children_left < 0] - 1
            aucs = [roc_auc_score(is_hit[test], score) for score in (ours, theirs[:, 1])]
            scores.append([*aucs, sum(len(one.conditions) for one in found), depths.sum()])
        means.append(mean := np.mean(scores, axis=0))
        bench.say(
            "{:14} AUC {:.3f}, tree {:.3f}; conditions {:.1f}, tree {:.1f}".format(name, *mean)
        )
    ours, theirs, conditions, on_paths = np.mean(means, axis=0)
    bench.say(f"Mean AUC {ours:.3f}, tree {theirs:.3f}")
    bench.figure("Mean held-out AUC over the tree's", ours / theirs, "×", at_least=1)
    bench.figure("The tree's conditions over the drivers'", on_paths / conditions, "×", at_least=3)


def _shuffled_outcomes(bench: Bench, tables: dict[str, pd.DataFrame]) -> None:
    def has_none(frame: pd.DataFrame, seed: int) -> bool:
        outcome = np.random.default_rng(seed).permutation(frame["outcome"])
        return not len(drivers(_table(frame.assign(outcome=outcome)), "outcome=True"))

    worst = min(
        sum(has_none(frame, seed) for seed in range(_SHUFFLES)) for frame in tables.values()
    )
    bench.figure("Shuffled outcomes with no driver, worst table", worst, "of 20", at_least=18)


def _speed(bench: Bench, frame: pd.DataFrame) -> None:
    """Both sides start from the frame. Ours includes five more searches for held-out rates."""

    def subgroups() -> Any:
        space = pysubgroup.create_selectors(frame, ignore=["outcome"])
        target = pysubgroup.BinaryTarget("outcome", True)
        task = pysubgroup.SubgroupDiscoveryTask(
            frame, target, space, result_set_size=8, depth=3, qf=pysubgroup.WRAccQF()
        )
        return pysubgroup.BeamSearch().execute(task)

    ours = best_seconds(lambda: drivers(_table(frame), "outcome=True"), 3)
    ratio = bench.ratio("Drivers of Adult", ours, "pysubgroup", best_seconds(subgroups, 1))
    bench.figure("Drivers against pysubgroup", ratio, "×", at_least=30)


def _profiles_of(source: Any) -> Profiles:
    found = themes(source, layout="table").clusters
    assert isinstance(found, Profiles)
    return found


def _profiles(bench: Bench) -> None:
    covered, largest, counts, of_shuffled = [], [], [], 0
    for file in _PUBLIC:
        found = _profiles_of(bench.data / file)
        frame = pd.read_csv(bench.data / file, dtype=str, keep_default_na=False)
        rows = [_meeting(frame, found.details(one)["conditions"]) for one in range(len(found))]
        bench.check(f"Rows of {file}", [met.sum() for met in rows] == found.coverage.tolist())
        if found.of_questions:
            letters = sorted("".join(c.column[0] for c in one.conditions) for one in found.profiles)
            bench.check("The five factors", letters == [5 * letter for letter in "ACENO"])
        else:
            covered.append(100 * np.any(rows, axis=0).mean())
            largest.append(100 * found.coverage.max() / len(frame))
            counts.append(len(found))
        for rng in map(np.random.default_rng, range(3)):
            shuffled = pd.DataFrame({name: rng.permutation(frame[name]) for name in frame})
            of_shuffled += len(_profiles_of(shuffled))
    bench.figure("Most profiles of a table", max(counts), "profiles", at_most=8)
    bench.figure("Rows in a profile, worst table", min(covered), "%", at_least=85)
    bench.figure("Largest profile", max(largest), "%", at_most=60)
    bench.figure("In shuffled tables", of_shuffled, "profiles", at_most=0)


def _meeting(frame: pd.DataFrame, conditions: list[dict[str, Any]]) -> np.ndarray:
    met = np.ones(len(frame), bool)
    for condition in conditions:
        cells = frame[condition["column"]]
        if "values" in condition:
            met &= cells.isin(condition["values"]).to_numpy()
        else:
            low, high = condition["at_least"], condition["below"]
            bounds = -np.inf if low is None else low, np.inf if high is None else high
            met &= pd.to_numeric(cells, errors="coerce").between(*bounds, "left").to_numpy()
    return met


def wide_table(rows: int = 50_000, columns: int = 500) -> pd.DataFrame:
    """Numbers and words by turns. Each column follows one of 25 hidden causes."""
    rng = np.random.default_rng(0)
    causes, words, cells = rng.normal(size=(25, rows)), np.array(list("abcd")), {}
    for place in range(columns):
        numbers = causes[place % len(causes)] + rng.normal(size=rows)
        cells[f"c{place}"] = (
            words[np.digitize(numbers, [-1, 0, 1])] if place % 2 else numbers.round(2)
        )
    return pd.DataFrame(cells)


def _wide_table(bench: Bench) -> None:
    wide_table().to_csv(file := bench.scratch / "wide.csv", index=False)
    started = time.process_time()
    found = _profiles_of(file)
    bench.check("The wide table has profiles", len(found))
    bench.figure("File → themes of 50,000 × 500", time.process_time() - started, "CPU s")
