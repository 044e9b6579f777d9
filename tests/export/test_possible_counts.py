import numpy as np
import pytest

from ruleatlas.core import InputError
from ruleatlas.core.exchange.counting import stated_counts
from ruleatlas.core.reading.notes import Notes


def stated(**counts):
    figures = {name: np.array([float(count)]) for name, count in counts.items()}
    return stated_counts(figures.get, None, Notes())[1].ravel().tolist()


def test_the_sides_may_cover_every_transaction_but_no_more():
    assert stated(n=10, n_a=7, n_b=6, n_ab=3) == [7, 6, 3]
    with pytest.raises(InputError, match="cannot all be true of 10"):
        stated(n=10, n_a=7, n_b=6, n_ab=2)
