"""How measures are compared."""

from dataclasses import dataclass

from ..ground.settings import Settings, setting

METHODS = {"pearson": "Pearson", "spearman": "Spearman"}


@dataclass(frozen=True)
class _MethodSettings(Settings):
    method: str = setting(
        str,
        "pearson",
        "Correlation",
        "pearson asks whether two measures are linear in each other; "
        "spearman, whether they put the rules in the same order.",
        choices=METHODS,
    )


@dataclass(frozen=True)
class CorrelationSettings(_MethodSettings):
    threshold: float = setting(
        float,
        0.85,
        "Correlation threshold",
        "Two measures are linked when their correlation is at least this.",
        bounds=(0.01, 1),
    )


@dataclass(frozen=True)
class StudySettings(_MethodSettings):
    top: int = setting(
        int,
        10,
        "Best rules per measure",
        "How many rules each measure chooses.",
        bounds=(1, 100),
    )


@dataclass(frozen=True)
class ClusterStudySettings(StudySettings):
    within: int = setting(int, 1, "Rule cluster", "Its number, from 1.", bounds=(1, 10**6))
