"""Findings, and the evidence for a rule."""

from ..evidence.item_findings import ItemSettings, item_findings
from ..evidence.ranks import RankSettings, ranks
from ..finding_search.search import FindingSettings, findings
from ..segment_comparison.comparing import SegmentSettings, segments
from .analysis import CLUSTER, RULES
from .mining import REGROUP
from .step import Fork, Step

# Findings need no mined rules, but rules from elsewhere bring their own transactions.
FINDINGS = Step("findings", Fork(REGROUP, RULES.by_setting), FindingSettings, findings)
ITEM_FINDINGS = Step("item-findings", FINDINGS.source, ItemSettings, item_findings)
RANKS = Step("ranks", RULES, RankSettings, ranks)
SEGMENTS = Step("segments", CLUSTER, SegmentSettings, segments)

LAST_STEPS = (FINDINGS, ITEM_FINDINGS, RANKS, SEGMENTS)
