"""The panels that offer files. A button appears once the results behind it are ready."""

import re
from typing import Any

from dash import html

from ....core.data.wording import noun_for
from ....core.export import RULE_FORMATS, TABLE_FORMATS
from ....core.ground.phrases import counted, listed
from ....core.pipeline import CLUSTER, SELECT
from ...analysis import Analysis
from ...controls import control
from ...download import sheet_refusal
from ...report.contents import source_title
from ...scope import group_noun
from ...widgets import panel
from ..segments.differences import cluster_titles

_WORDS_IN_NAME, _SHOWN = 8, 3


def bundles_panel(analysis: Analysis) -> html.Section:
    titles, noun = cluster_titles(analysis), analysis.fetch(CLUSTER).noun
    lines = [html.Li(f"{number}. {title}") for number, title in enumerate(titles[:_SHOWN], 1)]
    rows = f"{noun_for(analysis.data)}s"
    buttons = [download_button(analysis, "bundles", *entry) for entry in TABLE_FORMATS.items()]
    return panel(
        f"{noun.capitalize()}s",
        f"A row for each {noun}: its name and items, and how many {rows} it is in. "
        "For planning shelves, offers or kits.",
        offer([html.Ul(lines, className="note"), html.B(counted(len(titles), noun)), *buttons]),
    )


def rules_panel(analysis: Analysis, with_clusters: bool) -> html.Section:
    view, count = analysis.view, len(analysis.fetch(SELECT))
    refusal = sheet_refusal(count, len(view["columns"]))
    buttons = [
        download_button(analysis, "rules", ending, text, with_clusters=with_clusters)
        for ending, text in RULE_FORMATS.items()
        if not (ending == "xlsx" and refusal)
    ]
    columns = ["its counts", "these measures"]
    if with_clusters:
        columns += [f"its {group_noun(analysis)}", "its label"]
    return panel(
        "Rules",
        f"A row for each rule, with {listed(columns)}. "
        "PMML is for R arules and scoring engines, and holds only the rules.",
        control("columns", view["columns"]),
        offer([html.B(counted(count, "rule")), *buttons, html.P(refusal, className="note")]),
    )


def offer(parts: Any) -> html.Div:
    return html.Div(parts, className="row offer")


def download_button(
    analysis: Analysis, name: str, ending: str, text: str, quiet: bool = True, **changes: Any
) -> html.A:
    words = re.findall(r"\w+", source_title(analysis).lower())[:_WORDS_IN_NAME]
    return html.A(
        text,
        href=analysis.view.on(f"{name}.{ending}").link(**changes),
        download=f"{'-'.join([*words, name])}.{ending}",
        id=f"download-{name}-{ending}",
        className="button quiet" if quiet else "button",
    )
