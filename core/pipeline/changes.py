"""Seasons, and what changed in newer data."""

from ..change_detection.season_search import seasons
from ..ground.settings import Settings
from .analysis import CLUSTER
from .step import Step

SEASONS = Step("seasons", CLUSTER, Settings, seasons)

LAST_STEPS = (SEASONS,)
