"""Themes in one call."""

from typing import Any, NamedTuple

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..ground import hooks
from ..ground.signatures import accepts
from .analysis import CLUSTER, LABEL
from .run import Run


class Themes(NamedTuple):
    """The result of `themes`. `overview` makes a table of it, and `plot` a map.

    Attributes
    ----------
    clusters : Clusters
        The themes. Those of baskets also have `titles`, `item_themes` and `own_values`.
    labels : Labels
        A few items of each theme's rules.

    Examples
    --------
    >>> len(themes("assets/samples/grocery.csv.gz", k=6).clusters)
    6
    """

    clusters: Clusters
    labels: Labels

    def __repr__(self) -> str:
        return hooks.as_text(self)

    def _repr_html_(self) -> str:
        return hooks.as_html(self)

    def plot(self) -> Any:
        """The dashboard's map of the themes, as a plotly figure."""
        return hooks.plot(self)


@accepts(*(step.settings for step in LABEL.chain({})))
def themes(source: Any, **options: Any) -> Themes:
    """What a dataset opens on: titled groups of items or a table's profiles, with their rules.

    Parameters
    ----------
    source : path, frame, list of baskets, Transactions or Rules
        Whatever `read` takes, or its result. The settings are those of every step.

    Returns
    -------
    Themes
        The `clusters` and their `labels`. There are none if nothing beats chance.

    Examples
    --------
    >>> clusters, labels = themes("assets/samples/grocery.csv.gz", k=6)
    >>> len(clusters.titles), len(labels)
    (6, 6)
    """
    run = Run.checked(LABEL, source, {**options, "themes": True})
    return Themes(run.fetch(CLUSTER), run.fetch(LABEL))
