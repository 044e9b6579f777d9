"""Rules from a PMML AssociationModel (Data Mining Group), of any version."""

import re
from collections.abc import Iterable
from xml.parsers import expat

import numpy as np

from ..ground.errors import InputError
from ..reading.formats.streams import whole
from ..reading.formats.xml_parsing import run_parser
from .listing import Listing

_RULE_FIGURES = ("support", "confidence", "lift")
_R_PACKAGE = re.compile("Rattle/PMML|PMML Generator")  # arules writes through it
_ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


class _Model:
    """Gathers the elements as the parser meets them."""

    def __init__(self) -> None:
        self.n: list[str | None] = []  # an entry per model
        self.items: dict[str, str] = {}
        self.sets: dict[str, list[str]] = {}
        self.supports: dict[str, str | None] = {}
        self.rules: list[tuple[str | None, ...]] = []
        self._members: list[str] = []
        self._is_escaped_twice = False

    def add(self, tag: str, fields: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "AssociationRule":
                figures = map(fields.get, _RULE_FIGURES)
                self.rules.append((fields["antecedent"], fields["consequent"], *figures))
            case "ItemRef":
                self._members.append(fields["itemRef"])
            case "Itemset":
                self._members = self.sets[fields["id"]] = []
                self.supports[fields["id"]] = fields.get("support")
            case "Item":
                name = fields.get("mappedValue") or fields["value"]
                if self._is_escaped_twice:
                    name = re.sub("|".join(_ESCAPES), lambda found: _ESCAPES[found[0]], name)
                column = fields.get("field") if "category" in fields else None
                self.items[fields["id"]] = f"{column}={fields['category']}" if column else name
            case "Application":
                self._is_escaped_twice = bool(_R_PACKAGE.search(fields.get("name", "")))
            case "AssociationModel":
                self.n.append(fields.get("numberOfTransactions"))


def from_pmml(blocks: Iterable[bytes]) -> Listing:
    model = _parse(blocks)
    if len(model.n) != 1 or not model.rules:
        raise InputError(
            "The PMML file must hold one AssociationModel with rules in it. "
            "Export rules, and not itemsets or another kind of model."
        )
    lefts, rights, *texts = zip(*model.rules, strict=True)
    place = {key: number for number, key in enumerate(model.sets)}
    try:
        sides = [[model.items[item] for item in members] for members in model.sets.values()]
        left, right = (np.array([place[str(key)] for key in keys]) for keys in (lefts, rights))
    except KeyError as error:
        raise InputError(
            f"The PMML file refers to an item or itemset {error} that it lacks. Export it again."
        ) from None

    supports = _numbers(model.supports.values())
    figures = dict(zip(_RULE_FIGURES, map(_numbers, texts), strict=True))
    figures |= {"left_support": supports[left], "right_support": supports[right]}
    if _numbers(model.n)[0] > 0:
        figures["n"] = np.repeat(_numbers(model.n), len(left))
    return Listing("PMML", sides, left, right, figures.get)


def _numbers(texts: Iterable[str | None]) -> np.ndarray:
    try:
        return np.array([np.nan if text in (None, "NA") else float(text or "") for text in texts])
    except ValueError as error:
        raise InputError(f"A figure in the PMML file is no number ({error}).") from None


def _parse(blocks: Iterable[bytes]) -> _Model:
    model, parser = _Model(), expat.ParserCreate("utf-8")

    def start(tag: str, fields: dict[str, str]) -> None:
        try:
            model.add(tag, fields)
        except KeyError as error:
            raise InputError(
                f"Line {parser.CurrentLineNumber:,} of the PMML file lacks {error}. "
                "Export it again."
            ) from None

    parser.StartElementHandler = start
    run_parser(parser, whole(blocks))
    return model
