"""Running the steps for a command."""

from pathlib import Path
from typing import Any

from ..core import Transactions
from ..core.export.recipes import spelled
from ..core.pipeline import SELECT, Run, Step
from ..service.jobs.dask_cluster import on_cluster
from .options import given
from .output import print_notices, progress_bar

ROWS_SHOWN = 25
_THEMES_NOTICE = (
    "These are themes: they draw on the rules that beat chance. "
    "Give --all-rules or --min-support to use every rule."
)


def run_command(last: Step, file: Path, options: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """The result of each step in the chain, and the notices, which are also printed."""
    options = given(options)
    scheduler = options.pop("scheduler", None)
    run = Run.checked(last, file, options)
    with progress_bar(), on_cluster(scheduler):
        results, notices = run.results(last), run.notices(last)
    if isinstance(data := results[0], Transactions):
        for other in data.account.alternatives:
            notices.append(f"Also plausible: {other.description} ({spelled(other.settings)}).")
    if SELECT in last.lineage and run.as_themes and run.options["sound"]:
        notices.append(_THEMES_NOTICE)
    print_notices(notices)
    return results, notices
