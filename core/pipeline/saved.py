"""Rules from the snapshot of a saved analysis."""

from ..saving.snapshot import SnapshotSettings, restore
from .mining import REGROUP
from .step import Step

RESTORE = Step("restore", REGROUP, SnapshotSettings, restore)

RULE_SOURCES = {"snapshot": RESTORE}
