"""Rules from a table with a row for each: CSV, xlsx, Parquet or a DataFrame."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..data.cell_text import members
from ..ground.errors import InputError
from ..ground.phrases import quoted
from ..reading.cells import Cells, numbering
from ..reading.detection.header import find_table
from ..reading.detection.table import Column, Rows
from ..reading.formats.delimited import read_delimited
from ..reading.formats.rule_signs import ROLES, SPACED_TITLES, plain_title
from ..reading.formats.streams import whole_lines
from ..reading.log import ReadingLog
from ..reading.numbers import decimal_marks, parse_numbers
from ..reading.settings import ReadSettings
from .listing import Listing
from .sides import are_python, python_members, split_sides

_ARROW = re.compile(r"(.*?\})\s*=>\s*(\{.*)", re.DOTALL)
_ESCAPED_QUOTE = re.compile(rb'\\"(?!")')
_BARE_RULE = re.compile(rb"\{[^\r\n]*\}")
_GROUPING = re.compile(r"[.,](?=\d{3}(?!\d))")
_MOST_ROWS_ABOVE = 20
_NOT_RULES = (
    "No rules were found: the file needs the columns antecedents and consequents (mlxtend), "
    "rules, or LHS and RHS (arules), or else it must be PMML."
)


def text_cells(
    blocks: Iterable[bytes], head: str, settings: ReadSettings, notes: ReadingLog
) -> Cells:
    """R's `write.table` divides cells by spaces, and escapes quotes by backslashes or sets none."""
    separator = settings.separator or ("space" if SPACED_TITLES.match(head) else None)
    if '"{' in head:
        blocks = (_ESCAPED_QUOTE.sub(b'""', lines) for lines in whole_lines(blocks))
    elif "} => {" in head:
        blocks = (_BARE_RULE.sub(_quoted, lines) for lines in whole_lines(blocks))
        head = _BARE_RULE.sub(_quoted, head.encode()).decode()
    return read_delimited(blocks, head, separator, notes)


def _quoted(rule: re.Match[bytes]) -> bytes:
    return b'"' + rule[0].replace(b'"', b'""') + b'"'


def from_cells(
    cells: Cells, settings: ReadSettings, known: Sequence[str], notes: ReadingLog
) -> Listing:
    above = 0 if cells.titles else _title_row(cells)
    table = find_table(cells, replace(settings, header=True, skip_rows=above), notes)
    columns = {ROLES.get(plain_title(column.title)): column for column in table.columns[::-1]}
    is_split = "left" in columns and "right" in columns
    if not (is_split or "both" in columns):
        raise InputError(_NOT_RULES)
    if table.overflow:
        long = table.rows[table.rows.widths > len(table.columns)]
        raise InputError(
            f"Line {long.first_line():,} has more cells than there are titles. "
            "Export the rules again with quotes around them (quote = TRUE in R)."
        )

    places = numbering()
    if is_split:
        left, right = (
            np.array([places[text] for text in column.values])[column.codes]
            for column in (columns["left"], columns["right"])
        )
    else:
        halves = [[places[half] for half in _halves(text)] for text in columns["both"].values]
        left, right = np.array(halves)[columns["both"].codes].T

    is_ours = "n_a" in columns
    texts = list(places)
    if are_python(texts):
        sides = list(map(python_members, texts))
    elif is_ours:
        sides = list(map(members, texts))
    else:
        sides = split_sides(texts, np.unique(right).tolist(), known, notes)
    is_mlxtend = is_split and columns["left"].title.lower().endswith("s")
    is_arules = not is_split or plain_title(columns["left"].title) == "lhs"
    origin = "arules" if is_arules else "mlxtend" if is_mlxtend else "Rule Atlas" if is_ours else ""

    def figure(role: str) -> np.ndarray | None:
        return _numbers(columns[role], role, settings.decimal_mark) if role in columns else None

    return Listing(origin, sides, left, right, figure)


def _title_row(cells: Cells) -> int:
    top = Rows(cells, cells.offsets[:-1], np.diff(cells.offsets))[:_MOST_ROWS_ABOVE]
    roles = [{ROLES.get(plain_title(text)) for text in row} - {None} for row in top.texts()]
    if not any(roles):
        raise InputError(_NOT_RULES)
    place = int(np.argmax(list(map(len, roles))))
    if not cells.codes[cells.offsets[place + 1] :].any():
        raise InputError("The file lists no rules. Mine at lower thresholds, and export it again.")
    return place


def _halves(rule: str) -> Sequence[str]:
    if match := _ARROW.fullmatch(rule or "{} => {}"):
        return match.groups()
    raise InputError(
        f"{quoted([rule])} is not a rule such as {{a,b}} => {{c}}. Export the rules again, with "
        "quotes around them (quote = TRUE in R)."
    )


def _numbers(column: Column, role: str, decimal_mark: str | None) -> np.ndarray:
    texts = column.values
    if role.startswith("n"):  # a count, so a mark before three digits groups thousands
        texts = [_GROUPING.sub("", text) for text in texts]
    values = parse_numbers(texts, decimal_mark or decimal_marks(texts)[0])
    return (values / [100 if text.endswith("%") else 1 for text in texts])[column.codes]
