"""The steps from a file to every result. Commands run them in a row; the dashboard caches each."""

from pathlib import Path

from ..ground.settings import Setting
from . import analysis, changes, findings, imported, objects, topics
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
from .step import SAVED_CLUSTERS, Options, Step

__all__ = [
    "CLUSTER",
    "COMPARE",
    "CORRELATE",
    "DATASET_SETTINGS",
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
    for part in (analysis, objects, imported, findings, changes, topics)
    for last in part.LAST_STEPS
    for step in last.lineage
}
SETTINGS: dict[str, Setting] = {
    name: declared for step in STEPS.values() for name, declared in step.settings.declared().items()
}
SETTINGS[SAVED_CLUSTERS] = Setting(
    Path, None, "Saved clusters", "The clusters of a saved analysis, in place of clustering."
)
# What is true of a dataset whatever the view, and so is kept with it.
DATASET_SETTINGS = frozenset(
    {*READ.settings.declared(), *imported.READ_RULES.settings.declared()}
    | {"taxonomy", "taxonomy_columns"}
    | {name for name, declared in SETTINGS.items() if declared.of_dataset}
)
