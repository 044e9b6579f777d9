"""What the Objects page shows."""

from collections.abc import Mapping

from ...core.ground.settings import Setting
from ...core.objects.populations import TABLE, PopulationSettings
from ...core.pipeline.defaults import resolve
from ...core.pipeline.objects import OBJECTS

STAGES = {"features": "Features", "clusters": "Object clusters", "rules": "Rules"}
ORDERS = {
    "leading": "The leading rules",
    "confidence": "All, by confidence",
    "support": "All, by support",
    "lift": "All, by lift",
}
_ANY = (0, 10**9)
# What is typed for the rules on this page has a name of its own, so no other page sees it.
OWN_NAMES = {
    name: f"object_{name}"
    for name in ("min_support", "min_confidence", "max_length", "tolerance", "all_features")
}

POINTERS = ("object_cluster", "first_row")
DISPLAY = {
    "stage": Setting(str, "features", "Step", "The step that is shown.", choices=STAGES),
    "open_feature": Setting(str, None, "Feature", "The one whose settings are shown."),
    "object_cluster": Setting(int, None, "Object cluster", "The open one.", bounds=_ANY),
    "rules_of": Setting(str, None, "Rules of", "The whole table, an object cluster or a pair."),
    "rule_order": Setting(str, None, "Show", "Which rules, in what order."),
    "first_row": Setting(int, 0, "First row", "Where a list of members or rules starts.", _ANY),
    **{own: PopulationSettings.declared()[name] for name, own in OWN_NAMES.items()},
}


def population_query(query: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """The query with which any page has the rules that the Objects page shows under `query`."""
    (in_use,), result = query.get("population", [None])[-1:], dict(query)
    shown = query.get("rules_of", [in_use or TABLE])[-1]
    # The smallest cluster follows min_support, and the clusters must keep their numbers.
    given = {name: query[name][-1] for name in ("min_support", "cluster_support") if name in query}
    result["cluster_support"] = [str(OBJECTS.arguments(resolve(given))["cluster_support"])]
    typed = {name: result.pop(own) for name, own in OWN_NAMES.items() if own in result}
    if in_use not in (None, shown):  # its thresholds are not those of another population
        result = {name: texts for name, texts in result.items() if name not in OWN_NAMES}
    if typed or in_use != shown:
        result.pop("snapshot", None)
    return result | typed | {"population": [shown]}


def leaving_population(query: Mapping[str, list[str]]) -> dict[str, None]:
    """The change that gives all pages the file's own rules again, at the file's thresholds."""
    return dict.fromkeys(["population", *OWN_NAMES] if "population" in query else ["population"])
