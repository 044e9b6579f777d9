"""What another analyst needs: how the measures agree, and how to get the same report again."""

import hashlib
from importlib.metadata import version
from typing import Any

from dash import html

from ...core.clustering.labels import METHODS
from ...core.export.recipes import as_command, spelled
from ...core.ground.phrases import counted
from ...core.measures.graph_layout import graph_positions
from ...core.pipeline import LABEL, STUDY
from ...core.pipeline.analysis import ALGORITHM_NAMES
from ...core.pipeline.report import ReportSettings
from ...core.summaries.measures import summarise_measures
from ..figures.measure_graph import measure_graph
from ..widgets import notices
from .contents import Report
from .markup import plot, section


def measures_section(report: Report) -> html.Section | None:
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
    figure = plot(drawn, "Graph of the measures that agree", caption)
    return section("measures", "How the measures agree", lead, figure)


def method_section(report: Report) -> html.Section:
    run, clusters, data = report.run, report.clusters, report.data
    rules = clusters.rules
    facts: dict[str, Any] = {
        "Data": [run.name, html.Div(data.account.summary, className="note")],
        "Fingerprint": _fingerprint(report),
        "Thresholds": str(rules.thresholds),
        "Rules": " → ".join(f"{stage.count:,} {stage.name}" for stage in rules.funnel),
    }
    if len(clusters):
        facts["Clusters"] = ALGORITHM_NAMES[clusters.algorithm]
    if len(clusters) and clusters.follows_paper:
        facts["Clusters"] += f", by shared {clusters.similarity}"
        if len(clusters) > 1:
            facts["Clusters"] += f"; silhouette {clusters.silhouette:.2f}"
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
    if run.files:
        command = as_command("report", LABEL, run.files[0][0], run.recipe(LABEL), run.as_themes)
        facts["To repeat it"] = html.Code(f"{command} {spelled(own)}".rstrip())
    else:
        facts["Settings"] = html.Code(spelled(run.recipe(LABEL) | own))
    lead = "It holds counts, and none of the transactions themselves."
    if report.settings.with_transactions and report.findings is not None:
        lead = "It holds a few transactions as examples."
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
        _, path = report.run.files[0]
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        about = f"SHA-256 of the file's {counted(path.stat().st_size, 'byte')}"
    else:
        data = report.data
        columns = (data.offsets, data.codes) if len(data) else (report.source.n_ab,)
        digest = hashlib.sha256(b"".join([repr(data.items).encode(), *map(bytes, columns)]))
        about = "SHA-256 of the data as it was read"
    return [html.Code(digest.hexdigest()), html.Div(about, className="note")]
