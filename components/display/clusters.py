"""What the Clusters page shows."""

from ...core.measures.catalogue import MEASURES
from ...core.settings import Setting, titles

_MEASURES = titles(MEASURES.values())
_ANY = (0, 10**9)

POINTERS = ("cluster", "shown")
DISPLAY = {
    "cluster": Setting(int, None, "Cluster", "The open one; 0 is unrelated.", bounds=_ANY),
    "shown": Setting(int, 12, "Cards", "How many clusters get a card.", bounds=_ANY),
    "best_by": Setting(
        tuple, (), "Best by", "By default, one measure of each family.", choices=_MEASURES
    ),
    "only_best": Setting(bool, False, "Keep only these", "Hide clusters with no best rule."),
}
