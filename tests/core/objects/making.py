"""Tables to test on, and results in plain Python."""

import numpy as np

from ruleatlas.core.objects.feature_settings import entries_of
from ruleatlas.core.objects.table import read_objects
from ruleatlas.core.objects.values import cluster_values
from tests.processes import ROOT

JOB_LOG = ROOT / "assets" / "samples" / "joblog.jsonl.gz"


def random_records(seed, count=40):
    """Two categories, a number and a set, with gaps. `kept` keeps every row in the table."""
    rng = np.random.default_rng(seed)

    def maybe(value):
        return None if rng.random() < 0.12 else value

    return [
        {
            "kept": str(rng.choice(["p", "q"])),
            "pet": maybe(str(rng.choice(["cat", "dog", "mammal", "parrot"]))),
            "size": maybe(int(rng.integers(2, 12))),
            "tags": maybe(sorted(rng.choice(list("uvwz"), rng.integers(1, 4), False).tolist())),
        }
        for _ in range(count)
    ]


def describe(records, **features):
    return cluster_values(read_objects(records, layout="table"), feature=[*entries_of(features)])


def item_sets(data):
    return [set(data.transaction(at)) for at in range(len(data))]


def covers_of(described, feature):
    held = item_sets(described.data)
    items = [item for item in described.data.items if item.startswith(f"{feature}=")]
    return sorted([at for at, own in enumerate(held) if item in own] for item in items)


def clusters_of(values, **settings):
    """One column's value clusters, by name, with their counts."""
    own = describe([{"x": value, "kept": "k"} for value in values], x=settings).values[0]
    return dict(zip(own.names, own.counts.tolist(), strict=True))


def counted_rules(rules):
    return {rule[:2]: rule[2:] for rule in rules}
