"""All three steps of objects in one call."""

from collections.abc import Mapping
from typing import Any

from ..ground.signatures import accepts
from ..objects.feature_settings import entries_of
from ..objects.mining import ObjectRules, mine_populations
from ..objects.values import ValueSettings
from .objects import OBJECTS, POPULATION
from .run import Run


@accepts(*(step.settings for step in POPULATION.lineage))
def mine_objects(source: Any, **options: Any) -> ObjectRules:
    """Find a table's value clusters, its object clusters, and the rules in and between those.

    The setting `features` may also be a dict shaped like the TOML file.

    Parameters
    ----------
    source : path, DataFrame or list of dicts
        A table or a collection of nested records.

    Returns
    -------
    ObjectRules
        The clusters, and the rules of every population or of the one that is named.

    Examples
    --------
    >>> found = mine_objects("assets/samples/joblog.jsonl.gz", view="project", population="1")
    >>> found.features["run.seconds"]["880–920"]
    1848
    >>> str(found.clusters[0])
    'project=physics'
    """
    if isinstance(options.get("features"), Mapping):
        given = ValueSettings(feature=options.get("feature", ())).feature
        options["feature"] = (*entries_of(options.pop("features")), *given)
    run = Run.checked(POPULATION, source, options)
    return mine_populations(run.fetch(OBJECTS), POPULATION.arguments(options))
