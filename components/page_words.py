"""The core names a setting as Python does. A page names it by the label of its control."""

import re

from .view import DECLARED

# Users' own text, which messages put in quotes, stays as it is.
_SETTING = re.compile(r"“[^”]*”|\b([a-z]+(?:_[a-z]+)+)\b(?:=(\d+(?:[.,]\d+)*(?:e-\d+)?))?")


def for_page(message: str) -> str:
    """Turns `min_support=0.02 gives some` into `“Minimum support” at 2% gives some`."""
    return _SETTING.sub(_by_label, message)


def _by_label(match: re.Match[str]) -> str:
    setting, value = DECLARED.get(match[1]), match[2]
    if setting is None:
        return match[0]
    if value and setting.is_share:
        value = f"{float(value.replace(',', '')) * 100:.12g}%"
    return f"“{setting.label}” at {value}" if value else f"“{setting.label}”"
