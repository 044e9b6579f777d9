"""The `report` command."""

from pathlib import Path
from typing import Any

import click

from ..core.pipeline import LABEL
from ..core.pipeline.report import ReportSettings
from ..service.jobs.dask_cluster import on_cluster
from .exporting import output_option
from .options import command_for, given, option_for
from .output import print_json, print_notices, printable, progress_bar


@command_for(LABEL, offers_themes=True)
@output_option("the report", ["html"], default="report.html", show_default=True)
def report(file: Path, as_json: bool, output: Path, scheduler: str | None, **options: Any) -> None:
    """Write one self-contained HTML report on FILE."""
    from ..components.report import write_report

    with progress_bar(), on_cluster(scheduler):
        notices = write_report(file, output, **given(options))
    print_notices(notices)
    if as_json:
        return print_json({"report": str(output), "notices": notices})
    click.echo(printable(f"Wrote {output}. It opens in any browser, with no network."))


report.params += [
    option_for(name, setting)
    for name, setting in ReportSettings.declared().items()
    if name not in LABEL.declared()
]
