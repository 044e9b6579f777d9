"""Mining by shards, with the machines played by this process."""

from dataclasses import replace

import numpy as np
import pytest

from ruleatlas.core import LimitError, mine, read
from ruleatlas.core.ground.remote_tasks import running_on
from ruleatlas.service.jobs.dask_packing import pack, unpack
from ruleatlas.service.storage.datasets import SAMPLES


class Here:
    def __init__(self, count):
        self.count, self.tasks = count, []

    def map(self, work, shared, tasks):
        for task in tasks:
            self.tasks.append(task)
            yield unpack(pack(work(*unpack(pack((shared, task))))))


def outcome(data, options):
    try:
        rules = mine(data, **options)
    except LimitError as error:
        return str(error)
    return list(rules), rules.notices


@pytest.mark.parametrize("seed", range(40))
def test_shards_give_the_rules_and_messages_of_one_machine(seed):
    rng = np.random.default_rng(seed)
    held = rng.random((rng.integers(1, 150), 9)) < rng.random(9) ** rng.choice([0.5, 3])
    data = read([["a", "b"], *([f"i{item}" for item in np.flatnonzero(row)] for row in held)])
    conflicts = rng.permutation(len(data.items))[: 2 * (seed % 2)].reshape(-1, 2)
    data = replace(data, conflicts=conflicts.astype(np.int32))
    options = {
        "min_support": rng.choice([None, 0, 0.05, 0.3, 1]),
        "min_confidence": rng.random(),
        "max_length": rng.integers(2, 7),
        "max_consequent": rng.integers(1, 3),
        "max_rules": rng.choice([20, 10**5, 10**5]),
    }
    with running_on(machines := Here(rng.integers(1, 9))):
        split = outcome(data, options)
    assert split == outcome(data, options)
    assert machines.tasks


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.id)
def test_a_shard_has_a_small_part_of_the_data_and_no_names(sample):
    data = read(sample.path)
    with running_on(machines := Here(2)):
        mine(data, min_support=0.02, min_confidence=0.9, max_length=3)
    for shard in machines.tasks:
        assert len(shard.data.codes) <= len(data.codes) * (0.25 if shard.roots > 1 else 0.5)
    assert {name for shard in machines.tasks for name in shard.data.items} == {""}
