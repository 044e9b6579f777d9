"""Rules as nodes of the itemset tree, and their way into canonical order."""

from dataclasses import dataclass

import numpy as np

from ..itemsets import row_order, text_order
from ..progress import report
from ..rules import Rules, Stage, Thresholds
from ..transactions import Transactions
from .eclat import COUNT, Trie
from .generation import LEFT, WHOLE, spell_out


@dataclass(frozen=True, eq=False)
class NodeRules:
    trie: Trie
    rules: np.ndarray  # the nodes of each rule's left side, right side and whole

    @property
    def n_ab(self) -> np.ndarray:
        return self.trie.nodes[self.rules[:, WHOLE], COUNT]

    @property
    def confidence(self) -> np.ndarray:
        return self.n_ab / self.trie.nodes[self.rules[:, LEFT], COUNT]

    @property
    def was_cut(self) -> bool:
        return self.trie.was_cut

    def __len__(self) -> int:
        return len(self.rules)

    def as_rules(self, data: Transactions, used: Thresholds, notices: tuple[str, ...]) -> Rules:
        report("Sorting rules")
        nodes = self.trie.nodes
        is_needed = np.zeros(len(nodes), bool)
        is_needed[self.rules] = True
        needed = np.flatnonzero(is_needed)
        itemsets = spell_out(nodes, self.trie.items, needed)
        order = text_order(itemsets, data.items)
        row_of_node = np.empty(len(nodes), np.int32)
        row_of_node[needed[order]] = np.arange(len(needed))
        counts = nodes[needed[order], COUNT].astype(np.int64)

        rows = row_of_node[self.rules]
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
