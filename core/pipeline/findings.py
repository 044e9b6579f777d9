"""Findings, and the evidence for a rule."""

from .step import Step

LAST_STEPS: tuple[Step, ...] = ()
