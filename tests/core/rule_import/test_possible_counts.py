import numpy as np
import pytest

from ruleatlas.core import InputError
from ruleatlas.core.reading.log import ReadingLog
from ruleatlas.core.rule_import.counting import stated_counts


def stated(**row):
    figures = {name: np.array([float(value)]) for name, value in row.items()}
    return stated_counts(figures.get, None, ReadingLog())[1].ravel().tolist()


def test_the_sides_may_cover_every_transaction_but_no_more():
    assert stated(n=10, n_a=7, n_b=6, n_ab=3) == [7, 6, 3]
    with pytest.raises(InputError, match="cannot all be true of 10"):
        stated(n=10, n_a=7, n_b=6, n_ab=2)


def test_a_right_side_that_was_rounded_up_too_far_is_cut_to_what_is_possible():
    n_a, n_b, n_ab = stated(n=10_000, support=0.33, confidence=0.67, right_support=0.84)
    assert (n_a, n_b, n_ab) == (4_925, 8_375, 3_300)


def test_rounded_shares_that_happen_to_give_whole_counts_are_still_approximate():
    counts = stated(n=10_000, support=0.33, confidence=0.66, right_support=0.84)
    assert tuple(counts) == (5_000, 8_300, 3_300)
