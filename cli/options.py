"""Command-line options, made from the declarations of the steps' settings."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..core.pipeline import SELECT, Options, Step
from ..core.settings import Setting

_THEMES_HELP = (
    "Themes keep only sound, varied rules. "
    "They are the default of cluster and compare when no mining option is given."
)
_PLACEHOLDERS = {int: "N", float: "NUMBER", Path: "FILE"}


def flag(name: str) -> str:
    return "-" * min(len(name), 2) + name.replace("_", "-")


def command_for(step: Step) -> Callable[[Callable[..., None]], click.Command]:
    """A command that takes a file, --json, and the settings of every step up to `step`."""

    def decorate(function: Callable[..., None]) -> click.Command:
        command = click.command(function)
        command.params.append(click.Argument(["file"], type=click.Path(path_type=Path)))
        if SELECT in step.lineage:
            switch = click.Option(["--themes/--all-rules"], default=None, help=_THEMES_HELP)
            command.params.append(switch)
        for earlier in reversed(step.chain({})):
            command.params += [_option(*entry) for entry in earlier.settings.declared().items()]
        text = "Print one JSON object."
        command.params.append(click.Option(["--json", "as_json"], is_flag=True, help=text))
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def spelled(options: Options) -> str:
    """Settings as they are typed in a shell."""
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            for part in value if isinstance(value, tuple | list) else [value]:
                words += [flag(name), str(part)]
    return shlex.join(words)


def _option(name: str, setting: Setting) -> click.Option:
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
