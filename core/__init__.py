"""Rule Atlas as a library: `read`, `mine`, `select`, `cluster`, `compare` and `themes`."""

from .clustering.clusters import Clusters
from .clustering.comparison import Comparison, compare
from .clustering.labels import Labels
from .clustering.partitioning import cluster
from .errors import AtlasError, InputError, LimitError, SettingError
from .mining.miner import mine
from .pipeline import themes
from .reading import read
from .rules import Rules
from .selection.funnel import select
from .transactions import Transactions

__all__ = [
    "AtlasError",
    "Clusters",
    "Comparison",
    "InputError",
    "Labels",
    "LimitError",
    "Rules",
    "SettingError",
    "Transactions",
    "cluster",
    "compare",
    "mine",
    "read",
    "select",
    "themes",
]
