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
    """Value clusters, object clusters and their rules, of a path, a DataFrame or a list of dicts.

    It takes the settings of the reader and of the three steps. `features` may also be a dict
    shaped like the TOML file.
    """
    if isinstance(options.get("features"), Mapping):
        given = ValueSettings(feature=options.get("feature", ())).feature
        options["feature"] = (*entries_of(options.pop("features")), *given)
    run = Run.checked(POPULATION, source, options)
    return mine_populations(run.fetch(OBJECTS), POPULATION.arguments(options))
