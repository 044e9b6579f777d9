"""Rules from the snapshot of a saved analysis."""

from dataclasses import dataclass

from ..ground.errors import AtlasError
from ..ground.signatures import takes
from ..objects.clusters import ObjectClusterSettings
from ..objects.populations import PopulationRows, PopulationSettings, members_of
from ..objects.table import ObjectTable
from ..objects.values import ValueSettings
from ..saving.snapshot import SnapshotSettings, restore, without_rows
from .mining import SCREEN
from .objects import OBJECTS, READ_OBJECTS
from .step import Fork, Step, run_steps


@dataclass(frozen=True)
class MemberSettings(PopulationSettings, ObjectClusterSettings, ValueSettings):
    """Those of every step from a table of objects to a population's rules."""


@takes(MemberSettings)
def find_members(table: ObjectTable, settings: MemberSettings) -> PopulationRows:
    """One step for three, since saved rules must open even if their objects cannot be found."""
    try:
        *_, (_, found) = run_steps(OBJECTS.lineage, None, vars(settings), [table])
        return members_of(found, settings)
    except AtlasError:
        return PopulationRows(without_rows(()), "no objects")


MEMBERS = Step("members", READ_OBJECTS, MemberSettings, find_members)
RESTORE = Step("restore", Fork(SCREEN, {"population": MEMBERS}), SnapshotSettings, restore)

RULE_SOURCES = {"snapshot": RESTORE}
