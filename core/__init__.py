"""Rule Atlas as a library: pure functions from a file to rules, clusters and measures."""

from .applying import assign, suggest_many
from .change_detection.change import Changes
from .change_detection.season import Seasons
from .change_detection.season_search import seasons
from .clustering.clusters import Clusters
from .clustering.comparison import Comparison, compare
from .clustering.labels import Labels
from .clustering.worth import worth
from .data.conditions import Condition
from .data.rules import Rules
from .data.transactions import Transactions
from .evidence.suggestions import suggest
from .export import write_bundles, write_rules
from .figures import plots as _plots  # noqa: F401 (it implements `.plot()`)
from .finding_search.search import Findings, findings
from .ground.errors import AtlasError, InputError, LimitError, SettingError
from .measures.correlation import Correlation, correlate
from .mining.miner import mine
from .objects.mining import ObjectRules
from .pipeline.analysis import cluster
from .pipeline.changes import changes
from .pipeline.object_rules import mine_objects
from .pipeline.themes import themes
from .reading import read
from .rule_import import read_rules, recount
from .screening import screen
from .segment_comparison.comparing import Segments, segments
from .selection.funnel import select
from .summaries.clusters import overview
from .tables.drivers import Drivers, drivers
from .tables.profiles import Profiles
from .taxonomy.regrouping import regroup
from .taxonomy.topics import topics

__all__ = [
    "AtlasError",
    "Changes",
    "Clusters",
    "Comparison",
    "Condition",
    "Correlation",
    "Drivers",
    "Findings",
    "InputError",
    "Labels",
    "LimitError",
    "ObjectRules",
    "Profiles",
    "Rules",
    "Seasons",
    "Segments",
    "SettingError",
    "Transactions",
    "assign",
    "changes",
    "cluster",
    "compare",
    "correlate",
    "drivers",
    "findings",
    "mine",
    "mine_objects",
    "overview",
    "read",
    "read_rules",
    "recount",
    "regroup",
    "screen",
    "seasons",
    "segments",
    "select",
    "suggest",
    "suggest_many",
    "themes",
    "topics",
    "worth",
    "write_bundles",
    "write_rules",
]
