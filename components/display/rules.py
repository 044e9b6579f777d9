"""Which rules are shown, and their tables."""

from ...core.data.formulas.catalogue import MEASURES, USUAL
from ...core.ground.settings import Setting, titles
from ...core.selection.ordering import SORT_KEYS

_MEASURES = titles(MEASURES.values())
_SORTS = {sign + key: key for key in SORT_KEYS for sign in ("", "-")}

POINTERS: tuple[str, ...] = ()
DISPLAY = {
    "dataset": Setting(str, None, "Dataset", "An uploaded file or a sample."),
    "rules": Setting(
        str,
        "themes",
        "Show",
        "Themes draw on the rules that beat chance. All rules uses the paper's methods.",
        choices={"themes": "Themes", "all": "All rules"},
    ),
    "columns": Setting(tuple, USUAL, "Columns", "The measures in the table.", choices=_MEASURES),
    "sort": Setting(str, "-lift", "Sort", "A column; descending after a minus.", choices=_SORTS),
    "table_where": Setting(
        tuple, (), "Filter this table", "Conditions such as lift>=2. The clusters stay as they are."
    ),
}
