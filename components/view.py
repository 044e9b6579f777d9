"""The view: a page and its settings, as the address spells them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import parse_qs, urlencode

from ..core import SettingError
from ..core.pipeline import DATASET_SETTINGS, SETTINGS, STEPS, Step
from .display import DISPLAY, POINTERS
from .display.objects import population_query

DECLARED = SETTINGS | DISPLAY


@dataclass(frozen=True)
class View:
    page: str
    query: Mapping[str, list[str]]
    # The dataset's own settings. The query holds them too, and links leave them out.
    kept: Mapping[str, list[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, address: str) -> "View":
        """Read an address such as `clusters?dataset=grocery&k=8`. Unknown names are dropped."""
        page, _, query = address.partition("?")
        known = {name: texts for name, texts in parse_qs(query).items() if name in DECLARED}
        return cls(page or "data", known)

    def __getitem__(self, name: str) -> Any:
        """A setting's checked value, or its default."""
        declared, texts = DECLARED[name], self.query.get(name)
        return declared.check(name, texts if not texts or declared.kind is tuple else texts[-1])

    def usable(self) -> tuple["View", list[str]]:
        """This view without the values that no step would take, and what is wrong with each."""
        query: dict[str, list[str]] = {}
        faults = []
        for name, texts in self.query.items():
            for text in texts:
                try:
                    value = DECLARED[name].check(name, text)
                    for step in STEPS.values():
                        if name in step.settings.declared():
                            step.arguments({name: value})
                except SettingError as error:
                    faults.append(str(error))
                else:
                    query.setdefault(name, []).append(text)
        return replace(self, query=query), faults

    @property
    def options(self) -> dict[str, Any]:
        """The settings of the steps that the address gives."""
        view = self.with_shown_rules()
        return {name: view[name] for name in view.query if name in SETTINGS}

    def with_shown_rules(self) -> "View":
        """The view in which every page has this page's rules. Only Objects has rules of its own."""
        is_own = self.page == "objects" and not self["rules_only"]
        return replace(self, query=population_query(self.query)) if is_own else self

    def has(self, step: Step) -> bool:
        """Whether the address gives any setting of a step."""
        return not self.query.keys().isdisjoint(step.settings.declared())

    def link(self, **changes: Any) -> str:
        """The address of this view after some changes; None removes a setting."""
        own = {name: texts for name, texts in self.query.items() if texts != self.kept.get(name)}
        query = {name: value for name, value in {**own, **changes}.items() if value is not None}
        return f"{self.page}?{urlencode(query, doseq=True)}".removesuffix("?")

    def keeping(self, **changes: Any) -> str:
        """A link that, when it is clicked, also stores its changes to the dataset's settings."""
        return self.link(**changes, keep=sorted(DATASET_SETTINGS & changes.keys()))

    def on(self, page: str) -> "View":
        """The same settings on another page."""
        return replace(self.without(), page=page)

    def without(self, *steps: Step) -> "View":
        """This view with the settings of some steps at their defaults, and nothing open."""
        dropped = set(POINTERS).union(*(step.settings.declared() for step in steps))
        return replace(self, query={k: v for k, v in self.query.items() if k not in dropped})
