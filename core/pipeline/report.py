"""What a report draws on."""

from .step import Step

LAST_STEPS: tuple[Step, ...] = ()
