"""A report on what the dashboard shows."""

from ...core.clustering.worth import rankings
from ...core.pipeline import CLUSTER
from ...core.pipeline.report import ReportSettings
from ..analysis import Analysis
from ..notes import cluster_remarks, rule_remarks
from .contents import Report


def viewed_report(analysis: Analysis) -> Report:
    clusters, rules = analysis.fetch(CLUSTER), analysis.fetch(analysis.rules_step)
    own = {name: analysis.view[name] for name in ReportSettings.declared()}
    if own["rank_by"] not in rankings(clusters):  # as on the Clusters page
        del own["rank_by"]
    remarks = cluster_remarks(analysis, clusters), rule_remarks(analysis, rules)
    return Report(analysis, ReportSettings(**own), *remarks)
