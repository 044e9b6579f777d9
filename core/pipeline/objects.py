"""From a file to rules over complex objects."""

from ..objects.clusters import ObjectClusterSettings, cluster_objects
from ..objects.populations import PopulationSettings, mine_population
from ..objects.table import read_objects
from ..objects.values import ValueSettings, cluster_values
from ..reading import ReadSettings
from .mining import MINE
from .step import Step

READ_OBJECTS = Step("read-objects", None, ReadSettings, read_objects)
VALUES = Step("values", READ_OBJECTS, ValueSettings, cluster_values)
OBJECTS = Step("objects", VALUES, ObjectClusterSettings, cluster_objects)
POPULATION = Step("population", OBJECTS, PopulationSettings, mine_population, MINE.chosen)

# A setting that is given → the step that then gives the rules.
RULE_SOURCES = {"population": POPULATION}
LAST_STEPS = (POPULATION,)
