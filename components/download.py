"""The routes that give a view's results as files."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flask import Flask, Response, request

from ..core import AtlasError, Clusters, InputError, LimitError
from ..core.export import RULE_FORMATS, TABLE_FORMATS
from ..core.export.bundles import bundle_table
from ..core.export.files import table_blocks
from ..core.export.rules import cluster_columns, rule_blocks
from ..core.pipeline import CLUSTER, LABEL, SELECT, Options, Step
from ..core.pipeline.topics import WORTH
from ..service.access.guests import open_to_guests
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .notes import ClusterRemark, cluster_remarks
from .report.document import document
from .report.viewed import viewed_report
from .rule_table import shown_measures
from .view import View

PAGE = "rules.csv"
MOST_PAGE_SHEET_CELLS = 2_000_000  # a workbook cannot stream, so it would tie up a web process


class Download(NamedTuple):
    endings: Iterable[str]
    blocks: Callable[[Analysis, str], Iterable[bytes]]


class _Finished(Analysis):
    """A link on any site can lead to a download, so this analysis starts no job."""

    def compute(self, step: Step, options: Options) -> Any:
        if (result := self.store.peek(self.request(step, options))) is None:
            raise InputError("This file is not ready. Open the Export page, and download it there.")
        return result


def sheet_refusal(rule_count: int, measure_count: int) -> str | None:
    most = MOST_PAGE_SHEET_CELLS // (measure_count + 10)
    if rule_count <= most:
        return None
    return (
        f"With these columns the page writes Excel files of up to {most:,} rules. Choose CSV "
        "or Parquet, or filter the rules."
    )


def _rules(analysis: Analysis, ending: str) -> Iterable[bytes]:
    rules, measures = analysis.fetch(SELECT), shown_measures(analysis.view)
    if ending == "xlsx" and (refusal := sheet_refusal(len(rules), len(measures))):
        raise LimitError(refusal)
    more = {}
    if analysis.view["with_clusters"]:
        clusters = analysis.fetch(CLUSTER)
        names, _ = _names_and_notes(analysis, clusters)
        more = cluster_columns(clusters, analysis.fetch(LABEL), names)
    return rule_blocks(rules, ending, measures, more, sort=analysis.view["sort"])


def _bundles(analysis: Analysis, ending: str) -> Iterable[bytes]:
    clusters, labels = analysis.fetch(CLUSTER), analysis.fetch(LABEL)
    values = analysis.fetch(WORTH) if clusters.rules.data.amounts else None
    table = bundle_table(clusters, labels, values, *_names_and_notes(analysis, clusters))
    return table_blocks(table, ending)


def _names_and_notes(analysis: Analysis, clusters: Clusters) -> tuple[list[str], list[str]]:
    written = cluster_remarks(analysis, clusters)
    remarks = [written.get(one, ClusterRemark()) for one in range(len(clusters))]
    return [remark.name for remark in remarks], [remark.note for remark in remarks]


def _report(analysis: Analysis, _ending: str) -> Iterable[bytes]:
    return [document(viewed_report(analysis)).encode()]


DOWNLOADS = {
    "report": Download(["html"], _report),
    "rules": Download(RULE_FORMATS, _rules),
    "bundles": Download(TABLE_FORMATS, _bundles),
}
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "parquet": "application/vnd.apache.parquet",
    "pmml": "application/xml",
    "html": "text/html",
}


def register_download(server: Flask, store: Store) -> None:
    @open_to_guests
    def download(name: str, ending: str) -> Response:
        view = View.parse(f"?{request.query_string.decode(errors='replace')}")
        try:
            analysis = _Finished(store, view)
            blocks = DOWNLOADS[name].blocks(analysis, ending)
        except (AtlasError, Unfinished) as error:
            return Response(f"{error}\n", 404, mimetype="text/plain")
        headers = {"Content-Disposition": "attachment"}
        return Response(blocks, 200, headers, _MEDIA_TYPES[ending])

    for name, (endings, _) in DOWNLOADS.items():
        for ending in endings:
            given = {"name": name, "ending": ending}
            server.add_url_rule(f"/{name}.{ending}", view_func=download, defaults=given)
