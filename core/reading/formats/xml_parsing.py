"""Running an XML parser safely, with errors that a user can act on."""

from typing import Any
from xml.parsers import expat

from ...ground.errors import InputError


def run_parser(parser: expat.XMLParserType, data: bytearray) -> None:
    def refuse_entity(*_declaration: Any) -> None:
        raise InputError(
            f"Line {parser.CurrentLineNumber:,} declares an XML entity, which can "
            "expand without bound. Export the file without a DOCTYPE."
        )

    parser.EntityDeclHandler = refuse_entity
    parser.specified_attributes = True
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise InputError(
            f"Line {error.lineno:,} is not valid XML: {expat.ErrorString(error.code)}. Correct it "
            "or set encoding; if the file is cut off, export it again."
        ) from None
