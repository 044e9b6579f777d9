"""What the Measures page shows."""

from ...core.data.formulas.catalogue import MEASURES
from ...core.ground.settings import Setting, titles

_PAPER = titles(measure for measure in MEASURES.values() if measure.in_paper)

POINTERS = ("over",)
DISPLAY = {
    "over": Setting(str, "mined", "Rules to study", "All mined rules, the filtered, or a cluster."),
    "pair": Setting(tuple, (), "Pair", "The two measures of the scatter plot.", choices=_PAPER),
    "family": Setting(str, None, "Family", "Any measure of the open family.", choices=_PAPER),
    "tab": Setting(
        str,
        "best",
        "Show",
        "What to show of the family.",
        choices={
            "best": "Best rules",
            "distributions": "Distributions",
            "matrix": "Scatter matrix",
        },
    ),
    "best": Setting(
        str,
        "union",
        "Best rules",
        "The union or the intersection of the measures' best rules.",
        choices={"union": "Chosen by any", "intersection": "Chosen by all"},
    ),
    "axes": Setting(
        str,
        "family",
        "Ranked by",
        "The measures to draw the rules' ranks on.",
        choices={"family": "Ranked by this family", "others": "By the other measures"},
    ),
}
