"""Rules that were mined elsewhere."""

from pathlib import Path
from typing import Any

from ..rule_import import holds_rules
from ..rule_import.importing import RecountSettings, RulesFileSettings, read_rules, recount
from .mining import REGROUP
from .step import Options, Step

READ_RULES = Step("read-rules", None, RulesFileSettings, read_rules)
RECOUNT = Step("recount", REGROUP, RecountSettings, recount)

# A setting that is given → the step that then gives the rules.
RULE_SOURCES = {"rules_only": READ_RULES, "rules_from": RECOUNT}
LAST_STEPS = (READ_RULES, RECOUNT)


def detected(options: Options, file: Path) -> dict[str, Any]:
    """The setting to add where a file turns out to hold rules."""
    return {"rules_only": True} if "rules_only" not in options and holds_rules(file) else {}
