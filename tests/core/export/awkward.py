"""Item names that break careless writers and readers."""

import random

from ruleatlas.core import mine, read

NAMES = (
    "=1+1",
    "+44 tea",
    "-5% off",
    "@SUM(A1)",
    "'=quoted",
    "salt & pepper",
    "& co",
    "m&amp;m &lt;3",
    '"big" one',
    '7" plate',
    "it's",
    "{gift} box",
    "age=[0,10)",
    "bread, white",
    "a => b",
    "<r><t>x</t></r>",
    "</script><img src=x onerror=alert(1)>",
    "http://example.org",
    "crème 茶",
    "007",
    "back\\slash",
    "$(touch x) `id`",
)


def awkward_baskets(seed=0, count=211):
    rng = random.Random(seed)
    return [rng.sample(NAMES, rng.randint(2, 7)) for _ in range(count)]


def awkward_rules(seed=0):
    data = read(awkward_baskets(seed), layout="basket")
    return mine(data, 0.02, 0.1, 3, max_consequent=2)
