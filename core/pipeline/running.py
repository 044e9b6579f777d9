"""Running the steps in this process, as a command or a report does."""

import os
from pathlib import Path
from typing import Any

from ..errors import SettingError
from ..rules import Rules
from ..transactions import Transactions
from .analysis import RULES, SELECT
from .imported import READ_RULES, detected
from .mining import MINE, READ
from .step import Options, Step
from .themes import with_theme_defaults

_FILTER_INSTEAD = " To filter any rules, set where to a condition such as 'support>=0.01'."


class Run:
    """The results for one source: whatever `read` takes, or the transactions or rules themselves.

    The settings of the steps up to `last` are checked at once. Each step runs when first fetched.
    """

    def __init__(self, last: Step, source: Any, options: Options, themes_by_default: bool) -> None:
        self.last, self.source = last, source
        self.file = Path(source) if isinstance(source, str | os.PathLike) else None
        self.options = {name: value for name, value in options.items() if value is not None}
        mines_by_hand = not self.options.keys().isdisjoint(MINE.settings.declared())
        self.as_themes: bool = self.options.pop("themes", themes_by_default and not mines_by_hand)
        self._results: dict[Step, Any] = {}
        if isinstance(source, Transactions):
            self._results[READ] = source
        elif isinstance(source, Rules):
            self._results[READ_RULES], self.options["rules_only"] = source, True
        elif self.file and READ_RULES in last.lineage:
            self.options |= detected(self.options, self.file)
        self._refuse_idle()

    def fetch(self, step: Step) -> Any:
        if step not in self._results:
            *before, _ = step.chain(self.options)
            source = self.fetch(before[-1]) if before else self.source
            self._results[step] = step.run(source, self.options_at(step))
        return self._results[step]

    def options_at(self, step: Step) -> Options:
        """The themes' defaults depend on the data, so they join once there are rules."""
        if not (self.as_themes and SELECT in step.lineage):
            return self.options
        return with_theme_defaults(self.options, self.fetch(RULES.taken(self.options)).data)

    @property
    def results(self) -> list[Any]:
        return list(map(self.fetch, self.last.chain(self.options)))

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(text for result in self.results for text in result.notices))

    def _refuse_idle(self) -> None:
        """A setting that would have no effect is a mistake, unless it only switches one off."""
        to_run = (step for step in self.last.chain(self.options) if step not in self._results)
        used = {name for step in to_run for name in step.arguments(self.options)}
        if isinstance(self.source, Rules):
            used.add("rules_only")
        possible = {name for step in self.last.lineage for name in step.settings.declared()}
        if idle := [name for name in possible - used if self.options.get(name, False) is not False]:
            raise SettingError(
                f"{min(idle)} does not apply to this source. Leave it out."
                + _FILTER_INSTEAD * (min(idle) in MINE.settings.declared())
            )
