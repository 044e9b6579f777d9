"""The settings that are stored with a result, so that no later default or detection changes it."""

from typing import Any

from . import DATASET_SETTINGS
from .mining import READ
from .run import Run
from .step import Step


def view_settings(run: Run, last: Step) -> dict[str, Any]:
    """All in force up to a step, declared defaults included, but for the dataset's own."""
    apart = {*DATASET_SETTINGS, "snapshot"}
    return {name: value for name, value in _settings(run, last).items() if name not in apart}


def dataset_settings(run: Run) -> dict[str, Any]:
    """The dataset's own settings, with the reading that was detected."""
    detected = run.fetch(READ).account.settings if READ in run.rules_step.chain(run.given) else {}
    settings = _settings(run, run.rules_step) | detected | run.given
    return {name: value for name, value in settings.items() if name in DATASET_SETTINGS}


def _settings(run: Run, last: Step) -> dict[str, Any]:
    options = run.options_for(last)
    declared = {k: v for step in last.chain(options) for k, v in step.arguments(options).items()}
    return declared | run.in_force(last)
