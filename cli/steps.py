"""Running the steps for a command."""

from pathlib import Path
from typing import Any, NamedTuple

from ..core import Rules, SettingError, Transactions
from ..core.export.recipes import flag, spelled
from ..core.phrases import counted
from ..core.pipeline import MINE, SELECT, Step, with_theme_defaults
from ..core.pipeline.imported import READ_RULES, detected
from ..service.cluster import on_cluster
from .options import given
from .output import print_notices, progress_bar

ROWS_SHOWN = 25
_THEMES_NOTICE = (
    "These are themes: they draw on the rules that beat chance. "
    "Give --all-rules or --min-support to use every rule."
)
_RULES_NOTICE = "This file seems to hold rules. mine, cluster and report read it as such."


class Run(NamedTuple):
    results: list[Any]  # of each step in the chain
    notices: list[str]


def run_steps(
    last: Step, file: Path, options: dict[str, Any], themes_by_default: bool = False
) -> Run:
    options = given(options)
    scheduler = options.pop("scheduler", None)
    mines_by_hand = not options.keys().isdisjoint(MINE.settings.declared())
    as_themes = options.pop("themes", themes_by_default and not mines_by_hand)
    as_rules = detected(options, file)
    options |= as_rules if READ_RULES in last.lineage else {}
    _check(last.chain(options), options)
    with progress_bar(), on_cluster(scheduler):
        results: list[Any] = []
        for step in last.chain(options):
            if step is SELECT and as_themes:
                options = with_theme_defaults(options, results[-1].data)
            results.append(step.run(results[-1] if results else file, options))
    data = results[0] if isinstance(results[0], Transactions) else None
    notices = list(dict.fromkeys(notice for result in results for notice in result.notices))
    for other in data.account.alternatives if data is not None else ():
        notices.append(f"Also plausible: {other.description} ({spelled(other.settings)}).")
    notices += [_THEMES_NOTICE] if as_themes and options.get("sound") else []
    notices += [_RULES_NOTICE] if as_rules and READ_RULES not in last.lineage else []
    print_notices(notices)
    return Run(results, notices)


def _check(chain: tuple[Step, ...], options: dict[str, Any]) -> None:
    """Refuse a bad setting, or one that would have no effect, before any slow work."""
    used = set().union(*(step.arguments(options) for step in chain))
    if idle := [flag(name) for name in options.keys() - used if options[name] is not False]:
        raise SettingError(
            f"{min(idle)} does not apply to rules from this source. Leave it out; "
            "a filter such as --where 'support>=0.01' applies to any rules."
        )


def rule_summary(rules: Rules) -> str:
    stages = " → ".join(f"{stage.count:,} {stage.name}" for stage in rules.funnel)
    return f"{counted(len(rules), 'rule')} from {counted(rules.n, 'transaction')}" + (
        f" ({stages})." if len(rules.funnel) > 1 else "."
    )
