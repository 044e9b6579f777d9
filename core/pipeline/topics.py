"""Topics of labelled clusters."""

from .step import Step

LAST_STEPS: tuple[Step, ...] = ()
