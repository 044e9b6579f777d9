"""Settings of the display. They live in the address beside those of the steps."""

from ..core.measures.catalogue import MEASURES, USUAL
from ..core.selection.ordering import SORT_KEYS
from ..core.settings import Setting, titles

_MEASURES = titles(MEASURES.values())
_PAPER = titles(measure for measure in MEASURES.values() if measure.in_paper)
_SORTS = {sign + key: key for key in SORT_KEYS for sign in ("", "-")}
_ANY = (0, 10**9)

# These point into a result, so they lapse when the rules or clusters change or the page is left.
POINTERS = ("cluster", "shown", "over", "rule")

DISPLAY = {
    "dataset": Setting(str, None, "Dataset", "An uploaded file or a sample."),
    "rules": Setting(
        str,
        "themes",
        "Show",
        "Themes draw on the rules that beat chance. All rules uses the paper's methods.",
        choices={"themes": "Themes", "all": "All rules"},
    ),
    # Tables of rules
    "columns": Setting(tuple, USUAL, "Columns", "The measures in the table.", choices=_MEASURES),
    "sort": Setting(str, "-lift", "Sort", "A column; descending after a minus.", choices=_SORTS),
    "table_where": Setting(
        tuple, (), "Filter this table", "Conditions such as lift>=2. The clusters stay as they are."
    ),
    # The Clusters page
    "cluster": Setting(int, None, "Cluster", "The open one; 0 is unrelated.", bounds=_ANY),
    "shown": Setting(int, 12, "Cards", "How many clusters get a card.", bounds=_ANY),
    "best_by": Setting(
        tuple, (), "Best by", "By default, one measure of each family.", choices=_MEASURES
    ),
    "only_best": Setting(bool, False, "Keep only these", "Hide clusters with no best rule."),
    # The Measures page
    "over": Setting(str, "mined", "Rules to study", "All candidates, the filtered, or a cluster."),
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
    "rule": Setting(int, None, "Rule", "The open best rule.", bounds=_ANY),
}
