"""From what the user gave to the settings in force. No front end has defaults of its own."""

import math
from typing import Any

from ..clustering.algorithms import ALGORITHMS
from ..data.transactions import Transactions
from ..mining.settings import ITEM_CONSTRAINTS
from ..tables.profiles import MOST_PROFILES
from ..theme_search.search import MOST_THEMES
from .analysis import CLUSTER, GROUPINGS
from .mining import MINE
from .step import Options

_SMALLEST_OBJECT_CLUSTER = 0.01
_MOST_OF_RULES_ALONE = 12  # clusters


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
    if wants_themes(given):
        defaults["screen"] = True
        defaults |= {} if data is None else _theme_defaults(given, data)
    return {name: value for name, value in {**defaults, **given}.items() if name != "themes"}


def group_noun(given: Options, data: Transactions | None) -> str:
    """What the rules will be grouped into. Without `data`, this is the likeliest word."""
    usual = "themes" if data is None and wants_themes(given) else "pam"
    algorithm = resolve(given, data).get("algorithm", usual)
    return algorithm.removesuffix("s") if algorithm in GROUPINGS else "cluster"


def _theme_defaults(given: Options, data: Transactions) -> dict[str, Any]:
    """Themes are the ordinary steps with other defaults: sound rules, named apart.

    Where the rules follow groups of items, all of them stay. The paper's algorithms compare rules
    with each other, and do better on a varied few.
    """
    algorithm = given.get("algorithm") or _algorithm(given, data)
    # Rules that came alone have no baskets to tell their groups, and would fall into many.
    few = min(math.ceil(len(data.items) ** 0.5), _MOST_OF_RULES_ALONE)
    return {
        **({"k": few} if few and algorithm == "pam" and not len(data) else {}),
        "sound": len(data) > 0,
        "merge_mirrors": True,
        "variety": algorithm in ALGORITHMS,
        "algorithm": algorithm,
        "labels": "distinctive",
    }


def _algorithm(given: Options, data: Transactions) -> str:
    """Themes are of all the baskets, so rules about chosen items are clustered among themselves."""
    if given.get("resolution") and not given.get("k"):
        return "communities"
    is_narrowed = any(given.get(name) for name in (*ITEM_CONSTRAINTS, "search"))
    if given.get("similarity") or is_narrowed or not len(data):
        return "pam"
    k = CLUSTER.arguments(given)["k"] or 1
    if data.columns:
        return "profiles" if k <= MOST_PROFILES else "pam"
    return "themes" if k <= MOST_THEMES and not data.is_tabular else "pam"
