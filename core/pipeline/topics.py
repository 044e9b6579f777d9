"""What clusters are worth, and how stable themes are."""

from ..clustering.worth import worth
from ..ground.settings import Settings
from ..theme_search.stability import stability
from .analysis import CLUSTER
from .step import Step

WORTH = Step("worth", CLUSTER, Settings, worth)
STABILITY = Step("stability", CLUSTER, Settings, stability)

LAST_STEPS = (WORTH, STABILITY)
