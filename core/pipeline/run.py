"""One analysis: the results of one source under one set of options."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from ..data.rules import Rules
from ..data.transactions import Transactions
from ..ground.errors import SettingError
from ..reading.several import files_of
from .analysis import COMPARE, RULES, SELECT
from .defaults import resolve, wants_themes
from .imported import READ_RULES, detected
from .mining import MINE, READ, REGROUP
from .step import Options, Step, run_steps


class Run:
    """Every front end gets its results here. Each step runs when it is first fetched.

    `source` is whatever `read` takes, or the transactions or rules themselves. Results are kept
    in memory; the dashboard overrides `compute` to keep them in its store.
    """

    def __init__(self, source: Any, given: Options, compares: bool = False) -> None:
        self.source = source
        self.file = Path(source) if isinstance(source, str | os.PathLike) else None
        self.given = {name: value for name, value in given.items() if value is not None}
        self._kept: dict[tuple[str, ...], Any] = {}
        self._source_step = {Transactions: READ, Rules: READ_RULES}.get(type(source))
        if self._source_step is READ_RULES:
            self.given["rules_only"] = True
        if compares:  # the themes' filters then keep the rules that the compared algorithms get
            self.given["algorithm"] = "pam"
        self.as_themes = wants_themes(self.given)

    @classmethod
    def checked(cls, last: Step, source: Any, given: Options) -> "Run":
        """A run whose settings up to `last` are checked before any slow work."""
        run = cls(source, given, compares=last is COMPARE)
        if run.file and READ_RULES in last.lineage:
            run.given |= detected(run.given, run.file)
        run._refuse_idle(last)
        return run

    @property
    def rules_step(self) -> Step:
        """The step that gives the rules: mining, objects, an import or a snapshot."""
        return RULES.taken(self.given)

    @property
    def files(self) -> list[tuple[str, Path]]:
        """Each file of the source: the name that its owner knows, and where it lies."""
        return files_of(self.source)

    @property
    def name(self) -> str:
        """What the source is called."""
        return self.files[-1][0] if self.files else "your data"

    def file_name(self, value: str) -> str:
        """The name of the second file, such as a taxonomy, that a setting's value stands for."""
        return Path(value).name

    def recipe(self, last: Step) -> dict[str, Any]:
        """The settings in force, for use in a folder that holds the files."""
        declared, unsaved = last.declared(), {**self.given, "snapshot": None}
        # A snapshot's rules are those that mining gives, at the thresholds saved with it.
        names = (name for step in last.chain(unsaved) for name in step.settings.declared())
        mining = {n: self.given[n] for n in names if n in self.given and "snapshot" in self.given}
        return {
            name: self.file_name(value) if declared[name].kind is Path else value
            for name, value in (mining | self.in_force(last)).items()
            if name != "snapshot"
        }

    @cached_property
    def data(self) -> Transactions:
        """What the rules are about. It has items but no rows where they came on their own."""
        if "snapshot" not in self.given and REGROUP in self.rules_step.chain(self.given):
            return self.fetch(REGROUP)
        return self.fetch(self.rules_step).data

    @property
    def options(self) -> Options:
        """The resolved settings of all steps."""
        return self.options_for(SELECT)

    def options_for(self, step: Step) -> Options:
        """The resolved settings, which need the data only from the selection on."""
        needs_data = self.as_themes and SELECT in step.lineage
        return resolve(self.given, self.data if needs_data else None)

    def in_force(self, last: Step) -> dict[str, Any]:
        """What gives the same result again: the resolved settings, and what the steps chose."""
        options, recorded = self.options_for(last), dict[str, Any]()
        for step in last.chain(options):
            values = {**step.chosen(self.fetch(step)), **options}
            recorded |= {name: values.get(name) for name in step.settings.declared()}
        return {name: value for name, value in recorded.items() if value not in (None, ())}

    def fetch(self, step: Step, **more: Any) -> Any:
        """A step's result, with `more` settings on top of the run's."""
        return self.compute(step, {**self.options_for(step), **more})

    def results(self, last: Step) -> list[Any]:
        """The result of each step up to `last`."""
        return list(map(self.fetch, last.chain(self.given)))

    def notices(self, last: Step) -> list[str]:
        """What the steps up to `last` have to say, each sentence once."""
        return list(dict.fromkeys(text for one in self.results(last) for text in one.notices))

    def compute(self, step: Step, options: Options) -> Any:
        """A step's result under resolved options."""
        steps, keys = step.chain(options), step.keys(options)
        if steps[0] is self._source_step:
            self._kept[keys[:1]] = self.source
        ends = [keys[: count + 1] for count in range(len(keys))]
        finished = [self._kept[end] for end in ends if end in self._kept]
        for index, result in run_steps(steps, self.source, options, finished):
            self._kept[ends[index]] = result
        return self._kept[keys]

    def _refuse_idle(self, last: Step) -> None:
        """A setting that would have no effect is a mistake, unless it only switches one off."""
        if self.given.get("rules_only") and self.given.get("population"):
            raise SettingError(
                "This source holds rules, and rules_only does not apply to objects, which are the "
                "rows of a table. Leave population out, or give the table."
            )
        to_run = (step for step in last.chain(self.given) if step is not self._source_step)
        used = {name for step in to_run for name in step.arguments(self.given)}
        if self._source_step is READ_RULES:
            used.add("rules_only")
        for name in sorted(last.declared().keys() - used):
            if self.given.get(name, False) is not False:
                remedy = "Leave it out."
                if name in MINE.settings.declared():
                    remedy += (
                        " To filter any rules, set where to a condition such as 'support>=0.01'."
                    )
                raise SettingError(f"{name} does not apply to this source. {remedy}")
