"""How a set of rules came about, in words."""

from ..data.rules import Rules
from ..data.wording import noun_for
from ..ground.phrases import counted

_STAGES = {  # for one rule, and for any other number
    "candidates": ("rule found", "rules found"),
    "imported": ("rule imported", "rules imported"),
    "sound": ("beats chance", "beat chance"),
    "matching": ("passes the filters", "pass the filters"),
    "not redundant": ("improves on a shorter rule", "improve on a shorter rule"),
    "distinct": ("with both directions as one",) * 2,
    "varied": ("kept for variety",) * 2,
    "across the views": ("joins both views", "join both views"),
}


def stages(rules: Rules) -> list[tuple[str, str]]:
    """Each stage's count and its words, such as ("1,204", "beat chance"). A zero comes once."""
    return [
        (f"{stage.count:,}", _STAGES.get(stage.name, (stage.name,) * 2)[stage.count != 1])
        for before, stage in zip((None, *rules.funnel), rules.funnel, strict=False)
        if stage.count or before is None or before.count
    ]


def funnel_text(rules: Rules) -> str:
    """The stages on one line: "32,514 rules found, 1,204 beat chance"."""
    return ", ".join(map(" ".join, stages(rules)))


def rule_summary(rules: Rules) -> str:
    """A sentence on how many rules there are, and from what."""
    text = f"{counted(len(rules), 'rule')} from {counted(rules.n, noun_for(rules.data))}"
    return f"{text} ({funnel_text(rules)})." if len(rules.funnel) > 1 else f"{text}."
