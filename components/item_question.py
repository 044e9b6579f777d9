"""What the Items page asks, which the rule panel over it must know too."""

from ..core.evidence.item_findings import ItemFindings
from ..core.pipeline.findings import ITEM_FINDINGS
from .analysis import Analysis
from .view import View


def asked_items(view: View) -> tuple[str, ...]:
    return view["basket"] or ((view["item"],) if view["item"] else ())


def uses_mined_rules(analysis: Analysis) -> bool:
    """Rules that came without their transactions leave no data to ask."""
    return analysis.view["untested"] or not len(analysis.data)


def item_findings(analysis: Analysis) -> ItemFindings:
    return analysis.fetch(ITEM_FINDINGS, given_items=asked_items(analysis.view))
