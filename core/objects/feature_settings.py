"""How one feature is clustered and compared, as given in a TOML file or entry by entry."""

import csv
import io
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from ..ground.errors import InputError, SettingError
from ..ground.settings import Settings, setting

Chosen = dict[str, dict[str, Any]]  # feature → setting → value

METHODS = {
    "exact": "One per value",
    "star": "Natural groups (star)",
    "intervals": "Intervals",
    "fuzzy": "Fuzzy ranges",
    "groups": "My own groups",
    "members": "One per member",
    "taxonomy": "Values and their ancestors",
    "ignore": "Leave this feature out",
}
SPLITS = {
    "quantiles": "Equal counts",
    "width": "Equal width",
    "hour": "Hour of the day",
    "weekday": "Day of the week",
    "month": "Month",
}
CRITERIA = {
    "strict": "They are the same",
    "near": "Their centres are near",
    "is-a": "One is a kind of the other",
    "fuzzy": "They are in one fuzzy range",
}
MISSING = {"nothing": "Matches nothing", "value": "Is a value", "everything": "Matches everything"}
_NAMED_LISTS = ("groups", "all_of", "shapes", "taxonomy")
_NAMED_LIST = re.compile(r'\s*(?:"((?:[^"]|"")+)"\s*|([^:]+)):(.+)', re.DOTALL)
_LARGEST_FILE = 16 << 20
_ANY = (0, 10**15)


@dataclass(frozen=True)
class FeatureSettings(Settings):
    method: str | None = setting(
        str, None, "Method", "How values are put in clusters.", choices=METHODS
    )
    radius: float | None = setting(
        float,
        None,
        "Radius",
        "Values at most this far apart are similar; in hours for a time. By default it follows "
        "the data, and a well-separated mode is one cluster.",
        bounds=_ANY,
    )
    jaccard: float = setting(
        float, 0.5, "Least overlap", "Sets that overlap this much are similar.", bounds=(0, 1)
    )
    split: str | None = setting(str, None, "Split by", "What the intervals are.", choices=SPLITS)
    bins: int = setting(int, 4, "Ranges", "The most ranges to make.", bounds=(2, 1000))
    cuts: tuple[str, ...] = setting(
        tuple, (), "Cut points", "Where each range after the first begins."
    )
    shapes: tuple[str, ...] = setting(
        tuple, (), "Trapezoids", "Fuzzy ranges, each a name and four corners."
    )
    membership: float = setting(
        float, 0.25, "Least membership", "The cut of a fuzzy range.", bounds=(0, 1)
    )
    groups: tuple[str, ...] = setting(
        tuple, (), "Groups", "Each has a name, and takes in any of its values."
    )
    all_of: tuple[str, ...] = setting(
        tuple, (), "Groups that need all members", "Each takes the sets with all its members."
    )
    taxonomy: tuple[str, ...] = setting(
        tuple, (), "Taxonomy", "Each parent with the values that are a kind of it."
    )
    criterion: str = setting(
        str,
        "strict",
        "Two clusters are equal when",
        "When two value clusters count as equal.",
        choices=CRITERIA,
    )
    epsilon: float | None = setting(
        float,
        None,
        "Greatest distance",
        "How far apart the means of equal clusters may be; in hours for a time.",
        bounds=_ANY,
    )
    missing: str = setting(
        str, "nothing", "A missing value", "What a missing or invalid value does.", choices=MISSING
    )
    weight: float = setting(
        float, 1.0, "Weight", "How much agreeing on this feature counts.", bounds=(0, 1000)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for key in _NAMED_LISTS:
            named_lists(getattr(self, key))


_DECLARED = FeatureSettings.declared()
_ENTRY = re.compile(rf"(.+?)\.({'|'.join(_DECLARED)})\s*=(.*)", re.DOTALL)


def split_names(text: str) -> list[str]:
    """Names between commas. One that holds a comma stands in double quotes."""
    rows = csv.reader(io.StringIO(text.strip()), skipinitialspace=True)
    try:
        return [name.strip() for row in rows for name in row if name.strip()]
    except csv.Error as error:
        raise SettingError(f"A list of names cannot be read: {error}.") from None


def join_names(names: Iterable[Any]) -> str:
    return ", ".join(_guarded(str(name), ",") for name in names)


def _guarded(name: str, mark: str) -> str:
    return '"' + name.replace('"', '""') + '"' if set(name) & {mark, '"', "\n"} else name


def named_lists(lines: Sequence[str]) -> dict[str, list[str]]:
    """Read lines such as `warm: red, orange`."""
    lists: dict[str, list[str]] = {}
    for line in lines:
        found = _NAMED_LIST.fullmatch(line)
        if not (found and (name := (found[1] or found[2]).strip()) and split_names(found[3])):
            raise SettingError(f"“{line}” needs a name, a colon and a list, as in warm: red, gold.")
        name = name.replace('""', '"') if found[1] else name
        lists.setdefault(name, []).extend(split_names(found[3]))
    return lists


def checked(name: str, chosen: Mapping[str, Any]) -> FeatureSettings:
    try:
        return FeatureSettings(**chosen)
    except SettingError as error:
        raise SettingError(f"Feature “{name}”: {error}") from None


def from_entries(entries: Iterable[str]) -> Chosen:
    """Read entries such as `age.radius=5`. A list may take several; no value means the default."""
    chosen: Chosen = {}
    for entry in entries:
        if not (found := _ENTRY.fullmatch(entry)):
            raise SettingError(
                f"feature must be a feature's name, a dot, a setting and its value, as in "
                f"age.radius=5, not {entry!r}. The settings are {', '.join(_DECLARED)}."
            )
        name, key, text = (part.strip() for part in found.groups())
        own = chosen.setdefault(name, {})
        if _DECLARED[key].kind is tuple and text:
            own[key] = [*(own.get(key) or ()), *(split_names(text) if key == "cuts" else [text])]
        else:
            own[key] = text or None
        checked(name, own)
    return chosen


def entries_of(tables: Mapping[str, Any], path: str = "") -> Iterator[str]:
    """The entries of a parsed TOML file. A nested table is the feature with that path."""
    for key, value in tables.items():
        if isinstance(value, Mapping) and not (path and key in _NAMED_LISTS):
            yield from entries_of(value, f"{path}{key}.")
        elif not path or key not in _DECLARED:
            raise SettingError(
                f"“{path}{key}” is no setting of a feature. Under a heading such as [age] give "
                f"any of {', '.join(_DECLARED)}."
            )
        elif isinstance(value, Mapping):
            for name, members in value.items():
                yield f"{path}{key}={_guarded(str(name), ':')}: {join_names(_listed(members))}"
        else:
            parts = _listed(value) if _DECLARED[key].kind is tuple else [value]
            yield from (f"{path}{key}={part}" for part in parts if part is not None)


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def chosen_settings(file: str | Path | None, entries: Iterable[str]) -> Chosen:
    """What a TOML file says, with the entries on top."""
    chosen = from_entries(entries_of(_read_toml(Path(file)))) if file else {}
    for name, own in from_entries(entries).items():
        chosen[name] = chosen.get(name, {}) | own
    return chosen


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        if file.stat().st_size > _LARGEST_FILE:
            raise ValueError(f"it is larger than {_LARGEST_FILE >> 20} MB")
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"The feature settings {file} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"The feature settings are not valid TOML: {error}. Correct the file, or save one "
            "from the Objects page to start from."
        ) from None


def to_toml(features: Mapping[str, FeatureSettings]) -> str:
    """A table for each feature, with the settings that are not at their defaults."""

    def written(key: str, value: Any) -> Any:
        if key in _NAMED_LISTS:
            return {name: written("", members) for name, members in named_lists(value).items()}
        return list(map(_plainest, value)) if isinstance(value, tuple | list) else value

    return tomli_w.dumps(
        {
            name: {
                key: written(key, value)
                for key, value in vars(settings).items()
                if value != _DECLARED[key].default
            }
            for name, settings in features.items()
        }
    )


def _plainest(text: str) -> str | int:
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", text) else text
