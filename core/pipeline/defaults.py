"""From what the user gave to the settings in force. No front end has defaults of its own."""

from typing import Any

from ..data.transactions import Transactions
from .mining import MINE
from .step import Options

_SMALLEST_OBJECT_CLUSTER = 0.01


def wants_themes(given: Options) -> bool:
    """Themes, unless the `themes` switch is off or, without it, a mining setting is given."""
    return given.get("themes", given.keys().isdisjoint(MINE.settings.declared()))


def resolve(given: Options, data: Transactions | None = None) -> dict[str, Any]:
    """The given settings, and the defaults that depend on them or on the data.

    The steps up to the rules are resolved without `data`, which one of them gives.
    A setting that is absent here has its declared default, or is chosen by its step.
    """
    defaults: dict[str, Any] = {}
    if (support := MINE.arguments(given)["min_support"]) is not None:
        defaults["cluster_support"] = max(support, _SMALLEST_OBJECT_CLUSTER)
    if wants_themes(given) and data is not None:
        defaults |= _theme_defaults(given, data)
    return {name: value for name, value in {**defaults, **given}.items() if name != "themes"}


def _theme_defaults(given: Options, data: Transactions) -> dict[str, Any]:
    """Themes are the ordinary steps with other defaults: sound, varied rules, named apart.

    On tables most rules share an item, so communities are loose there and PAM does better.
    """
    by_medoids = data.is_tabular or given.get("k") is not None
    return {
        "sound": len(data) > 0,  # rules can come without their transactions
        "merge_mirrors": True,
        "variety": True,
        "algorithm": "pam" if by_medoids else "communities",
        "labels": "distinctive",
    }
