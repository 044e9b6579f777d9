"""A report on what the dashboard shows, with all that the analyst added and wrote."""

from ...core.pipeline import CLUSTER, LABEL
from ...core.pipeline.report import ReportSettings
from ...core.summaries.clusters import summarise
from ...core.summaries.narrowing import narrowed_by
from ...core.theme_search.titles import capitalised
from ...service.storage.picks import Pick
from ..analysis import Analysis
from ..exhibits import offering
from ..notes import cluster_remarks, marked_rules
from ..picks import picked_cluster, picked_view, picks
from ..theme_parts import leading_items
from .contents import Exhibit, Report

_GONE = "This is no longer among the leading results."


def earlier_files(analysis: Analysis) -> int | None:
    """How many files the dataset's earlier version has, if there is one."""
    dataset = analysis.store.datasets.get(analysis.view["dataset"])
    return len(dataset.files) - len(dataset.added[-1]) if dataset.added else None


def viewed_report(analysis: Analysis) -> Report:
    own = {name: analysis.view[name] for name in ReportSettings.declared()}
    own["earlier_files"] = earlier_files(analysis)
    return Report(
        analysis,
        ReportSettings(**own),
        cluster_remarks(analysis, analysis.fetch(CLUSTER)),
        marked_rules(analysis),
        [_exhibit(analysis, pick) for pick in picks(analysis)],
    )


def _exhibit(analysis: Analysis, pick: Pick) -> Exhibit:
    from ..router import draw_page  # the router's pages include the one that offers the report

    there = type(analysis)(analysis.store, picked_view(analysis, pick))
    with offering(there) as offers:
        draw_page(there)
    analysis.is_waiting |= there.is_waiting
    if not (offer := next((one for one in offers if one.answers(there, pick)), None)):
        return Exhibit(pick.kind, pick.title, _GONE, None, pick.line, is_missing=True)
    own = narrowed_by(analysis)
    doubts = tuple(text for text in narrowed_by(there) if text not in own)
    title = capitalised(offer.subject.title) if pick.kind == "finding" else offer.subject.title
    text, picture = offer.text, offer.picture
    if (clusters := offer.clusters) is not None:  # the analyst's own name may not say what it is
        one = summarise(clusters, there.fetch(LABEL))[picked_cluster(there, clusters, pick) or 0]
        text = text if one.title == title else f"{capitalised(one.title)}. {text}"
        picture = leading_items(one) if picture is None else picture
    return Exhibit(pick.kind, title, text, picture, pick.line, doubts)
