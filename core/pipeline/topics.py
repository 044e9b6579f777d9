"""What clusters are worth, how stable themes are, and where they sell."""

from ..clustering.worth import worth
from ..ground.settings import Settings
from ..theme_search.by_place import by_place
from ..theme_search.stability import stability
from .analysis import CLUSTER
from .step import Step

WORTH = Step("worth", CLUSTER, Settings, worth)
STABILITY = Step("stability", CLUSTER, Settings, stability)
BY_PLACE = Step("by-place", CLUSTER, Settings, by_place)

LAST_STEPS = (WORTH, STABILITY, BY_PLACE)
