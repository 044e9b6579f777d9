"""Rules that were mined elsewhere."""

from .step import Step

RULE_SOURCES: dict[str, Step] = {}  # a setting that is given → the step that then gives the rules
LAST_STEPS: tuple[Step, ...] = ()
