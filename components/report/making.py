"""A report from a file, with no server."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from ...core import Rules, SettingError, Transactions
from ...core.export.files import FileName, format_of, save
from ...core.pipeline import LABEL, MINE, RULES, SETTINGS, Options, Step, with_theme_defaults
from ...core.pipeline.imported import detected
from ...core.pipeline.report import ReportSettings
from .document import document
from .material import Material, Origin


def write_report(
    source: Any, path: FileName, themes: bool | None = None, **settings: Any
) -> tuple[str, ...]:
    """Write a report on transactions, rules or whatever `read` takes, and return the notices.

    It takes the settings of every step. Unless one of mining is given, it reports on themes.
    """
    format_of(path, ["html"])
    file = Path(source) if isinstance(source, str | os.PathLike) else None
    given = settings | (detected(settings, file) if file else {})
    given |= {"rules_only": True} if isinstance(source, Rules) else {}
    _check(given)
    if themes is None:
        themes = given.keys().isdisjoint(MINE.settings.declared())
    options = given

    @cache
    def fetch(step: Step) -> Any:
        *before, _ = step.chain(options)
        if not before and isinstance(source, Transactions | Rules):
            return source
        return step.run(fetch(before[-1]) if before else source, options)

    if themes:
        rules: Rules = fetch(RULES.taken(options))
        options = with_theme_defaults(given, rules.data)
    named = {
        name: Path(value).name if name in SETTINGS and SETTINGS[name].kind is Path else value
        for name, value in given.items()
        if value is not None
    }
    name = file.name if file else "your data"
    origin = Origin(name, file, name, named, themes)
    save([document(Material.gather(fetch, origin, options)).encode(errors="replace")], path)
    return tuple(
        dict.fromkeys(text for step in LABEL.chain(options) for text in fetch(step).notices)
    )


def _check(options: Options) -> None:
    """Refuse a bad setting before any slow work."""
    own = vars(ReportSettings.among(options))
    used = set(own).union(*(step.arguments(options) for step in LABEL.chain(options)))
    if idle := [name for name in options.keys() - used if options[name] not in (None, False)]:
        raise SettingError(f"A report on these rules has no setting {', '.join(sorted(idle))}.")
