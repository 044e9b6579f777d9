"""Items, rules and clusters share one error rate of 5%."""

import pytest
from findings.making import two_stores

from ruleatlas.core import segments


def store(with_tea):
    return [{"bread", "tea" if number < with_tea else "coffee"} for number in range(200)]


# By Fisher's test the p-values are 0.012 and 0.0037. Three items may each have 5% / 3 / 3.
@pytest.mark.parametrize(("north", "differing"), [(113, set()), (115, {"coffee", "tea"})])
def test_items_have_a_third_of_the_error_rate(north, differing):
    found = segments(two_stores(store(north), store(200 - north)), by="store")
    assert found.tested["items"] == 3
    assert {difference.consequent[0] for difference in found.items} == differing
