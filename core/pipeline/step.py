"""A step is a pure function of the step before it and of its own settings."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..ground.settings import Setting, Settings

Options = Mapping[str, Any]  # setting name → value, for any number of steps
SAVED_CLUSTERS = "saved_clusters"  # the option that makes steps restore their results


@dataclass(frozen=True, eq=False)
class Fork:
    """A choice of steps: the first whose setting is among the options, or else the usual one."""

    usual: "Step"
    by_setting: "Mapping[str, Step]"

    def taken(self, options: Options) -> "Step":
        chosen = (step for name, step in self.by_setting.items() if options.get(name))
        return next(chosen, self.usual)


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    source: "Step | Fork | None"  # None takes the file
    settings: type[Settings]
    function: Callable[..., Any]
    chosen: Callable[[Any], Options] = lambda _result: {}  # the settings that the step chose itself
    # (source, file) → the result as it was saved, in place of `function`.
    restore: Callable[[Any, str], Any] | None = None

    def chain(self, options: Options) -> "tuple[Step, ...]":
        """The steps that lead here under these options, and this one."""
        source = self.source.taken(options) if isinstance(self.source, Fork) else self.source
        return (*source.chain(options), self) if source else (self,)

    @cached_property
    def lineage(self) -> "tuple[Step, ...]":
        """The steps that lead here under any options, and this one."""
        forks = self.source.by_setting if isinstance(self.source, Fork) else {}
        earlier = (step for source in forks.values() for step in source.lineage)
        *before, _ = self.chain({})
        return (*dict.fromkeys([*(before[-1].lineage if before else ()), *earlier]), self)

    def declared(self) -> dict[str, Setting]:
        """The settings of every step in the lineage."""
        groups = (step.settings.declared() for step in self.lineage)
        return {name: setting for group in groups for name, setting in group.items()}

    def keys(self, options: Options) -> tuple[str, ...]:
        """A text for each step of the chain. Equal settings give an equal text, however spelled."""
        return tuple(
            json.dumps([one.name, one._saved_file(options) or one.arguments(options)])
            for one in self.chain(options)
        )

    def arguments(self, options: Options) -> dict[str, Any]:
        """This step's settings, checked, with defaults for those not among the options."""
        given = {name: options.get(name) for name in self.settings.declared()}
        return dict(vars(self.settings(**given)))

    def run(self, source: Any, options: Options) -> Any:
        if self.restore and (file := self._saved_file(options)):
            return self.restore(source, file)
        return self.function(source, **self.arguments(options))

    def _saved_file(self, options: Options) -> str | None:
        return options.get(SAVED_CLUSTERS) if self.restore else None


def run_steps(
    steps: Sequence[Step],
    source: Any,
    options: Options,
    finished: list[Any],
    run: Callable[[Step, Any, Options], Any] = Step.run,
) -> Iterator[tuple[int, Any]]:
    """Yield the place and the result of each step that `finished` lacks, then append it there."""
    for index in range(len(finished), len(steps)):
        result = run(steps[index], finished[-1] if finished else source, options)
        yield index, result
        finished.append(result)
