"""From the names that users type to item codes."""

import difflib
from collections.abc import Iterable

from ..ground.errors import SettingError
from ..ground.memo import remembered
from .transactions import Transactions


def item_codes(data: Transactions, names: Iterable[str]) -> list[int]:
    """Look names up as spelled, in any letter case, or as the value of just one `column=value`."""
    return [_code(data, name) for name in names]


def _code(data: Transactions, name: str) -> int:
    if name in _exact(data):
        return _exact(data)[name]
    wanted, folded = name.strip().casefold(), [item.casefold() for item in data.items]
    matches = [code for code, item in enumerate(folded) if item == wanted] or [
        code for code, item in enumerate(folded) if item.endswith("=" + wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    alike = matches or [code for code, item in enumerate(folded) if wanted in item]
    near = [folded.index(item) for item in difflib.get_close_matches(wanted, folded, n=1)]
    hints = [f"“{data.items[code]}”" for code in (alike or near)[:3]]
    hint = f"Did you mean {' or '.join(hints)}?" if hints else "Check its spelling."
    raise SettingError(f"The data has no item “{name}”. {hint}")


@remembered
def _exact(data: Transactions) -> dict[str, int]:
    return {item: code for code, item in enumerate(data.items)}
