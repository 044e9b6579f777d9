"""Labels for clusters, and how good they are. Adding a method is an entry and its function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..progress import report
from ..rules import Rules
from ..settings import Settings, setting, titles
from . import paper_labels as paper
from .identification import distinctive, identification
from .members import Draft, Members


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    code: str  # its name in the paper, if it is there
    draft: Callable[[Members, int], list[Draft]]


METHODS = {
    method.key: method
    for method in (
        Method("medoid", "Most typical rule", "LM-M", paper.by_medoid),
        Method("transaction", "Most frequent rule", "LM-T", paper.by_transactions),
        Method("sahar", "Commonest pattern", "LM-S", paper.by_patterns),
        Method("popescul-ungar", "Characteristic items", "LM-PU", paper.by_frequency),
        Method("distinctive", "Distinctive items", "", distinctive),
    )
}


@dataclass(frozen=True)
class LabelSettings(Settings):
    labels: str | None = setting(
        str,
        None,
        "Label by",
        "How a cluster's label is chosen. By default as the paper advises: sahar where "
        "transactions have nearly equal lengths, and otherwise medoid.",
        choices=titles(METHODS.values()),
    )
    label_size: int = setting(
        int,
        5,
        "Most items in a label",
        "For the popescul-ungar and distinctive labels.",
        bounds=(1, 20),
    )


@dataclass(frozen=True)
class Label:
    items: tuple[str, ...]  # in code-point order
    leading: tuple[str, ...]  # the same, those in most of the cluster's rules first
    precision: float  # the share of the cluster's rules that hold one of the items or more
    identification: float
    rule: int  # the rule it was taken from, or else the cluster's rule that matches it best
    patterns: tuple[tuple[str, str, int], ...] = ()  # a ⇒ c pairs, with their number of rules


@dataclass(frozen=True)
class Labels:
    """One label per cluster. The figures are nan where there are no clusters."""

    method: str
    labels: tuple[Label, ...] = ()
    repeated: tuple[str, ...] = ()  # items in two labels or more
    precision: float = np.nan
    repetition_frequency: float = np.nan
    identification: float = np.nan  # the mean over clusters
    weighted_identification: float = np.nan  # the mean over rules
    notices: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, cluster: int) -> Label:
        return self.labels[cluster]

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)


def label_rules(rules: Rules, assignments: np.ndarray, settings: LabelSettings) -> Labels:
    """Label the clusters 0, 1, … that `assignments` puts the rules in."""
    is_even = not rules.has_transactions or rules.data.is_tabular
    method = settings.labels or ("sahar" if is_even else "medoid")
    if not len(rules):
        return Labels(method)
    report("Labelling clusters")
    members = Members(rules, assignments)
    drafts = METHODS[method].draft(members, settings.label_size)

    held = members.table(drafts)
    is_item = members.itemsets >= 0
    overlap = (held[members.itemsets, members.cluster[:, None]] * is_item).sum(axis=1)
    precision = (
        np.bincount(members.cluster, members.distinct.weights * (overlap > 0)) / members.sizes
    )
    identified = identification(members, held)
    uses = held.sum(axis=1)
    closest = _closest_rules(members, overlap, held.sum(axis=0))
    names = rules.data.items
    return Labels(
        method,
        tuple(
            Label(
                rules.data.names(draft.items),
                rules.data.names(members.commonest_first(cluster, draft.items)),
                float(precision[cluster]),
                float(identified[cluster]),
                int(closest[cluster]) if draft.rule is None else draft.rule,
                tuple((names[a], names[c], count) for a, c, count in draft.patterns),
            )
            for cluster, draft in enumerate(drafts)
        ),
        repeated=rules.data.names(rules.used_items[uses > 1]),
        precision=float(precision.mean()),
        repetition_frequency=float(1 - np.count_nonzero(uses > 1) / np.count_nonzero(uses)),
        identification=float(identified.mean()),
        weighted_identification=float(np.average(identified, weights=members.sizes)),
        notices=tuple(dict.fromkeys(draft.notice for draft in drafts if draft.notice)),
    )


def _closest_rules(members: Members, overlap: np.ndarray, label_sizes: np.ndarray) -> list[int]:
    """Each cluster's rule that matches its label best; of equals, the most frequent."""
    first_rule = members.distinct.first_rule
    match = overlap / (members.lengths + label_sizes[members.cluster] - overlap)
    tied = (first_rule[own[match[own] == match[own].max()]] for own in members.by_cluster)
    return [rules[members.rules.n_ab[rules].argmax()] for rules in tied]
