"""A rule that the analyst starred or wrote about, whether it was mined or is a finding."""

from typing import NamedTuple

from ..data.rules import Rules
from ..data.wording import rule_words
from ..evidence.named import named_rule
from ..evidence.verdict import against_chance, avoidance_title
from ..finding_search.finding import rule_sentence
from ..finding_search.search import Findings
from ..ground.errors import AtlasError
from ..saving.identity import Sides
from .findings import summaries


class MarkedSummary(NamedTuple):
    title: str
    sentence: str


def marked_summary(rules: Rules, found: Findings | None, sides: Sides) -> MarkedSummary | None:
    """None if the data has no such rule, as when its items are grouped in another way."""
    try:
        rule = named_rule(rules, *sides)
    except AtlasError:
        return None
    if found is not None and (tested := against_chance(rule, found.standard)):
        (told,) = summaries(tested, found.standard)
        return MarkedSummary(told.title, f"{told.finding.sentence} {told.verdict}".strip())
    title = avoidance_title(rule) or rule_words(rules.data, rule[0])
    return MarkedSummary(title, rule_sentence(rules.data, rule[0]))
