import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ruleatlas.core import InputError, mine
from ruleatlas.core.pipeline import LABEL, Run
from ruleatlas.core.saving import snapshot
from ruleatlas.core.saving.snapshot import restore, write_snapshot
from tests.examples import as_data, plain, random_baskets, shop


@pytest.fixture
def written(tmp_path):
    def write(rules):
        with (tmp_path / "rules").open("wb") as file:
            write_snapshot(rules, file)
        return tmp_path / "rules"

    return write


@pytest.mark.parametrize("seed", range(20))
def test_rules_come_back_with_every_measure(written, seed, monkeypatch):
    monkeypatch.setattr(snapshot, "_RULES_PER_GROUP", 50)
    data = as_data(random_baskets(seed))
    rules = mine(data, 0.05, seed % 3 * 0.4, 4, max_consequent=1 + seed % 2)
    again = restore(data, written(rules))
    assert list(again) == list(rules)
    assert again.measures().equals(rules.measures())
    assert np.array_equal(again.distinct.of_rule, rules.distinct.of_rule)
    assert np.array_equal(
        np.argsort(again.consequent, stable=True), np.argsort(rules.consequent, stable=True)
    )
    assert (again.thresholds, again.funnel) == (rules.thresholds, rules.funnel)


def test_they_give_the_same_themes(written):
    data = as_data(shop(0))
    options = {"themes": True}
    *_, rules, _, clusters, labels = Run(data, options).results(LABEL)
    *_, clusters_again, labels_again = Run(data, {**options, "snapshot": written(rules)}).results(
        LABEL
    )
    assert np.array_equal(clusters_again.assignments, clusters.assignments)
    assert labels_again == labels


def test_no_rules_come_back_as_none(written):
    data = as_data([{"a"}, {"b"}])
    assert len(restore(data, written(mine(data)))) == 0


def test_any_parquet_reader_gets_names_and_counts(written):
    rules = mine(as_data([{"=a", "<b>"}] * 3 + [{"=a"}]), 0.5, 0.9)
    assert pq.read_table(written(rules)).to_pylist() == [
        {"antecedent": ["<b>"], "consequent": ["=a"], "n": 4, "n_a": 3, "n_b": 4, "n_ab": 3}
    ]


def test_rules_outlive_a_change_in_how_their_file_is_read(written):
    rules = mine(as_data(random_baskets(1)), 0.05, 0.1)
    again = restore(as_data(random_baskets(2)), written(rules))
    assert (plain(again), again.n, again.has_transactions) == (plain(rules), rules.n, False)
    assert "read differently" in again.notices[1]


def test_another_or_a_damaged_file_is_refused(written):
    data = as_data(random_baskets(1))
    path = written(mine(data, 0.05, 0.1))
    whole = path.read_bytes()
    pq.write_table(pa.table({"a": [1]}), path)
    for content in (path.read_bytes(), b"a,b\n", whole[:-100], whole[:60] + bytes(20) + whole[80:]):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            restore(data, path)
