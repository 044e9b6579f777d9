"""The report's frame: its opening, its styles and its scripts, all in the one file."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from dash import html
from plotly.offline import get_plotlyjs

from ... import assets
from .appendix import appendix
from .clusters import clusters_section
from .comparisons import months_section, places_section
from .contents import Report
from .findings import findings_sections
from .markup import markup
from .opening import opening
from .picks import picks_section, rechecks_section, starred_section
from .tables import drivers_section

_HERE, _ASSETS = Path(__file__).parent, Path(assets.__file__).parent
_STYLES = (
    *(_ASSETS / f"{part}.css" for part in ("findings", "segments", "tables", "theme-map")),
    _HERE / "report.css",
)
_FRAME = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
font-src data:; style-src 'unsafe-inline'; script-src {hashes}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>{body}
{scripts}</body>
</html>
"""


def main_of(report: Report) -> html.Main:
    """All that a reader sees. Building it fetches every result that the report needs."""
    parts = [picks_section(report), starred_section(report), rechecks_section(report)]
    parts += [drivers_section(report.drivers), clusters_section(report)]
    if report.settings.with_details or report.settings.with_transactions:
        parts += findings_sections(report)
    parts += [months_section(report), places_section(report)]
    sections: list[Any] = [part for part in parts if part is not None]
    links = [html.A(part.children[0].children[0].children, href=f"#{part.id}") for part in sections]
    if report.settings.with_appendix:
        sections.append(appendix(report))
        links.append(html.A("Appendix", href="#appendix"))
    return html.Main([opening(report), html.Nav(links), *sections])


def document(report: Report) -> str:
    body = markup(main_of(report))
    has_figures = ' data-figure="' in body
    scripts = (
        [get_plotlyjs(), (_HERE / "report.js").read_text(encoding="utf-8")] if has_figures else []
    )
    return _FRAME.format(
        hashes=" ".join(map(_hash, scripts)) or "'none'",
        title=markup(report.heading),
        style=_style(),
        body=body,
        scripts="".join(f"<script>{script}</script>" for script in scripts),
    )


def _style() -> str:
    """With the dashboard's font, so that pages break at the same places on every computer."""
    font = base64.b64encode((_ASSETS / "fonts/inter-latin.woff2").read_bytes()).decode()
    source = f"url(data:font/woff2;base64,{font})"
    face = f"@font-face {{ font-family: Inter; font-weight: 100 900; src: {source}; }}"
    return "\n".join([face, *(style.read_text(encoding="utf-8") for style in _STYLES)])


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
