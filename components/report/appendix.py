"""What another analyst needs: how the measures agree, and how to get the same report again."""

import hashlib
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dash import html

from ...core.clustering.labels import METHODS
from ...core.export.recipes import as_command, spelled
from ...core.figures.measure_graph import measure_graph
from ...core.ground.phrases import counted
from ...core.measures.graph_layout import graph_positions
from ...core.pipeline import LABEL, STUDY
from ...core.pipeline.analysis import ALGORITHM_NAMES
from ...core.pipeline.report import ReportSettings
from ...core.summaries.measures import summarise_measures
from ...core.summaries.reading import reading_summary
from ...core.summaries.rules import funnel_text
from ..widgets import notices
from .contents import Report
from .markup import FIGURE_WIDTH, plot, section
from .rules import best_section


def appendix(report: Report) -> html.Div:
    parts = [_method_section(report), best_section(report), _measures_section(report)]
    return html.Div([html.P("Appendix", className="eyebrow"), *parts], id="appendix")


def _measures_section(report: Report) -> html.Section | None:
    study, threshold = report.run.fetch(STUDY), report.settings.threshold
    correlation = study.correlation.at(threshold)
    if not correlation.strongly_positive:
        return None
    told = summarise_measures(correlation)
    lead = f"There are many ways to score a rule. {told.headline} {told.advice}"
    caption = (
        f"A line joins measures that correlate at {threshold:g} or more. A colour is a family."
    )
    drawn = measure_graph(correlation, graph_positions(study.correlation))
    drawn = drawn | {"layout": drawn["layout"] | {"width": FIGURE_WIDTH}}  # narrower, names collide
    figure = plot(drawn, "Graph of the measures that agree", caption)
    return section("measures", "How the measures agree", lead, figure)


def _method_section(report: Report) -> html.Section:
    run, clusters, data = report.run, report.clusters, report.data
    rules = clusters.rules
    facts: dict[str, Any] = {
        "Data": [run.name, html.Div(reading_summary(data), className="note")],
        "Fingerprint": _fingerprint(report),
        "Thresholds": str(rules.thresholds),
        "Rules": funnel_text(rules),
    }
    if len(clusters):
        facts["Grouping"] = ALGORITHM_NAMES[clusters.algorithm]
    if len(clusters) and clusters.follows_paper:
        facts["Grouping"] += f", by shared {clusters.similarity}"
        if len(clusters) > 1:
            facts["Grouping"] += f"; silhouette {clusters.silhouette:.2f}"
        labels = report.labels
        facts["Labels"] = (
            f"{METHODS[labels.method].label}; precision {labels.precision:.2f}, "
            f"repetition frequency {labels.repetition_frequency:.2f}"
        )
    if report.worth:
        facts["Value"] = " ".join([f"From {report.worth.column}.", *report.worth.notices])
    facts["Made with"] = f"Rule Atlas {version('ruleatlas')}"
    plain = ReportSettings()
    own = {name: x for name, x in vars(report.settings).items() if x != getattr(plain, name)}
    own = {name: x for name, x in own.items() if name not in LABEL.declared()}
    if run.files:
        files = [name for name, _ in run.files]
        command = as_command("report", LABEL, files, run.recipe(LABEL), run.as_themes)
        facts["To repeat it"] = [html.Code(f"{command} {spelled(own)}".rstrip())]
        if earlier := run.recipe(LABEL).get("earlier_themes"):
            where = f"{earlier} holds the earlier themes. The dashboard's Export page offers it."
            facts["To repeat it"].append(html.Div(where, className="note"))
    else:
        facts["Settings"] = html.Code(spelled(run.recipe(LABEL) | own))
    lead = f"It holds counts, and none of the {report.noun}s themselves."
    if report.settings.with_transactions and report.findings is not None:
        lead = f"It holds a few {report.noun}s as examples."
    # A notice with a quotation may show a row of the file.
    remarks = [text for text in data.notices if "“" not in text] + [*report.source.notices]
    rows = [html.Div([html.Dt(name), html.Dd(value)]) for name, value in facts.items()]
    return section(
        "method",
        "How this report was made",
        lead,
        html.Dl(rows, className="facts"),
        notices(remarks),
    )


def _fingerprint(report: Report) -> list[Any]:
    if report.run.files:
        return [_of_file(*file) for file in report.run.files]
    data = report.data
    columns = (data.offsets, data.codes) if len(data) else (report.source.n_ab,)
    digest = hashlib.sha256(b"".join([repr(data.items).encode(), *map(bytes, columns)]))
    return [_digest(digest.hexdigest(), "the data as it was read")]


def _of_file(name: str, path: Path) -> html.Div:
    known = path.stat()
    digest = _file_digest(path, known.st_size, known.st_mtime_ns)
    return _digest(digest, f"the {counted(known.st_size, 'byte')} of {name}")


@lru_cache(maxsize=256)
def _file_digest(path: Path, _size: int, _changed: int) -> str:
    """Remembered, since the Export page builds the report each time that it is drawn."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(digest: str, subject: str) -> html.Div:
    return html.Div([html.Code(digest), html.Div(f"SHA-256 of {subject}", className="note")])
