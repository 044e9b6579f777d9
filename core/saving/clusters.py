"""Clusters as a Parquet file, from which any later version gets the same clusters back.

The names of the fields of `Clusters`, of its subclasses and of their parts are the stored format
(docs/data-folder.md). A field that is added later needs a default.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from types import NoneType, UnionType
from typing import IO, TYPE_CHECKING, Any, ClassVar, get_args, get_origin, get_type_hints

import numpy as np

from ..clustering.clusters import Clusters
from ..data.rules import Rules, Stage
from ..ground import notices
from ..ground.errors import InputError
from ..tables.profiles import Profiles
from ..theme_search.themes import ItemThemes
from .identity import fingerprints

if TYPE_CHECKING:
    import pyarrow as pa

_PER_RULE = ("assignments", "to_medoid", "unrelated")
_DAMAGED = "The file of saved clusters is damaged, or is not of these rules. Mine them again."


@dataclass(frozen=True, eq=False, repr=False)
class DetachedThemes(Clusters):
    """What is left of themes or profiles once their file is read differently."""

    follows_paper: ClassVar[bool] = False

    titles: tuple[str, ...] = ()
    items: tuple[dict[str, float], ...] = ()

    @property
    def own_titles(self) -> tuple[str, ...]:
        return self.titles

    def own_items(self, cluster: int) -> dict[str, float]:
        return self.items[cluster]

    def item_codes(self, cluster: int) -> np.ndarray:
        code = {item: place for place, item in enumerate(self.rules.data.items)}
        leading = sorted(self.items[cluster].items(), key=lambda entry: -entry[1])
        return np.array([code[item] for item, _ in leading if item in code], np.int32)

    def cautions(self) -> Iterator[str]:
        return iter(())


KINDS: dict[str, type[Clusters]] = {
    "clusters": Clusters,
    "themes": ItemThemes,
    "profiles": Profiles,
    "detached": DetachedThemes,
}


def write_clusters(clusters: Clusters, source: Rules, file: IO[bytes]) -> None:
    """Write clusters, and which rules of `source` were selected for them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rules = clusters.rules
    others = (field.name for field in fields(clusters) if field.name not in ("rules", *_PER_RULE))
    about = {
        "selection": {
            "funnel": [asdict(stage) for stage in rules.funnel],
            "notices": _plain([text for text in rules.notices if text not in source.notices]),
            "beat_chance": rules.beat_chance,
        },
        "kind": next(name for name, kind in KINDS.items() if type(clusters) is kind),
        "fields": {name: _plain(getattr(clusters, name)) for name in others},
    }
    if own_items := getattr(clusters, "own_items", None):
        items = [own_items(one) for one in range(len(clusters))]
        about["detached"] = _plain({"titles": clusters.own_titles, "items": items})
    columns = {"rule": fingerprints(rules), **{name: getattr(clusters, name) for name in _PER_RULE}}
    table = pa.table(columns, metadata={"ruleatlas": json.dumps(about)})
    pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def saved_rules(file: Any) -> np.ndarray:
    """The `fingerprints` of the rules that were clustered."""
    return _read(file)[0]["rule"].to_numpy()


def restore_selection(source: Rules, file: Any) -> Rules:
    """The rules that were clustered, whatever the filters would keep today."""
    table, about = _read(file)
    keys, selection = table["rule"].to_numpy(), about["selection"]
    rows = np.flatnonzero(np.isin(fingerprints(source), keys))
    if not np.array_equal(fingerprints(source)[rows], keys):
        raise InputError(_DAMAGED)
    return replace(
        source.take(rows),
        funnel=tuple(Stage(**stage) for stage in selection["funnel"]),
        notices=(*source.notices, *_typed(tuple[str, ...], selection["notices"])),
        beat_chance=selection["beat_chance"],
    )


def restore_clusters(selected: Rules, file: Any) -> Clusters:
    """The saved clusters of the rules that `restore_selection` gave."""
    table, about = _read(file)
    per_rule = {name: table[name].to_numpy().copy() for name in _PER_RULE}
    kind, stored = KINDS[about["kind"]], about["fields"]
    if "detached" in about and not selected.has_transactions:
        common = {field.name for field in fields(Clusters)} & stored.keys()
        kind, stored = DetachedThemes, {name: stored[name] for name in common} | about["detached"]
    return _record(kind, stored, rules=selected, **per_rule)


def _read(file: Any) -> tuple["pa.Table", dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(file, page_checksum_verification=True).read()
        about = json.loads((table.schema.metadata or {})[b"ruleatlas"])
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(_DAMAGED) from error
    if "selection" not in about:
        raise InputError(_DAMAGED)
    return table, about


def _plain(value: Any) -> Any:
    """A value as JSON. A record loses its class, which the field that holds it declares."""
    if isinstance(value, np.ndarray):
        return {"type": value.dtype.name, "shape": value.shape, "values": value.ravel().tolist()}
    if isinstance(value, notices.Notice):
        return {"notice": type(value).__name__, "text": str(value)}
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def _typed(kind: Any, plain: Any) -> Any:
    """The value of a declared type that `_plain` was given."""
    container, parts = get_origin(kind), get_args(kind)
    if not isinstance(plain, list | dict):
        return plain
    if container is UnionType:
        return _typed(next(part for part in parts if part is not NoneType), plain)
    if isinstance(plain, list):
        parts = parts[:1] * len(plain) if parts[-1] is ... else parts
        return tuple(map(_typed, parts, plain))
    if container:
        return {name: _typed(parts[1], part) for name, part in plain.items()}
    if kind is np.ndarray:
        return np.array(plain["values"], plain["type"]).reshape(plain["shape"])
    if kind is str:
        return getattr(notices, plain["notice"], str)(plain["text"])
    return _record(kind, plain)


def _record(kind: type, plain: dict[str, Any], **ready: Any) -> Any:
    declared = get_type_hints(kind)
    return kind(**{name: _typed(declared[name], part) for name, part in plain.items()}, **ready)
