"""The pages, in the order of the menu. A page's key is its address and its icon's name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..analysis import Analysis
from . import clusters, compare, data, measures, rules


class Page(NamedTuple):
    title: str
    draw: Callable[[Analysis], Any]
    needs_data: bool = True


PAGES = {
    "data": Page("Data", data.draw, needs_data=False),
    "rules": Page("Rules", rules.draw),
    "clusters": Page("Clusters", clusters.draw),
    "measures": Page("Measures", measures.draw),
    "compare": Page("Compare", compare.draw),
}
