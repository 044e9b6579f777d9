"""CSV, TSV and FIMI: find the separator, then tokenize."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..cells import Cells
from ..lists import mixes_freely
from ..log import ReadingLog
from ..settings import SEPARATORS, mark_of
from .dialects import doubly_quoted, has_single_quotes
from .streams import whole_lines
from .tokenizer import tokenize

_SAMPLE_LINES = 60
_QUOTED = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"')
_WHOLE_LIST = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}")
_NUMBERS = re.compile(r"\s*+\d++\s++\d[\d\s]*+")
_INNER_COMMA = re.compile(r",(?:(?<=\d,)\d|(?<! ,) )")
_RARE_MARKS = ("~", "^", "\x01", "::")  # the last two are Hive's and MovieLens's
_OTHER_MARK = re.compile(r"[\t;|]")
_EXCEL_HINT = re.compile(r'"?sep=([\t -!#-~])"?[\r\n]')


def read_delimited(
    blocks: Iterable[bytes], head: str, given: str | None, notes: ReadingLog
) -> Cells:
    if has_single_quotes(head):
        blocks = (doubly_quoted(lines.decode()).encode() for lines in whole_lines(blocks))
        head = doubly_quoted(head)
    separator = notes.detected["separator"] = given or find_separator(head, notes)
    return tokenize(blocks, mark_of(separator))


def unwrapped(cells: Cells, notes: ReadingLog) -> Cells:
    """A spreadsheet that expects another separator puts each line of a CSV file in one cell."""
    if cells.titles or len(cells.codes) > len(cells) or np.diff(cells.offsets).max(initial=0) > 1:
        return cells
    top = [_QUOTED.sub("_", text) for text in cells.texts.take(cells.codes[:_SAMPLE_LINES]) if text]
    if any(map(_WHOLE_LIST.fullmatch, top)) or not (mark := _even_mark(top, ",;\t|")):
        return cells
    notes.say("Each row was a whole line of cells in one cell, and was split.")
    return tokenize(["\n".join(cells.texts.take(cells.codes)).encode()], mark)


def find_separator(head: str, notes: ReadingLog) -> str:
    """The separator that splits most lines, and most evenly. Spaces are the last resort."""
    if hint := _EXCEL_HINT.match(head):
        return next((name for name, mark in SEPARATORS.items() if mark == hint[1]), hint[1])
    lines = list(filter(str.strip, _QUOTED.sub("_", head).splitlines()))
    later = lines[_SAMPLE_LINES : -1 : len(lines) // _SAMPLE_LINES + 1]  # the last may be cut off
    lines = [line.strip(" ") for line in lines[:_SAMPLE_LINES] + later]
    if sum(map(bool, map(_WHOLE_LIST.fullmatch, lines))) > 0.8 * len(lines):
        return "tab"  # which leaves each list in one cell

    scores = {name: _score(lines, mark) for name, mark in SEPARATORS.items() if name != "space"}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    if scores[best] < 1.8 and (rare := _even_mark(lines, _RARE_MARKS)):
        return rare[0]
    if scores[best] < 0.5:
        numeric = sum(bool(_NUMBERS.fullmatch(line)) for line in lines)
        if numeric > scores[best] * len(lines):
            return "space"
        words = [line.split() for line in lines]
        if scores[best] < 0.2 and sum(map(len, words)) >= 1.8 * len(lines):
            if mixes_freely(words) or sum(line[0].isdigit() for line in words) > 0.7 * len(words):
                notes.offer("Keep names with spaces whole", separator="comma")
                return "space"
            notes.offer("Split lines at spaces", separator="space")
    if scores[second] > 0.9 * scores[best]:
        notes.offer(f"Split lines at each {second}", separator=second)
    return best if scores[best] else "comma"


def _score(lines: list[str], mark: str) -> float:
    """The share of lines that a mark splits, plus the share that it splits alike."""
    if mark not in "".join(lines):
        return 0
    counts = Counter(line.count(mark) for line in lines if mark in line)
    score = (counts.total() + max(counts.values(), default=0)) / max(len(lines), 1)
    # Commas also stand inside numbers and sentences, but then seldom alike in rows and header.
    is_like_header = score == 2 and not _OTHER_MARK.search(lines[0])
    if mark == "," and not is_like_header:
        inner = sum(line.count(",") == len(_INNER_COMMA.findall(line)) > 0 for line in lines[:20])
        score *= 1 - 0.25 * inner / len(lines[:20])
    return score


def _even_mark(lines: list[str], marks: Iterable[str]) -> str | None:
    """The first of some marks that every one of several lines has, and equally often."""
    used = (mark for mark in marks if len(lines) > 3 and mark in lines[0])
    return next((mark for mark in used if len({line.count(mark) for line in lines}) == 1), None)
