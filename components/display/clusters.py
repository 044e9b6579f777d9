"""What the Clusters page shows."""

from ...core.clustering.worth import RANKINGS
from ...core.data.formulas.catalogue import MEASURES
from ...core.ground.settings import Setting, titles

_MEASURES = titles(MEASURES.values())
_ANY = (0, 10**9)

POINTERS = ("cluster", "subtheme", "map_item", "find", "shown")
DISPLAY = {
    "cluster": Setting(int, None, "Cluster", "The open one; 0 is unrelated.", bounds=_ANY),
    "subtheme": Setting(int, None, "Subtheme", "The open one; 0 is the other items.", bounds=_ANY),
    "map_item": Setting(str, "", "Item", "The item that is open on the map."),
    "find": Setting(str, "", "Find an item", "Mark the items with these words on the map."),
    "shown": Setting(int, 15, "Cards", "How many clusters get a card.", bounds=_ANY),
    "rank_by": Setting(
        str,
        "transactions",
        "Rank by",
        "The baskets or rows that each covers, its value, or its number of rules.",
        choices=RANKINGS,
    ),
    "topic_level": Setting(str, None, "Categories by", "By default, the most specific categories."),
    "grouping": Setting(bool, False, "Group items", "Show the controls that group items."),
    "best_by": Setting(
        tuple, (), "Best by", "By default, one measure of each family.", choices=_MEASURES
    ),
    "only_best": Setting(bool, False, "Keep only these", "Hide clusters with no best rule."),
}
