"""From a file to rules over complex objects."""

from collections.abc import Mapping
from typing import Any

from ..objects.clusters import ObjectClusterSettings, cluster_objects
from ..objects.feature_settings import entries_of
from ..objects.mining import ObjectRules, mine_populations
from ..objects.populations import PopulationSettings, mine_population
from ..objects.table import read_objects
from ..objects.values import ValueSettings, cluster_values
from ..reading import ReadSettings
from .step import Step, refuse_unknown

READ_OBJECTS = Step("read-objects", None, ReadSettings, read_objects)
VALUES = Step("values", READ_OBJECTS, ValueSettings, cluster_values)
OBJECTS = Step("objects", VALUES, ObjectClusterSettings, cluster_objects)
POPULATION = Step("population", OBJECTS, PopulationSettings, mine_population)

# A setting that is given → the step that then gives the rules.
RULE_SOURCES = {"population": POPULATION}
LAST_STEPS = (POPULATION,)

_SMALLEST_CLUSTER = 0.01


def mine_objects(source: Any, **options: Any) -> ObjectRules:
    """Value clusters, object clusters and their rules, of a path, a DataFrame or a list of dicts.

    It takes the settings of the reader and of the three steps. `features` may also be a dict
    shaped like the TOML file.
    """
    steps = POPULATION.chain({})
    refuse_unknown("mine_objects", steps, options)
    if isinstance(options.get("features"), Mapping):
        given = ValueSettings(feature=options.get("feature", ())).feature
        options["feature"] = (*entries_of(options.pop("features")), *given)
    for step in steps:
        step.arguments(options)  # refuse a bad setting before any slow work
    mining = POPULATION.arguments(options)
    if options.get("cluster_support") is None and mining["min_support"] is not None:
        options["cluster_support"] = max(mining["min_support"], _SMALLEST_CLUSTER)
    *_, found = OBJECTS.run_chain(READ_OBJECTS.run(source, options), options)
    return mine_populations(found, mining)
