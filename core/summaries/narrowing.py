"""Whatever makes a result less than the whole picture, in words."""

from ..ground.phrases import shortened
from ..mining.settings import ITEM_CONSTRAINTS
from ..pipeline import SETTINGS, Options, Run

_FILTERS = (*ITEM_CONSTRAINTS, "search", "where")
_GROUPINGS = {
    "merge": "Similar items are merged",
    "level": "Items are replaced by their categories",
    "across_levels": "Categories count as items",
}


def grouping_text(options: Options) -> str:
    """What was done to the items, or ""."""
    text = ". ".join(text for name, text in _GROUPINGS.items() if options.get(name))
    return f"{text}, and the others left out" if text and options.get("only_merged") else text


def filter_texts(options: Options) -> dict[str, str]:
    """Each filter of rules that is set, by its setting."""
    given = filter(options.get, _FILTERS)
    return {name: f"{SETTINGS[name].label}: {_value_text(options[name])}" for name in given}


def _value_text(value: str | tuple[str, ...]) -> str:
    return shortened(value if isinstance(value, str) else ", ".join(value), 80)


def narrowed_by(run: Run) -> list[str]:
    """A sentence for each thing that a reader of a run's results must know first."""
    options, sentences = run.given, []
    if options.get("population"):
        sentences.append(f"Everything is counted among {run.fetch(run.rules_step).population}")
    if options.get("about"):
        sentences.append(f"The findings are only those about {options['about']}")
    if filters := filter_texts(options):
        sentences.append(f"The themes and rules are filtered. {'. '.join(filters.values())}")
    if options.get("drop_items"):
        sentences.append(f"These items are left out: {_value_text(options['drop_items'])}")
    return [f"{text}." for text in [*sentences, grouping_text(options)] if text]
