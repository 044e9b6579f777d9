"""The steps from a file to every result. Commands run them in a row; the dashboard caches each."""

from ..ground.settings import Setting
from . import analysis, findings, imported, objects, topics
from .analysis import (
    CLUSTER,
    COMPARE,
    CORRELATE,
    LABEL,
    RULES,
    SELECT,
    STUDY,
    STUDY_CLUSTER,
    STUDY_MINED,
)
from .mining import MINE, READ, REGROUP, SCREEN
from .run import Run
from .step import Options, Step

__all__ = [
    "CLUSTER",
    "COMPARE",
    "CORRELATE",
    "LABEL",
    "MINE",
    "READ",
    "REGROUP",
    "RULES",
    "SCREEN",
    "SELECT",
    "SETTINGS",
    "STEPS",
    "STUDY",
    "STUDY_CLUSTER",
    "STUDY_MINED",
    "Options",
    "Run",
    "Step",
]

STEPS = {
    step.name: step
    for part in (analysis, objects, imported, findings, topics)
    for last in part.LAST_STEPS
    for step in last.lineage
}
SETTINGS: dict[str, Setting] = {
    name: declared for step in STEPS.values() for name, declared in step.settings.declared().items()
}
