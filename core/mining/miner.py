"""From transactions to rules."""

import numpy as np

from ..errors import LimitError
from ..itemsets import row_order, text_order
from ..phrases import listed
from ..progress import report
from ..rules import Rules, Stage, Thresholds
from ..settings import takes
from ..transactions import Transactions
from . import thresholds
from .eclat import COUNT, TooMany
from .generation import WHOLE, spell_out
from .search import Found, Search, item_roles
from .settings import MiningSettings


@takes(MiningSettings)
def mine(data: Transactions, settings: MiningSettings) -> Rules:
    """Every rule that meets the thresholds. Those left out are chosen from the data."""
    support, confidence = settings.min_support, settings.min_confidence
    max_length = settings.max_length or (3 if support is None and confidence is None else 5)
    if confidence is None:
        confidence = 0.5 if data.is_tabular else 0.1
    roles = item_roles(data, settings)
    search = Search(data, roles, confidence, max_length, settings.max_consequent)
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

    notices = []
    given = {"support": settings.min_support, "confidence": settings.min_confidence}
    if chosen := [name for name, value in given.items() if value is None]:
        notices.append(f"Mined at {used}, with {listed(chosen)} chosen from the data.")
    if found.trie.was_cut:
        notices.append(
            f"Combinations of more than {max_length} items also reach the support; "
            f"max_length={max_length} cut their rules off."
        )
    if not len(found.rules):
        notices.append(thresholds.explain_no_rules(search, used.min_count))
    return _in_canonical_order(data, found, used, tuple(notices))


def _in_canonical_order(
    data: Transactions, found: Found, used: Thresholds, notices: tuple[str, ...]
) -> Rules:
    report("Sorting rules")
    nodes = found.trie.nodes
    is_needed = np.zeros(len(nodes), bool)
    is_needed[found.rules] = True
    needed = np.flatnonzero(is_needed)
    itemsets = spell_out(nodes, found.trie.items, needed)
    order = text_order(itemsets, data.items)
    row_of_node = np.empty(len(nodes), np.int32)
    row_of_node[needed[order]] = np.arange(len(needed))
    counts = nodes[needed[order], COUNT].astype(np.int64)

    rows = row_of_node[found.rules]
    by_text = row_order(np.ascontiguousarray(rows[:, :WHOLE]))
    left, right, whole = (column[by_text] for column in rows.T)
    return Rules(
        data,
        itemsets[order],
        *(left, right, whole),
        *(counts[left], counts[right], counts[whole]),
        thresholds=used,
        funnel=(Stage("candidates", len(rows)),),
        notices=notices,
    )
