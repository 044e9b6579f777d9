"""What a report draws on."""

from dataclasses import dataclass
from typing import Self

from ..change_detection.change_search import ChangeSettings
from ..clustering.worth import RANKINGS
from ..finding_search.search import FindingSettings
from ..ground.settings import Settings, setting
from ..measures.settings import CorrelationSettings, StudySettings
from .step import Options


@dataclass(frozen=True)
class ReportLooks(Settings):
    title: str = setting(str, "", "Title", "The report's heading. By default it names the file.")
    with_transactions: bool = setting(
        bool,
        False,
        "Include examples from the data",
        "List a few of the baskets or rows behind each finding. Otherwise the report holds none.",
    )
    with_details: bool = setting(
        bool,
        True,
        "Include the details",
        "A card for each theme or profile, and the findings with their evidence.",
    )
    with_appendix: bool = setting(
        bool,
        True,
        "Include the appendix",
        "For another analyst: how the report was made, the best rules and the measures.",
    )


@dataclass(frozen=True)
class ReportSettings(
    StudySettings, CorrelationSettings, FindingSettings, ChangeSettings, ReportLooks
):
    """All that a report takes beside the settings of the steps up to the labels."""

    rank_by: str = setting(
        str, "transactions", "Rank by", "The order of the cards.", choices=RANKINGS
    )

    @classmethod
    def among(cls, options: Options) -> Self:
        return cls(**{name: options[name] for name in cls.declared() if name in options})
