"""What to mine."""

from dataclasses import dataclass

from ..ground.settings import Settings, setting

ITEM_CONSTRAINTS = ("require_left", "require_right", "bar_left", "bar_right")


@dataclass(frozen=True)
class MiningSettings(Settings):
    min_support: float | None = setting(
        float,
        None,
        "Minimum support",
        "The share of transactions that must hold all of a rule's items; 0 means at least one. "
        "By default it is chosen from the data.",
        bounds=(0, 1),
    )
    min_confidence: float | None = setting(
        float,
        None,
        "Minimum confidence",
        "How often a rule must be right. By default 10% for baskets and 50% for tables.",
        bounds=(0, 1),
    )
    max_length: int | None = setting(
        int,
        None,
        "Most items in a rule",
        "Counts both sides. By default 5, or 3 when neither threshold is given.",
        bounds=(2, 1_000_000),
    )
    max_consequent: int = setting(
        int, 1, "Most items on the right", "The largest consequent.", bounds=(1, 30)
    )
    require_left: tuple[str, ...] = setting(
        tuple, (), "Left side has one of", "The antecedent holds at least one of these items."
    )
    require_right: tuple[str, ...] = setting(
        tuple, (), "Right side has one of", "The consequent holds at least one of these items."
    )
    bar_left: tuple[str, ...] = setting(
        tuple, (), "Left side never has", "The antecedent holds none of these items."
    )
    bar_right: tuple[str, ...] = setting(
        tuple, (), "Right side never has", "The consequent holds none of these items."
    )
    max_rules: int = setting(
        int,
        5_000_000,
        "Rule limit",
        "Mining stops when it would give more rules than this.",
        bounds=(1, 100_000_000),
    )
