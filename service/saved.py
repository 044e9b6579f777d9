"""Named analyses, and the read-only links to them."""

from dataclasses import dataclass

from ..core.pipeline import Options


@dataclass(frozen=True)
class SavedAnalysis:
    id: str
    name: str
    dataset: str
    address: str  # the page and its settings, as in the browser
    options: Options  # those of the settings that the steps take
    rule_count: int
    saved: float  # seconds since 1970
