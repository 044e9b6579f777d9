"""A result's outline as plain text and as HTML."""

import textwrap
from html import escape
from typing import Any

from ..ground import hooks
from ..ground.phrases import shortened
from ..summaries.outlines import Outline, outline

_LINE, _HTML_CELL = 100, 200  # characters


@hooks.as_text.implement
def as_text(result: Any) -> str:
    brief = outline(result)
    lines = textwrap.wrap(_one_line(brief.lead), _LINE)
    if brief.rows:
        table = [tuple(map(_one_line, row)) for row in (_titles(brief), *brief.rows)]
        widths = [min(max(map(len, column)), _LINE) for column in zip(*table, strict=True)]
        while sum(widths) + 2 * (len(widths) - 1) > _LINE:
            widths[widths.index(max(widths))] -= 1
        sides = [">" if title.startswith("#") else "<" for title in brief.columns]
        form = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
        lines += [form.format(*map(shortened, row, widths)).rstrip() for row in table]
    lines += [line for note in _notes(brief) for line in textwrap.wrap(_one_line(note), _LINE)]
    return "\n".join(lines)


@hooks.as_html.implement
def as_html(result: Any) -> str:
    brief = outline(result)
    sides = [
        "right;white-space:nowrap" if title.startswith("#") else "left" for title in brief.columns
    ]

    def row(tag: str, cells: tuple[str, ...]) -> str:
        parts = (
            f'<{tag} style="text-align:{side}">{escape(shortened(cell, _HTML_CELL))}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>"

    body = "".join(row("td", cells) for cells in brief.rows)
    table = (
        body and f"<table><thead>{row('th', _titles(brief))}</thead><tbody>{body}</tbody></table>"
    )
    notes = "".join(f"<p><small>{escape(note)}</small></p>" for note in _notes(brief))
    # The classes keep a notebook from taking what stands between two $ for a formula.
    start = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{start}<p>{escape(brief.lead)}</p>{table}{notes}</div>"


def _titles(brief: Outline) -> tuple[str, ...]:
    return tuple(title.removeprefix("#") for title in brief.columns)


def _notes(brief: Outline) -> list[str]:
    return [f"… and {brief.more:,} more.", *brief.notes] if brief.more else list(brief.notes)


def _one_line(text: str) -> str:
    """Users' text must not steer a terminal."""
    return "".join(char if char.isprintable() else " " for char in text)
