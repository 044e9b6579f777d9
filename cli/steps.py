"""Running the steps for a command."""

from pathlib import Path
from typing import Any, NamedTuple

from ..core import Rules, Transactions
from ..core.phrases import counted
from ..core.pipeline import MINE, Step, with_theme_defaults
from .options import given, spelled
from .output import print_notices, progress_bar

ROWS_SHOWN = 25
_THEMES_NOTICE = (
    "These are themes: they draw on the rules that beat chance. "
    "Give --all-rules or --min-support to use every rule."
)


class Run(NamedTuple):
    results: list[Any]  # of each step in the chain
    notices: list[str]


def run_steps(
    last: Step, file: Path, options: dict[str, Any], themes_by_default: bool = False
) -> Run:
    options = given(options)
    mines_by_hand = not options.keys().isdisjoint(MINE.settings.declared())
    as_themes = options.pop("themes", themes_by_default and not mines_by_hand)
    for step in last.chain(options):
        step.arguments(options)  # refuse a bad setting before any slow work
    with progress_bar():
        first = last.chain(options)[0].run(file, options)
        data = first if isinstance(first, Transactions) else None
        if as_themes and data is not None:
            options = with_theme_defaults(options, data)
        results = last.run_chain(first, options)
    notices = list(dict.fromkeys(notice for result in results for notice in result.notices))
    for other in data.account.alternatives if data is not None else ():
        notices.append(f"Also plausible: {other.description} ({spelled(other.settings)}).")
    notices += [_THEMES_NOTICE] if as_themes else []
    print_notices(notices)
    return Run(results, notices)


def rule_summary(rules: Rules) -> str:
    stages = " → ".join(f"{stage.count:,} {stage.name}" for stage in rules.funnel)
    return f"{counted(len(rules), 'rule')} from {counted(rules.n, 'transaction')}" + (
        f" ({stages})." if len(rules.funnel) > 1 else "."
    )
