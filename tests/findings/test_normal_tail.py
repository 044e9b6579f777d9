import numpy as np
import pytest
from scipy.stats import hypergeom

from ruleatlas.core.findings.chance import normal_tail


def test_the_normal_tail_is_corrected_for_whole_counts():
    exact, observed = hypergeom(400, 200, 200), np.arange(95, 112)
    tail = normal_tail(observed, exact.mean(), exact.var())
    assert tail.tolist() == pytest.approx(exact.sf(observed - 1), abs=0.001)
