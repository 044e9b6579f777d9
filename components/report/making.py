"""A report from a file, with no server."""

from typing import Any

from ...core.export.files import FileName, format_of, save
from ...core.ground.signatures import accepts
from ...core.pipeline import LABEL, Run
from ...core.pipeline.report import ReportSettings
from .contents import Report
from .document import document


@accepts(ReportSettings, *(step.settings for step in LABEL.lineage))
def write_report(
    source: Any, path: FileName, themes: bool | None = None, **settings: Any
) -> tuple[str, ...]:
    """Write one HTML file for a reader who has neither the dashboard nor the data.

    Parameters
    ----------
    source : Transactions, Rules, or whatever `read` takes
        What the report is about.
    path : str or Path
        The file to write. Its name ends in .html.
    themes : bool, optional
        Whether to report on themes, which is the default unless a setting of mining is given.

    Returns
    -------
    tuple of str
        The notices of the analysis.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> notices = write_report("assets/samples/penguins.csv.gz", mkdtemp() + "/report.html")
    """
    format_of(path, ["html"])
    own = ReportSettings.among(settings)
    run = Run.checked(LABEL, source, settings | {"themes": themes})
    save([document(Report(run, own)).encode(errors="replace")], path)
    return tuple(run.notices(LABEL))
