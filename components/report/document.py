"""The report's frame: its opening, its styles and its scripts, all in the one file."""

import base64
import hashlib
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from dash import html
from plotly.offline import get_plotlyjs

from ... import assets
from ...core.ground.phrases import counted, listed
from ..widgets import figures_row
from .appendix import measures_section, method_section
from .clusters import clusters_section
from .contents import Report, usual_title
from .findings import findings_sections
from .markup import markup
from .rules import best_section, starred_section

_HERE = Path(__file__).parent
_STYLES = (Path(assets.__file__).parent / "findings.css", _HERE / "report.css")
_FRAME = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; script-src {hashes}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>{body}
{scripts}</body>
</html>
"""
_MOST_NAMED = 3


def document(report: Report) -> str:
    title = report.settings.title or usual_title(report.run)
    parts = [
        *findings_sections(report),
        clusters_section(report),
        starred_section(report),
        best_section(report),
        measures_section(report),
        method_section(report),
    ]
    sections = [part for part in parts if part is not None]
    body = markup(html.Main([_opening(report, title, sections), *sections]))
    has_figures = ' data-figure="' in body
    scripts = [get_plotlyjs(), (_HERE / "report.js").read_text()] if has_figures else []
    return _FRAME.format(
        hashes=" ".join(map(_hash, scripts)) or "'none'",
        title=markup(title),
        style="\n".join(style.read_text(encoding="utf-8") for style in _STYLES),
        body=body,
        scripts="".join(f"<script>{script}</script>" for script in scripts),
    )


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _opening(report: Report, title: str, sections: list[Any]) -> html.Header:
    contents = [
        html.A(part.children[0].children[0].children, href=f"#{part.id}") for part in sections
    ]
    return html.Header(
        [
            html.P(f"Rule Atlas report · {_day(date.today())}", className="eyebrow"),
            html.H1(title),
            html.P(" ".join(_in_short(report)), className="in-short"),
            figures_row(*_key_figures(report)),
            html.Nav(contents),
        ]
    )


def _in_short(report: Report) -> list[str]:
    found, group, sentences = report.findings, report.group, []
    if population := report.source.population:
        sentences.append(f"Everything is counted among {population}.")
    if found is None:
        sentences.append("These rules were mined elsewhere, and are not tested against chance.")
    elif len(found.together):
        sentences.append(f"The clearest pattern is {found.together[0].title}.")
    elif not len(found.dependencies):
        sentences.append("No single combination of items stands out from chance.")
    if report.clusters.rules.beat_chance is not False and len(report.shown) > 1:
        first = [f"“{report.title(one)}”" for one in report.shown[:_MOST_NAMED]]
        count = counted(len(report.clusters), group)
        sentences.append(f"The rules fall into {count}, led by {listed(first)}.")
    return sentences


def _key_figures(report: Report) -> list[tuple[str, str, str]]:
    data, found = report.data, report.findings
    figures = [
        (f"{report.noun.capitalize()}s", f"{report.source.n:,}", _period(report)),
        ("Items", f"{len(data.items):,}", "different ones"),
    ]
    if found is not None:
        count = len(found.together) + len(found.dependencies)
        figures.append(("Findings", f"{count:,}", "that beat chance"))
    rules = counted(len(report.clusters.rules), "rule")
    return [
        *figures,
        (f"{report.group.capitalize()}s", f"{len(report.clusters):,}", f"of {rules}"),
    ]


def _period(report: Report) -> str:
    times = report.data.times
    known = times.values[~np.isnat(times.values)] if times else np.empty(0)
    if not len(known):
        return "in the data"
    return " to ".join(dict.fromkeys(_day(end.item()) for end in (known.min(), known.max())))


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
