"""The defaults that make the ordinary steps give themes."""

from typing import Any, NamedTuple

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..rules import Rules
from ..transactions import Transactions
from .analysis import LABEL
from .step import Options, refuse_unknown


def with_theme_defaults(options: Options, data: Transactions) -> dict[str, Any]:
    """Themes are the ordinary steps with other defaults: sound, varied rules, named apart.

    On tables most rules share an item, so communities are loose there and PAM does better.
    """
    by_medoids = data.is_tabular or options.get("k") is not None
    return {
        "sound": len(data) > 0,  # rules can come without their transactions
        "merge_mirrors": True,
        "variety": True,
        "algorithm": "pam" if by_medoids else "communities",
        "labels": "distinctive",
        **options,
    }


class Themes(NamedTuple):
    clusters: Clusters
    labels: Labels


def themes(source: Transactions | Rules, **options: Any) -> Themes:
    """Labelled clusters of the rules that beat chance. It takes the settings of every step."""
    data, start = (source.data, {"rules_only": True}) if isinstance(source, Rules) else (source, {})
    steps = LABEL.chain(options | start)[1:]
    refuse_unknown("themes", steps, options)
    *_, clusters, labels = LABEL.run_chain(source, with_theme_defaults(options | start, data))
    return Themes(clusters, labels)
