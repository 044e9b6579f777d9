import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from ruleatlas.core.objects.table import read_objects
from ruleatlas.core.pipeline import RULES
from ruleatlas.core.pipeline.step import run_steps
from ruleatlas.core.saving.snapshot import write_snapshot
from tests.core.objects.making import random_records

OPTIONS = {"view": ["kept, pet", "size, tags"], "agreement": 1, "min_confidence": 0.2}


def rules_of(seed, **options):
    options = OPTIONS | options
    table = read_objects(random_records(seed, 150), layout="table")
    *_, (_, rules) = run_steps(RULES.taken(options).chain(options), None, options, [table])
    return rules


def written(rules, path):
    with path.open("wb") as file:
        write_snapshot(rules, file)
    return path


@pytest.mark.parametrize("tolerance", [0, 1])
@pytest.mark.parametrize("population", ["table", "1", "1+3"])
def test_saved_rules_come_back_whole(tmp_path, population, tolerance):
    options = {"population": population, "tolerance": tolerance, "all_features": True}
    then = now = rules_of(0, **options)
    for turn in "ab":  # they can be saved again
        now = rules_of(0, **options, snapshot=written(now, tmp_path / turn))
    assert len(then) > 5
    assert now.to_frame().equals(then.to_frame())
    assert now.measures().equals(then.measures())
    assert (now.population, now.notices[1:]) == (then.population, then.notices)
    assert (
        now.covers.of(now.distinct.patterns).sizes.tolist()
        == then.n_ab[then.distinct.first_rule].tolist()
    )


@pytest.mark.parametrize("update", [{"seed": 1}, {"seed": 0, "feature": "gone.radius=1"}])
def test_they_keep_their_counts_when_the_objects_change(tmp_path, update):
    then = rules_of(0, population="1", tolerance=1, all_features=True)
    now = rules_of(**update, population="1", tolerance=1, snapshot=written(then, tmp_path / "a"))
    assert now.to_frame().equals(then.to_frame())
    assert (now.population, now.has_transactions, now.tolerance) == (then.population, False, None)


def test_a_snapshot_of_names_and_local_counts_alone_opens(tmp_path):
    options = {"population": "1+3", "tolerance": 1}
    then = rules_of(0, **options)
    table = pq.read_table(path := written(then, tmp_path / "a"))
    about = json.loads(table.schema.metadata[b"ruleatlas"])
    del about["population"], about["table_n"]
    bare = table.select(range(6)).replace_schema_metadata({"ruleatlas": json.dumps(about)})
    pq.write_table(bare, path)
    now = rules_of(0, **options, snapshot=path)
    assert now.to_frame().equals(then.to_frame())
    assert now.population == then.population
    assert np.array_equal(now.side_masks(0), then.side_masks(0))
    detached = rules_of(1, **options, snapshot=path)
    assert (list(detached), detached.population) == (list(then), "the objects as they were")


def test_as_many_objects_with_other_values_are_not_the_same(tmp_path):
    path = written(rules_of(0, population="table"), tmp_path / "a")
    now = rules_of(0, population="table", feature="size.radius=2", snapshot=path)
    assert not now.has_transactions
