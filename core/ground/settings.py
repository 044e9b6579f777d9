"""Declare a setting once; the page, the command line, the API and the docs read it."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .errors import SettingError

_NOUNS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    tuple: "one or more texts",
    Path: "a file's path",
}
_SWITCH_WORDS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """A setting's type, range and help. A default of None means chosen from the data."""

    # bool, int, float, str, tuple for several texts, or Path for a second file. That is kept as
    # text: a path in Python and in a command, and an upload's id in the dashboard.
    kind: type
    default: Any
    label: str
    help: str
    bounds: tuple[float, float] | None = None
    choices: Mapping[str, str] | None = None  # value → its name on the page
    of_dataset: bool = False  # whether the dashboard keeps it with the dataset, for every view

    @property
    def is_share(self) -> bool:
        return self.kind is float and self.bounds == (0, 1)

    def check(self, name: str, value: Any) -> Any:
        """Return `value`, which may be text from a URL or a command, as this setting's type."""
        if value is None:
            return self.default
        try:
            converted = self._convert(value)
            if self._allows(converted):
                return converted
        except (ValueError, TypeError, KeyError, OverflowError):
            pass
        raise SettingError(f"{name} must be {self.expects()}, not {value!r}.")

    def expects(self) -> str:
        if self.choices:
            return ("any of " if self.kind is tuple else "one of ") + ", ".join(self.choices)
        if self.is_share:
            return "a share from 0 to 1 (0.05 means 5%)"
        noun = _NOUNS.get(self.kind, "text")
        return f"{noun} from {self.bounds[0]:,} to {self.bounds[1]:,}" if self.bounds else noun

    def _convert(self, value: Any) -> Any:
        if self.kind is bool:
            return _SWITCH_WORDS[str(value).lower()]
        if self.kind is tuple:
            return tuple(map(str, [value] if isinstance(value, str | int) else value))
        if self.kind is Path:
            return str(Path(value))
        if self.kind is int and float(value) != int(value):
            raise ValueError
        # Through text, a float32 0.07 stays 0.07 and does not become 0.0700000003.
        return self.kind(str(value) if self.kind is float and hasattr(value, "dtype") else value)

    def _allows(self, value: Any) -> bool:
        if self.choices:
            return set(value if self.kind is tuple else [value]) <= set(self.choices)
        return self.bounds is None or self.bounds[0] <= value <= self.bounds[1]


def setting(kind: type, default: Any, label: str, help: str, **limits: Any) -> Any:
    """A field of a `Settings` dataclass."""
    declared = Setting(kind, default, label, help, **limits)
    return dataclasses.field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    """The settings of one step, checked on creation. Names are unique across all steps."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.check(name, getattr(self, name)))

    @classmethod
    def declared(cls) -> Mapping[str, Setting]:
        return _declared(cls)  # type: ignore[arg-type]  # mypy doubts that the class hashes


@cache
def _declared(settings: Any) -> Mapping[str, Setting]:
    return {field.name: field.metadata["setting"] for field in dataclasses.fields(settings)}


def titles(catalogue: Iterable[Any]) -> dict[str, str]:
    """The `choices` of a setting that picks from entries with a key and a label."""
    return {entry.key: entry.label for entry in catalogue}
