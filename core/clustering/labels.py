"""Labels for clusters, and how good they are. Adding a method is an entry and its function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..ground.hooks import Shown
from ..ground.progress import report
from ..ground.settings import Settings, setting, titles
from . import paper_labels as paper
from .cluster_rules import ChosenLabel, ClusterRules
from .distinctive import distinctive
from .identification import Matches


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    code: str  # its name in the paper, if it is there
    draft: Callable[[ClusterRules, int], list[ChosenLabel]]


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
    rule: int | None  # the rule it was taken from, or else the cluster's that matches it best
    patterns: tuple[tuple[str, str, int], ...] = ()  # a ⇒ c pairs, with their number of rules


@dataclass(frozen=True, repr=False)
class Labels(Shown):
    """One label per cluster, made from the rules that the cluster shows.

    For the paper's algorithms the figures are the paper's: they keep the unrelated rules in their
    clusters, and score the labels made that way. They are nan where there are no rules.

    Attributes
    ----------
    method : str
        How the labels were chosen.
    labels : tuple of Label
        Each has `items`, and the same as `leading`, those in the most rules first.
    precision : float
        The share of a cluster's rules with an item of its label; the mean over clusters.
    repetition_frequency : float
        The share of label items that are in only one label.
    identification : float
        The share of a cluster's rules that match its label best; the mean over clusters.

    Examples
    --------
    >>> from ruleatlas.core import cluster, mine, read
    >>> cluster(mine(read([["tea", "milk"]] * 5)), k=1).label("medoid")
    <Labels: 1 by medoid>
    """

    method: str
    labels: tuple[Label, ...] = ()
    repeated: tuple[str, ...] = ()  # items in two labels or more
    precision: float = np.nan
    repetition_frequency: float = np.nan
    identification: float = np.nan  # the mean over clusters
    weighted_identification: float = np.nan  # the mean over rules
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Labels: {len(self)} by {self.method}>"

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, cluster: int) -> Label:
        return self.labels[cluster]

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)


@dataclass(frozen=True, eq=False)
class Scored:
    """A method's labels and their figures, which is all that a comparison needs."""

    members: ClusterRules
    drafts: list[ChosenLabel]
    matches: Matches
    uses: np.ndarray  # of each item: the labels that hold it

    @classmethod
    def of(cls, members: ClusterRules, method: str, size: int) -> "Scored":
        drafts = METHODS[method].draft(members, size)
        held = members.table(drafts)
        return cls(members, drafts, Matches.of(members, held), held.sum(axis=1))

    @cached_property
    def precisions(self) -> np.ndarray:
        members, is_named = self.members, self.matches.own > 0
        return np.bincount(members.cluster, members.distinct.weights * is_named) / members.sizes

    @cached_property
    def identifications(self) -> np.ndarray:
        return self.matches.identification(self.members)

    @property
    def figures(self) -> dict[str, float]:
        repeated = np.count_nonzero(self.uses > 1) / np.count_nonzero(self.uses)
        return {
            "precision": float(self.precisions.mean()),
            "repetition_frequency": float(1 - repeated),
            "identification": float(self.identifications.mean()),
        }

    @property
    def by_rules(self) -> float:
        """Identification as a mean over rules."""
        return float(np.average(self.identifications, weights=self.members.sizes))

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(draft.notice for draft in self.drafts if draft.notice))

    @cached_property
    def closest_rules(self) -> np.ndarray:
        """Each cluster's rule that matches its label best; of equals, the most frequent."""
        members, first_rule = self.members, self.members.distinct.first_rule
        counts = (members.rules.n_ab[first_rule] + 1) * members.is_top(self.matches.own)
        return first_rule[members.best(counts)]

    def label(self, cluster: int) -> Label:
        data, draft = self.members.rules.data, self.drafts[cluster]
        return Label(
            data.names(draft.items),
            data.names(self.members.commonest_first(cluster, draft.items)),
            float(self.precisions[cluster]),
            float(self.identifications[cluster]),
            int(self.closest_rules[cluster]) if draft.rule is None else draft.rule,
            tuple((data.items[a], data.items[c], count) for a, c, count in draft.patterns),
        )


def label_members(members: ClusterRules, settings: LabelSettings) -> Labels:
    rules = members.rules
    is_even = not rules.has_transactions or rules.data.is_tabular
    method = settings.labels or ("sahar" if is_even else "medoid")
    if members.assignments.max(initial=-1) < 0:
        return Labels(method)
    report("Labelling clusters")
    scored = Scored.of(members, method, settings.label_size)
    return Labels(
        method,
        tuple(map(scored.label, range(members.k))),
        repeated=rules.data.names(rules.used_items[scored.uses > 1]),
        weighted_identification=scored.by_rules,
        notices=scored.notices,
        **scored.figures,
    )
