"""The measures and their correlations beside plain NumPy with pandas, and beside R arules.

Every side starts from mined rules, and our time covers both the values and the correlations.
"""

import subprocess
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.special import entr, pdtrc, xlogy

from ruleatlas.core import Rules, mine, read
from ruleatlas.core.data.formulas.catalogue import MEASURES, PAPER
from ruleatlas.core.measures.correlation import correlate
from ruleatlas.core.measures.study import study

from .harness import Bench, best_seconds

MUSHROOM = Path(__file__).resolve().parents[1] / "assets" / "samples" / "mushroom.csv.gz"
IN_ARULES = {key: MEASURES[key].arules[0] for key in PAPER if MEASURES[key].arules}
REPEATS = 5
TIMES_NUMPY, TIMES_ARULES = 3, 2


def ours(rules: Rules, keys: tuple[str, ...]) -> tuple[pd.DataFrame, pd.DataFrame]:
    return rules.measures(keys), pd.DataFrame(correlate(rules).r, PAPER, PAPER)


@np.errstate(all="ignore")
def plain_measures(rules: Rules) -> pd.DataFrame:
    """The 34 formulas as an analyst would write them, once per rule."""
    n, (a, b, e) = rules.n, np.array([rules.n_a, rules.n_b, rules.n_ab], float)
    c, m, z, A, B, D = a - e, b - e, n - a - b + e, n - a, n - b, n * e - a * b

    def h(p: np.ndarray) -> np.ndarray:
        return np.where(p > 0.5, (entr(p) + entr(1 - p)) / np.log(2), 1)

    intensity, direct, contrapositive = pdtrc(c, a * B / n), h(e / a), h(z / B)
    t1, t2 = 1 - direct / h(b / n), 1 - contrapositive / h(A / n)
    return pd.DataFrame(
        {
            "causal_confidence": (e / a + z / B) / 2,
            "causal_confirm": (e + z - 2 * c) / n,
            "causal_confirmed_confidence": (e / a + z / B) / 2 - c / a,
            "causal_support": (e + z) / n,
            "collective_strength": (e + z) * (a * B + A * b) / ((a * b + A * B) * (c + m)),
            "confidence": e / a,
            "conviction": a * B / (n * c),
            "cosine": e / np.sqrt(a * b),
            "dependence": abs(D) / (n * a),
            "descriptive_confirm": (e - c) / n,
            "descriptive_confirmed_confidence": (e - c) / a,
            "eii_1": np.sqrt(intensity * ((1 - direct) * (1 - contrapositive)) ** 0.5),
            "eii_2": np.sqrt(intensity * ((1 - direct**2) * (1 - contrapositive**2)) ** 0.25),
            "example_counterexample": (e - c) / e,
            "gini": np.where(A > 0, 2 * D**2 / (n**2 * a * A), 0),
            "jaccard": e / (e + c + m),
            "j_measure": (xlogy(e, n * e / (a * b)) + xlogy(c, np.where(c, n * c / (a * B), 1)))
            / (n * np.log(2)),
            "kappa": 2 * D / (a * B + A * b),
            "klosgen": np.sqrt(e / n) * D / (n * a),
            "laplace": (e + 1) / (a + 2),
            "least_contradiction": (e - c) / b,
            "lift": n * e / (a * b),
            "loevinger": D / (a * B),
            "odds_ratio": e * z / (c * m),
            "pavillon": D / (n * a),
            "phi": D / np.sqrt(a * b * A * B),
            "putative_causal_dependency": (1.5 / a + 2 / B) * D / n,
            "rule_interest": D / n**2,
            "sebag_schoenauer": e / c,
            "similarity_index": D / np.sqrt(n * a * b),
            "support": e / n,
            "tic": np.sqrt(np.maximum(t1, 0) * np.maximum(t2, 0)),
            "yule_q": D / (e * z + c * m),
            "yule_y": D / (np.sqrt(e * z) + np.sqrt(c * m)) ** 2,
        },
        copy=False,
    )


def plain(rules: Rules) -> tuple[pd.DataFrame, pd.DataFrame]:
    values = plain_measures(rules)
    return values, values.corr()  # which leaves out infinite values, pair by pair


def against_numpy(bench: Bench, rules: Rules) -> None:
    def agree(own: pd.DataFrame, theirs: pd.DataFrame) -> bool:
        return np.allclose(own, theirs, 1e-7, 1e-9, equal_nan=True)

    bench.compare(
        "34 measures", lambda: rules.measures(PAPER), "NumPy", lambda: plain_measures(rules), agree
    )
    ratio = bench.compare(
        "34 measures and correlations",
        lambda: ours(rules, PAPER)[1],
        "NumPy and pandas",
        lambda: plain(rules)[1],
        agree,
    )
    bench.figure("Against NumPy and pandas", ratio, "×", at_least=TIMES_NUMPY)


def against_arules(bench: Bench, rules: Rules) -> None:
    data, limits, keys, folder = rules.data, rules.thresholds, tuple(IN_ARULES), bench.scratch
    baskets = (" ".join(map(str, data.codes[i:j])) for i, j in pairwise(data.offsets))
    (folder / "baskets.txt").write_text("\n".join(baskets) + "\n")
    script = Path(__file__).with_suffix(".R")
    settings = (folder, limits.min_support, limits.max_length, REPEATS, *IN_ARULES.values())
    printed = subprocess.check_output([bench.rscript, script, *map(str, settings)], text=True)
    values, r = (pd.read_csv(folder / name) for name in ("values.csv", "r.csv"))
    others = check_arules(
        rules, values.set_axis(keys, axis=1), pd.DataFrame(r.to_numpy(), keys, keys)
    )
    bench.say(f"arules leaves more rules undefined, so r is not compared, for {', '.join(others)}.")

    version, alone, whole = printed.split()
    peer, task = f"arules {version}", f"{len(keys)} measures"
    bench.ratio(task, best_seconds(lambda: rules.measures(keys)), peer, float(alone))
    own = best_seconds(lambda: ours(rules, keys))
    ratio = bench.ratio(f"{task} and correlations (ours of 34)", own, peer, float(whole))
    bench.figure("Against arules", ratio, "×", at_least=TIMES_ARULES)


def check_arules(rules: Rules, values: pd.DataFrame, r: pd.DataFrame) -> list[str]:
    """Compare the values wherever arules' are finite, and r where both sides use the same rules.

    Return the measures for which they do not.
    """
    own_values, own_r = ours(rules, tuple(IN_ARULES))

    def by_table(frame: pd.DataFrame) -> pd.DataFrame:
        """Support, confidence and lift fix a rule's counts, whatever the order of the rules."""
        e = frame["support"] * rules.n
        a, b = e / frame["confidence"], rules.n * frame["confidence"] / frame["lift"]
        return frame.iloc[np.lexsort(np.rint([a, b, e]))].reset_index(drop=True)

    own_values, values = by_table(own_values), by_table(values)
    is_finite = values.abs() < np.inf
    assert_allclose(own_values[is_finite], values[is_finite], 1e-7, 1e-9)
    alike = [key for key in IN_ARULES if is_finite[key].equals(own_values[key].abs() < np.inf)]
    assert_allclose(own_r.loc[alike, alike], r.loc[alike, alike], 0, 1e-7)
    return [key for key in IN_ARULES if key not in alike]


def time_study(bench: Bench, name: str, rules: Rules) -> None:
    tracemalloc.start()
    study(rules)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    pearson = best_seconds(lambda: study(rules), 2)
    spearman = best_seconds(lambda: study(rules, "spearman"), 2)
    bench.say(
        f"Study of {len(rules):,} rules of {name} ({len(rules.counts().distinct()[0]):,} tables): "
        f"{pearson:.2f} s and {peak:.0f} MiB, by Spearman {spearman:.2f} s"
    )


def run(bench: Bench) -> None:
    mushroom = read(MUSHROOM)
    rules = mine(mushroom, 0.125, 0, 5)
    bench.say(f"Mushroom, {len(rules):,} rules")
    against_numpy(bench, rules)
    if bench.has_arules:
        against_arules(bench, rules)
    time_study(bench, "Mushroom", mine(mushroom, 0.04, 0, 5))
    if bench.full:
        time_study(bench, "retail", mine(read(bench.data / "retail.dat.gz"), 7e-5, 0, 5))
