"""The settings that are stored with a result, so that no later default or detection changes it."""

from typing import Any

from ..data.transactions import Transactions
from ..reading.numbers import pinned_ranges
from . import DATASET_SETTINGS
from .mining import READ, REGROUP
from .run import Run
from .step import Options, Step


def view_settings(run: Run, last: Step) -> dict[str, Any]:
    """All in force up to a step, declared defaults included, but for the dataset's own."""
    apart = {*DATASET_SETTINGS, "snapshot"}
    return {name: value for name, value in _settings(run, last).items() if name not in apart}


def dataset_settings(run: Run) -> dict[str, Any]:
    """The dataset's own settings, with the reading that was detected."""
    detected: dict[str, Any] = {"rules_only": False}
    if READ in run.rules_step.chain(run.given):
        data = run.fetch(READ)
        detected |= _roles(data) if len(run.files) > 1 else data.account.settings
    return _of_dataset(_settings(run, run.rules_step) | detected | run.given)


def carried_settings(run: Run) -> dict[str, Any]:
    """The dataset's own settings for newer data: the same roles of columns, and the same ranges."""
    data = run.fetch(READ)
    return _roles(data) | _of_dataset(run.given) | {"ranges": pinned_ranges(data.columns)}


def _roles(data: Transactions) -> dict[str, Any]:
    """What several files have in common. Each may have its own separator, encoding and the like."""
    roles = {
        name: value
        for name, value in data.account.settings.items()
        if "_column" in name or name in ("layout", "list_separator", "na_is_missing")
    }
    if data.layout in ("basket", "onehot"):  # newer files may be wider
        roles.pop("item_columns", None)
    return roles


def _of_dataset(settings: Options) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name in DATASET_SETTINGS}


def _settings(run: Run, last: Step) -> dict[str, Any]:
    options = run.options_for(last)
    # Pages take any setting of REGROUP, even a switch that is off, to mean that items are grouped.
    steps = (step for step in last.chain(options) if step is not REGROUP)
    declared = {name: value for step in steps for name, value in step.arguments(options).items()}
    return declared | run.in_force(last)
