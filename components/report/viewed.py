"""A report on what the dashboard shows."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.clustering.worth import rankings
from ...core.pipeline import CLUSTER, SETTINGS, Options, Step
from ...core.pipeline.report import ReportSettings
from ..analysis import Analysis
from ..notes import cluster_remarks, rule_remarks
from .material import Material, Origin


def material_of(analysis: Analysis, fetch: Callable[[Step], Any]) -> Material:
    view = analysis.view
    own = {name: view[name] for name in ReportSettings.declared()}
    if own["rank_by"] not in rankings(fetch(CLUSTER)):  # as on the Clusters page
        del own["rank_by"]
    material = Material.gather(fetch, origin_of(analysis), ReportSettings(**own))
    return replace(
        material,
        cluster_remarks=cluster_remarks(analysis, material.clusters),
        rule_remarks=rule_remarks(analysis, material.source),
    )


def origin_of(analysis: Analysis) -> Origin:
    view = analysis.view
    dataset = analysis.store.datasets.get(view["dataset"])
    in_effect = {name: value for name, value in analysis.options.items() if name in view.options}
    given = with_file_names(analysis, in_effect)
    file_name = dataset.path.name if dataset.is_sample else dataset.name
    as_themes = view["rules"] == "themes"
    return Origin(dataset.name, dataset.path, file_name, given, as_themes, analysis.rules_step)


def with_file_names(analysis: Analysis, options: Options) -> dict[str, Any]:
    """An upload's name in place of its id. A snapshot's rules are those that mining gives."""
    return {
        name: analysis.store.datasets.get(value).name if SETTINGS[name].kind is Path else value
        for name, value in options.items()
        if name != "snapshot"
    }
