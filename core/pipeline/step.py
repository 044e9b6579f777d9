"""A step is a pure function of the step before it and of its own settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import SettingError
from ..settings import Settings

Options = Mapping[str, Any]  # setting name → value, for any number of steps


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

    def chain(self, options: Options) -> "tuple[Step, ...]":
        """The steps that lead here under these options, and this one."""
        source = self.source.taken(options) if isinstance(self.source, Fork) else self.source
        return (*source.chain(options), self) if source else (self,)

    @property
    def lineage(self) -> "tuple[Step, ...]":
        """The steps that lead here under any options, and this one."""
        forks = self.source.by_setting if isinstance(self.source, Fork) else {}
        earlier = (step for source in forks.values() for step in source.lineage)
        *before, _ = self.chain({})
        return (*dict.fromkeys([*(before[-1].lineage if before else ()), *earlier]), self)

    def arguments(self, options: Options) -> dict[str, Any]:
        """This step's settings, checked, with defaults for those not among the options."""
        given = {name: options.get(name) for name in self.settings.declared()}
        return dict(vars(self.settings(**given)))

    def run(self, source: Any, options: Options) -> Any:
        return self.function(source, **self.arguments(options))

    def run_chain(self, first: Any, options: Options) -> list[Any]:
        """The result of each step in the chain, given that of the first."""
        results = [first]
        for step in self.chain(options)[1:]:
            results.append(step.run(results[-1], options))
        return results


def refuse_unknown(function: str, steps: tuple[Step, ...], options: Options) -> None:
    if unknown := set(options).difference(*(step.settings.declared() for step in steps)):
        raise SettingError(f"{function} has no setting {', '.join(sorted(unknown))}.")
