"""Whole processes: `ruleatlas mine` beside an mlxtend script and an R one, and a first start."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from .harness import Bench, best_seconds, in_turns

COMMAND = Path(sys.executable).with_name("ruleatlas")
SETTINGS = (("0.005", "0.4999999", "5"), ("0.001", "0.4999999", "5"))  # mlxtend rounds confidence
MLXTEND = """
import csv, sys
import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

file, support, confidence, length = sys.argv[1:]
encoder = TransactionEncoder()
table = pd.DataFrame(encoder.fit_transform(list(csv.reader(open(file)))), columns=encoder.columns_)
itemsets = fpgrowth(table, float(support), use_colnames=True, max_len=int(length))
rules = association_rules(itemsets, min_threshold=float(confidence))
rules = rules[rules["consequents"].map(len) == 1]
print(len(rules), round(rules["support"].sum() * len(table)))
print(rules.nlargest(25, "lift"))
"""


def output(*words: object, **variables: str) -> str:
    """Python may keep its bytecode, as it does in any installed package."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **variables}
    command = list(map(str, words))
    return subprocess.run(
        command, env=environment, capture_output=True, check=True, text=True
    ).stdout


def run(bench: Bench) -> None:
    file, peers = bench.data / "groceries.basket.csv", {"mlxtend": (sys.executable, "-c", MLXTEND)}
    if bench.has_arules:
        peers["R arules"] = (bench.rscript, Path(__file__).with_name("mining.R"))
    for peer_name, script in peers.items():
        ratios = []
        for support, confidence, length in SETTINGS:
            options = (
                "--min-support",
                support,
                "--min-confidence",
                confidence,
                "--max-length",
                length,
            )
            ours = partial(output, COMMAND, "mine", file, *options)
            peer = partial(output, *script, file, support, confidence, length)
            counts = [rule["n_ab"] for rule in json.loads(ours("--json"))["rules"]]
            task = f"Groceries at support {support}"
            bench.check(task, peer().split()[:2] == [str(len(counts)), str(sum(counts))])
            our_seconds, peer_seconds = in_turns(ours, peer)
            ratios.append(bench.ratio(task, our_seconds, peer_name, peer_seconds))
        bench.target(f"A whole process against {peer_name}", ratios, mean=2, least=2)

    bench.figure("ruleatlas --help", best_seconds(partial(output, COMMAND, "--help")), "s")
    themes = partial(output, COMMAND, "cluster", file, NUMBA_CACHE_DIR=str(bench.scratch))
    bench.figure("Themes of Groceries, compiling first", best_seconds(themes, 1), "s")
    bench.figure("The same at a later start", best_seconds(themes, 2), "s")
