"""XML records: the repeated elements under the root, with attributes and children as fields."""

import re
from collections.abc import Iterable
from typing import Any
from xml.parsers import expat

from ...ground.errors import InputError
from .. import limits
from ..cells import Cells
from .records import from_records
from .streams import whole
from .xml_parsing import run_parser

XML = re.compile(r"\s*(?:<\?xml|<!|<[^\W\d][^<>]*>\s*<)")


def read_xml(blocks: Iterable[bytes]) -> Cells:
    tag, node = next(iter(_parse(whole(blocks)).items()))
    if tag.lower() == "html":
        raise InputError("This is a web page, not a data file. Download the file that it shows.")
    while isinstance(node, dict) and (
        nested := [key for key in node if not isinstance(node[key], str)]
    ):
        tag = max(nested, key=lambda key: _longest_list(node[key]))
        node = node[tag]
    records = node if isinstance(node, list) else [node]
    return from_records(record if isinstance(record, dict) else {tag: record} for record in records)


def _longest_list(node: Any) -> int:
    if isinstance(node, dict):
        return max(map(_longest_list, node.values()), default=0)
    return len(node) if isinstance(node, list) else 0


def _parse(data: bytearray) -> dict[str, Any]:
    """The document as nested dicts, where a repeated child is a list and a leaf is its text."""
    stack: list[tuple[dict[str, Any], list[str]]] = [({}, [])]
    parser = expat.ParserCreate("utf-8")

    def start(_tag: str, attributes: dict[str, str]) -> None:
        limits.DEPTH.check(len(stack), f"Line {parser.CurrentLineNumber:,}")
        own = (name for name in attributes if not name.startswith(("xmlns", "xsi:")))
        stack.append(({name.rpartition(":")[2]: attributes[name] for name in own}, []))

    def end(qualified_tag: str) -> None:
        tag = qualified_tag.rpartition(":")[2]
        fields, pieces = stack.pop()
        text = "".join(pieces).strip()
        if fields and text:
            fields["name" if "name" not in fields else "text"] = text
        parent, node = stack[-1][0], fields or text
        if tag not in parent:
            parent[tag] = node
        elif isinstance(parent[tag], list):
            parent[tag].append(node)
        else:
            parent[tag] = [parent[tag], node]

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: stack[-1][1].append(text)
    run_parser(parser, data)
    return stack[0][0]
