"""What the rule panel must know of a rule that was mined in an object cluster or a pair."""

from ..core import Rules
from ..core.objects.populations import numbers_in
from ..core.pipeline.objects import OBJECTS
from ..core.saving.snapshot import has_kept_transactions
from ..core.summaries.objects import selection_verdict
from .analysis import Analysis


def selection_warning(analysis: Analysis, opened: Rules) -> str | None:
    """A sentence to show in place of the test against chance, or None if that test is valid."""
    numbers = numbers_in(analysis.given.get("population"))
    if not (numbers and opened.has_transactions) or has_kept_transactions(opened):
        return None
    return selection_verdict(opened, analysis.fetch(OBJECTS), numbers)
