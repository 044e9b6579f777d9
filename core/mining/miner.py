"""From transactions to rules."""

from collections.abc import Callable

from ..data.rules import Rules, Thresholds
from ..data.transactions import Transactions
from ..ground.errors import LimitError
from ..ground.notices import WhyEmpty
from ..ground.phrases import listed
from ..ground.signatures import takes
from . import thresholds
from .eclat import TooMany
from .search import Search, item_roles
from .settings import MiningSettings


@takes(MiningSettings)
def mine(data: Transactions, settings: MiningSettings) -> Rules:
    """Find every rule that meets the thresholds.

    A threshold that is not given is chosen from the data.

    Parameters
    ----------
    data : Transactions
        The result of `read` or `regroup`.

    Returns
    -------
    Rules
        In the order of their text. If there are none, `notices` says what would give some.

    Examples
    --------
    >>> data = read([["tea", "milk"], ["tea", "milk"], ["tea", "jam"], ["bread"]])
    >>> [str(rule) for rule in mine(data, min_support=0.5, min_confidence=0.9)]
    ['milk ⇒ tea']
    """
    return mine_by(Search, data, settings)


def mine_by(
    new_search: Callable[..., Search], data: Transactions, settings: MiningSettings
) -> Rules:
    """Mine with some kind of `Search`."""
    support, confidence = settings.min_support, settings.min_confidence
    max_length = settings.max_length or (3 if support is None and confidence is None else 5)
    if confidence is None:
        confidence = 0.5 if data.is_tabular else 0.1
    roles = item_roles(data, settings)
    search = new_search(data, roles, confidence, max_length, settings.max_consequent)
    if support is None:
        support = thresholds.support_for(
            min(thresholds.default_count(search), len(data)), len(data)
        )
    used = Thresholds(support, thresholds.count_for(support, len(data)), confidence, max_length)

    max_rules = settings.max_rules
    try:
        found = search.run(used.min_count, max_rules, thresholds.itemset_budget(max_rules))
    except TooMany:
        found = None  # leaving the handler frees the abandoned search before the next ones
    if found is None:
        raise LimitError(thresholds.explain_too_many(search, used.min_count, max_rules))

    notices: list[str] = []
    given = {"support": settings.min_support, "confidence": settings.min_confidence}
    if chosen := [name for name, value in given.items() if value is None]:
        notices.append(f"Mined at {used}, with {listed(chosen)} chosen from the data.")
    if found.was_cut:
        notices.append(
            f"Combinations of more than {max_length} items also reach the support; "
            f"max_length={max_length} cut their rules off."
        )
    if not len(found):
        notices.append(WhyEmpty(thresholds.explain_no_rules(search, used.min_count)))
    return found.as_rules(data, used, tuple(notices))
