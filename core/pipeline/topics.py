"""What clusters are worth."""

from ..clustering.worth import worth
from ..ground.settings import Settings
from .analysis import CLUSTER
from .step import Step

WORTH = Step("worth", CLUSTER, Settings, worth)

LAST_STEPS = (WORTH,)
