"""Themes in one call."""

from typing import Any, NamedTuple

from ..clustering.clusters import Clusters
from ..clustering.labels import Labels
from ..ground import hooks
from ..ground.signatures import accepts
from .analysis import CLUSTER, LABEL
from .run import Run


class Themes(NamedTuple):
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
    """Labelled clusters of the rules that beat chance. It takes the settings of every step."""
    run = Run.checked(LABEL, source, {**options, "themes": True})
    return Themes(run.fetch(CLUSTER), run.fetch(LABEL))
