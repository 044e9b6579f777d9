from itertools import chain

import numpy as np
import pytest

from ruleatlas.core import cluster, mine
from ruleatlas.core.clustering.cluster_rules import ClusterRules
from ruleatlas.core.clustering.labels import LabelSettings, label_members
from tests import naive
from tests.examples import as_data, plain, random_rules

PAPER_METHODS = ("medoid", "transaction", "sahar", "popescul-ungar")


def labelled(seed, method, **settings):
    baskets, rules = random_rules(seed, max_consequent=1 + seed % 2)
    clusters = cluster(
        rules, ("items", "transactions")[seed % 2], ("pam", "average")[seed // 2 % 2], 2 + seed % 5
    )
    members = [plain(rules.take(clusters.groups == one)) for one in range(len(clusters))]
    return baskets, clusters, members, clusters.label(method, **settings)


@pytest.mark.parametrize("method", PAPER_METHODS)
@pytest.mark.parametrize("seed", range(12))
def test_paper_labels_and_figures_match_naive(seed, method):
    baskets, clusters, members, labels = labelled(seed, method, label_size=3)
    rules = clusters.rules
    shown = [naive.label(method, baskets, own, list(chain(*members)), 3) for own in members]
    assert [set(label.items) for label in labels] == shown

    # The paper's figures keep the unrelated rules in their clusters.
    members = [plain(rules.take(clusters.assignments == one)) for one in range(len(clusters))]
    names = [naive.label(method, baskets, own, plain(rules), 3) for own in members]
    assert labels.precision == pytest.approx(naive.precision(members, names))
    assert labels.repetition_frequency == pytest.approx(naive.repetition_frequency(names))
    identified = naive.identification(members, names)
    assert labels.identification == pytest.approx(np.mean(identified))
    assert labels.weighted_identification == pytest.approx(
        np.average(identified, weights=list(map(len, members)))
    )
    assert [clusters.groups[label.rule] for label in labels] == list(range(len(clusters)))
    assert set(labels.repeated) == {
        item for item in set().union(*shown) if sum(item in n for n in shown) > 1
    }


@pytest.mark.parametrize("seed", range(20))
def test_no_single_change_improves_distinctive_labels(seed):
    size = 2 + seed % 4
    _, _, members, labels = labelled(seed, "distinctive", label_size=size)
    names = [set(label.items) for label in labels]
    assert len(set(map(frozenset, names))) == len(names)
    identified = naive.identification(members, names)
    assert [label.identification for label in labels] == pytest.approx(identified)
    for at, (own, name) in enumerate(zip(members, names, strict=True)):
        held = [item for rule in own for item in naive.items_of(rule)]
        eligible = {item for item in held if 10 * held.count(item) >= len(own)}
        assert name <= eligible
        assert 1 <= len(name) <= size
        for dropped in [None, *name]:
            for added in [None, *eligible - name]:
                other = (name | {added}) - {dropped, None}
                if 1 <= len(other) <= size and other not in names:
                    changed = [*names[:at], other, *names[at + 1 :]]
                    assert (
                        np.mean(naive.identification(members, changed))
                        <= np.mean(identified) + 1e-9
                    )


def paper_example(groups, method, size=5):
    baskets = 3 * [{"butter", "coffee", "milk"}] + [{"butter", "coffee"}] + 2 * [{"coffee", "milk"}]
    rules = mine(as_data(baskets), 0, 0)
    cluster_of = {text: number for number, group in enumerate(groups) for text in group}
    rules = rules.take(np.array([str(rule) in cluster_of for rule in rules]))
    assignments = np.array([cluster_of[str(rule)] for rule in rules])
    return label_members(ClusterRules(rules, assignments), LabelSettings(method, size))[0]


FIRST = ["coffee ⇒ butter", "milk ⇒ coffee", "butter & milk ⇒ coffee"]


def test_the_papers_example():
    assert paper_example([FIRST], "medoid").items == ("butter", "coffee", "milk")
    assert paper_example([FIRST], "transaction").items == ("coffee", "milk")
    assert paper_example([FIRST], "sahar").patterns == (("milk", "coffee", 2),)
    groups = [FIRST, ["butter ⇒ coffee", "milk ⇒ butter"], ["butter ⇒ milk", "coffee ⇒ milk"]]
    assert paper_example(groups, "popescul-ungar", 1).items == ("coffee",)
    assert paper_example(groups, "popescul-ungar", 2).items == ("butter", "coffee")
    assert paper_example(groups, "popescul-ungar", 2).leading == ("coffee", "butter")


def test_the_default_method_is_the_papers_advice():
    table = [{f"x={row % 3}", f"y={row % 2}", f"z={row % 5}"} for row in range(60)]
    assert cluster(mine(as_data(table), 0.1, 0)).label().method == "sahar"
    assert cluster(random_rules(0)[1]).label().method == "medoid"
