"""Command-line options, made from the declarations of the steps' settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..core.export.recipes import flag
from ..core.ground.settings import Setting
from ..core.pipeline import MINE, SELECT, Step
from ..core.pipeline.saved import RESTORE

_THEMES_HELP = (
    "Themes keep only sound, varied rules. "
    "They are the default of cluster and compare when no mining option is given."
)
# Several files, or a folder, are one dataset.
_FILES = click.Argument(
    ["file"],
    type=click.Path(path_type=Path),
    nargs=-1,
    required=True,
    callback=lambda _context, _argument, paths: paths if len(paths) > 1 else paths[0],
)
_PLACEHOLDERS = {int: "N", float: "NUMBER", Path: "FILE"}


def command_for(
    step: Step, offers_themes: bool = False
) -> Callable[[Callable[..., None]], click.Command]:
    """A command that takes a file, --json, and the settings of every step up to `step`.

    Unless it `offers_themes`, it works on all rules until --themes is given.
    """

    def decorate(function: Callable[..., None]) -> click.Command:
        command = click.command(function)
        command.params.append(_FILES)
        if SELECT in step.lineage:
            default = None if offers_themes else False
            switch = click.Option(["--themes/--all-rules"], default=default, help=_THEMES_HELP)
            command.params.append(switch)
        steps = (*reversed(step.chain({})), *(one for one in step.lineage if one is not RESTORE))
        settings = dict(entry for one in steps for entry in one.settings.declared().items())
        command.params += [option_for(*entry) for entry in settings.items()]
        if MINE in step.lineage:
            text = "Spread the work over the Dask cluster at this address."
            command.params.append(click.Option(["--scheduler"], metavar="ADDRESS", help=text))
        text = "Print one JSON object."
        command.params.append(click.Option(["--json", "as_json"], is_flag=True, help=text))
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def option_for(name: str, setting: Setting) -> click.Option:
    """Values stay text here, so that the setting's own check words any error."""
    text = setting.help
    if setting.kind is bool:
        return click.Option([f"{flag(name)}/{flag(f'no_{name}')}"], default=None, help=text)
    if setting.kind is tuple:
        text += " Can be repeated."
    elif setting.default:
        text += f" Default: {setting.default}."
    placeholder = "SHARE" if setting.is_share else _PLACEHOLDERS.get(setting.kind, "TEXT")
    metavar = "|".join(setting.choices) if setting.choices else placeholder
    return click.Option([flag(name)], multiple=setting.kind is tuple, metavar=metavar, help=text)
