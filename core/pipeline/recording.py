"""The settings that are stored with a result, so that no later default or detection changes it."""

from typing import Any

from ..reading.numbers import pinned_ranges
from . import DATASET_SETTINGS
from .mining import READ, REGROUP
from .run import Run
from .step import Step


def view_settings(run: Run, last: Step) -> dict[str, Any]:
    """All in force up to a step, declared defaults included, but for the dataset's own."""
    apart = {*DATASET_SETTINGS, "snapshot"}
    return {name: value for name, value in _settings(run, last).items() if name not in apart}


def dataset_settings(run: Run) -> dict[str, Any]:
    """The dataset's own settings, with the reading that was detected."""
    detected = run.fetch(READ).account.settings if READ in run.rules_step.chain(run.given) else {}
    settings = _settings(run, run.rules_step) | detected | {"rules_only": False} | run.given
    return {name: value for name, value in settings.items() if name in DATASET_SETTINGS}


def carried_settings(run: Run) -> dict[str, Any]:
    """The dataset's own settings for newer data: the same roles of columns, and the same ranges.

    Each file's separator, encoding and the like are detected again, unless they were given.
    """
    data = run.fetch(READ)
    roles = {
        name: value
        for name, value in data.account.settings.items()
        if "_column" in name or name in ("layout", "list_separator", "na_is_missing")
    }
    if data.layout in ("basket", "onehot"):  # newer files may be wider
        roles.pop("item_columns", None)
    given = {name: value for name, value in run.given.items() if name in DATASET_SETTINGS}
    return roles | given | {"ranges": pinned_ranges(data.columns)}


def _settings(run: Run, last: Step) -> dict[str, Any]:
    options = run.options_for(last)
    # Pages take any setting of REGROUP, even a switch that is off, to mean that items are grouped.
    steps = (step for step in last.chain(options) if step is not REGROUP)
    declared = {name: value for step in steps for name, value in step.arguments(options).items()}
    return declared | run.in_force(last)
