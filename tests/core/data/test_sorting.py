import numpy as np
import pytest

from ruleatlas.core.data.itemsets import group_equal, used_items
from ruleatlas.core.data.sorting import row_order
from ruleatlas.core.selection.ordering import value_order


@pytest.mark.parametrize("seed", range(20))
def test_row_order_matches_sorted(seed):
    rng = np.random.default_rng(seed)
    values = [-1, 0, 1, [2, 1000, 2**31 - 1][seed % 3]]
    keys = rng.choice(values, (10 * seed, 1 + seed % 9)).astype(np.int32)
    assert row_order(keys).tolist() == sorted(range(len(keys)), key=lambda row: keys[row].tolist())


@pytest.mark.parametrize("seed", range(10))
def test_value_order_is_stable_with_undefined_last(seed):
    values = [np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0, 0.1, np.nextafter(0.1, 1), -3]
    drawn = np.random.default_rng(seed).choice(values, 20 * seed)
    assert value_order(drawn).tolist() == np.argsort(drawn, kind="stable").tolist()


@pytest.mark.parametrize("seed", range(10))
def test_equal_keys_are_numbered_by_first_appearance(seed):
    keys = np.random.default_rng(seed).integers(-40, 40, 30 * seed) << 6 * seed
    distinct = list(dict.fromkeys(keys.tolist()))
    group, first = group_equal(keys)
    assert group.tolist() == [distinct.index(key) for key in keys]
    assert first.tolist() == [keys.tolist().index(key) for key in distinct]


def test_used_items_leave_out_the_padding():
    assert used_items(np.array([[4, -1], [0, 4]]), 5).tolist() == [0, 4]
