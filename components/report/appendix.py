"""What another analyst needs: how the measures agree, and how to get the same report again."""

import hashlib
from importlib.metadata import version
from typing import Any

from dash import html

from ...core.clustering.algorithms import ALGORITHMS
from ...core.clustering.labels import METHODS
from ...core.export.recipes import as_command, spelled
from ...core.ground.phrases import counted
from ...core.measures.graph_layout import graph_positions
from ...core.pipeline import LABEL
from ...core.pipeline.report import ReportSettings
from ..figures.measure_graph import measure_graph
from ..widgets import notices
from .markup import plot, section
from .material import Material


def measures_section(material: Material) -> html.Section | None:
    threshold = material.settings.threshold
    correlation = material.study.correlation.at(threshold)
    if not correlation.strongly_positive:
        return None
    count = len(correlation.clusters)
    is_any_constant = any(family.constant for family in correlation.clusters)
    lead = (
        f"There are many ways to score a rule. On these {counted(correlation.rule_count, 'rule')}, "
        f"{len(correlation.keys)} measures fall into {count} famil{'y' if count == 1 else 'ies'}. "
        "The measures of a family tell much the same story, so one of each chose the best rules"
        + (", unless it gives them all one score." if is_any_constant else ".")
    )
    caption = (
        f"A line joins measures that correlate at {threshold:g} or more. A colour is a family."
    )
    drawn = measure_graph(correlation, graph_positions(material.study.correlation))
    figure = plot(drawn, "Graph of the measures that agree", caption)
    return section("measures", "How the measures agree", lead, figure)


def method_section(material: Material) -> html.Section:
    origin, clusters, data = material.origin, material.clusters, material.data
    rules = clusters.rules
    facts: dict[str, Any] = {
        "Data": [origin.name, html.Div(data.account.summary, className="note")],
        "Fingerprint": _fingerprint(material),
        "Thresholds": str(rules.thresholds),
        "Rules": " → ".join(f"{stage.count:,} {stage.name}" for stage in rules.funnel),
    }
    if len(clusters):
        facts["Clusters"] = (
            f"{ALGORITHMS[clusters.algorithm].label}, by shared {clusters.similarity}"
        )
        if len(clusters) > 1:
            facts["Clusters"] += f"; silhouette {clusters.silhouette:.2f}"
        labels = material.labels
        facts["Labels"] = (
            f"{METHODS[labels.method].label}; precision {labels.precision:.2f}, "
            f"repetition frequency {labels.repetition_frequency:.2f}"
        )
    if material.worth:
        facts["Value"] = " ".join([f"From {material.worth.column}.", *material.worth.notices])
    facts["Made with"] = f"Rule Atlas {version('ruleatlas')}"
    plain = ReportSettings()
    own = {name: x for name, x in vars(material.settings).items() if x != getattr(plain, name)}
    if origin.file:
        command = as_command("report", LABEL, origin.file_name, origin.options, origin.as_themes)
        facts["To repeat it"] = html.Code(f"{command} {spelled(own)}".rstrip())
    else:
        facts["Settings"] = html.Code(spelled({**origin.options, **own}) or "the defaults")
    lead = "It holds counts, and none of the transactions themselves."
    if material.settings.with_transactions and material.findings is not None:
        lead = "It holds a few transactions as examples."
    # A notice with a quotation may show a row of the file.
    remarks = [text for text in data.notices if "“" not in text] + [*material.source.notices]
    rows = [html.Div([html.Dt(name), html.Dd(value)]) for name, value in facts.items()]
    return section(
        "method",
        "How this report was made",
        lead,
        html.Dl(rows, className="facts"),
        notices(remarks),
    )


def _fingerprint(material: Material) -> list[Any]:
    if path := material.origin.file:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        about = f"SHA-256 of the file's {counted(path.stat().st_size, 'byte')}"
    else:
        data = material.data
        columns = (data.offsets, data.codes) if len(data) else (material.source.n_ab,)
        digest = hashlib.sha256(b"".join([repr(data.items).encode(), *map(bytes, columns)]))
        about = "SHA-256 of the data as it was read"
    return [html.Code(digest.hexdigest()), html.Div(about, className="note")]
