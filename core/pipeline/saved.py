"""Rules from the snapshot of a saved analysis."""

from dataclasses import dataclass

from ..errors import AtlasError
from ..objects.clusters import ObjectClusterSettings
from ..objects.populations import Members, PopulationSettings, members_of
from ..objects.table import ObjectTable
from ..objects.values import ValueSettings
from ..saving.snapshot import SnapshotSettings, restore, without_rows
from ..settings import takes
from .mining import REGROUP
from .objects import OBJECTS, READ_OBJECTS
from .step import Fork, Step


@dataclass(frozen=True)
class MemberSettings(PopulationSettings, ObjectClusterSettings, ValueSettings):
    """Those of every step from a table of objects to a population's rules."""


@takes(MemberSettings)
def find_members(table: ObjectTable, settings: MemberSettings) -> Members:
    """One step for three, since saved rules must open even if their objects cannot be found."""
    try:
        *_, found = OBJECTS.run_chain(table, vars(settings))
        return members_of(found, settings)
    except AtlasError:
        return Members(without_rows(()), "no objects")


MEMBERS = Step("members", READ_OBJECTS, MemberSettings, find_members)
RESTORE = Step("restore", Fork(REGROUP, {"population": MEMBERS}), SnapshotSettings, restore)

RULE_SOURCES = {"snapshot": RESTORE}
