"""Time the measures and their correlations beside plain NumPy with pandas, and beside R arules.

    python benchmarks/measures.py [--rscript PATH] [--sparse retail.dat.gz]

R comes from conda-forge: `micromamba create -p DIR -c conda-forge r-arules`. Every side starts
from mined rules, and our time covers both the table of values and the correlations. The exit
status is 1 if a target is missed.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.special import entr, pdtrc, xlogy
from timing import best_seconds

from ruleatlas.core import Rules, mine, read
from ruleatlas.core.measures.catalogue import MEASURES, PAPER
from ruleatlas.core.measures.correlation import correlate
from ruleatlas.core.measures.study import study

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


def compare(task: str, peer: str, own: float, theirs: float, target: float = 0) -> bool:
    is_met = theirs >= target * own
    verdict = f" (target {target}×: {'met' if is_met else 'MISSED'})" if target else ""
    print(f"{task}: {own:.3f} s, {peer} {theirs:.3f} s, {theirs / own:.1f}×{verdict}")
    return is_met


def against_numpy(rules: Rules) -> bool:
    for own, theirs in zip(ours(rules, PAPER), plain(rules), strict=True):
        assert_allclose(own, theirs, 1e-7, 1e-9)
    alone = best_seconds(lambda: rules.measures(PAPER)), best_seconds(lambda: plain_measures(rules))
    whole = best_seconds(lambda: ours(rules, PAPER)), best_seconds(lambda: plain(rules))
    compare("34 measures", "NumPy", *alone)
    return compare("34 measures and correlations", "NumPy and pandas", *whole, TIMES_NUMPY)


def has_arules(rscript: str) -> bool:
    probe = [rscript, "-e", "library(arules)"]
    return bool(shutil.which(rscript)) and not subprocess.run(probe, capture_output=True).returncode


def against_arules(rules: Rules, rscript: str) -> bool:
    if not has_arules(rscript):
        print(f"R arules: skipped, since {rscript} with arules was not found (see --rscript).")
        return True
    data, limits, keys = rules.data, rules.thresholds, tuple(IN_ARULES)
    with tempfile.TemporaryDirectory() as folder:
        baskets = (" ".join(map(str, data.codes[i:j])) for i, j in pairwise(data.offsets))
        Path(folder, "baskets.txt").write_text("\n".join(baskets) + "\n")
        script = Path(__file__).with_suffix(".R")
        settings = (folder, limits.min_support, limits.max_length, REPEATS, *IN_ARULES.values())
        printed = subprocess.check_output([rscript, script, *map(str, settings)], text=True)
        values, r = (pd.read_csv(Path(folder, name)) for name in ("values.csv", "r.csv"))
    check_arules(rules, values.set_axis(keys, axis=1), pd.DataFrame(r.to_numpy(), keys, keys))

    version, alone, whole = printed.split()
    peer, task = f"arules {version}", f"{len(keys)} measures"
    compare(task, peer, best_seconds(lambda: rules.measures(keys)), float(alone))
    own = best_seconds(lambda: ours(rules, keys))
    return compare(
        f"{task} and correlations (ours of all 34)", peer, own, float(whole), TIMES_ARULES
    )


def check_arules(rules: Rules, values: pd.DataFrame, r: pd.DataFrame) -> None:
    """Compare the values wherever arules' are finite, and r where both sides use the same rules."""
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
    others = ", ".join(key for key in IN_ARULES if key not in alike)
    print(f"arules agrees. It leaves more rules undefined, so its r is not compared, for: {others}")


def time_study(name: str, rules: Rules) -> None:
    tracemalloc.start()
    study(rules)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    pearson = best_seconds(lambda: study(rules), 2)
    spearman = best_seconds(lambda: study(rules, "spearman"), 2)
    print(
        f"Study of {len(rules):,} rules of {name} ({len(rules.counts().distinct()[0]):,} tables): "
        f"{pearson:.2f} s and {peak:.0f} MiB, by Spearman {spearman:.2f} s"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has arules")
    parser.add_argument("--sparse", type=Path, help="FIMI's retail.dat, to time a study on it")
    arguments = parser.parse_args()

    mushroom = read(MUSHROOM)
    rules = mine(mushroom, min_support=0.125, min_confidence=0, max_length=5)
    print(f"Mushroom, {len(rules):,} rules, best of {REPEATS}")
    targets = [against_numpy(rules), against_arules(rules, arguments.rscript)]
    time_study("Mushroom", mine(mushroom, min_support=0.04, min_confidence=0, max_length=5))
    if path := arguments.sparse:
        time_study(path.name, mine(read(path), min_support=7e-5, min_confidence=0, max_length=5))
    return 0 if all(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
