"""A report from a file, with no server."""

from pathlib import Path
from typing import Any

from ...core.export.files import FileName, format_of, save
from ...core.ground.signatures import accepts
from ...core.pipeline import LABEL, SETTINGS, Run
from ...core.pipeline.report import ReportSettings
from .document import document
from .material import Material, Origin


@accepts(ReportSettings, *(step.settings for step in LABEL.lineage))
def write_report(
    source: Any, path: FileName, themes: bool | None = None, **settings: Any
) -> tuple[str, ...]:
    """Write a report on transactions, rules or whatever `read` takes, and return the notices.

    It takes the settings of every step. Unless one of mining is given, it reports on themes.
    """
    format_of(path, ["html"])
    own = ReportSettings.among(settings)
    others = {name: value for name, value in settings.items() if name not in own.declared()}
    run = Run.checked(LABEL, source, settings | {"themes": themes})
    named = {
        name: Path(value).name if SETTINGS[name].kind is Path else value
        for name, value in run.given.items()
        if name in others
    }
    name = run.file.name if run.file else "your data"
    origin = Origin(name, run.file, name, named, run.as_themes, run.rules_step)
    save([document(Material.gather(run.fetch, origin, own)).encode(errors="replace")], path)
    return tuple(run.notices(LABEL))
