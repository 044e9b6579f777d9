"""Writing rules to files and reading them back, against pandas and R arules."""

import ast
import subprocess

import pandas as pd

from ruleatlas.core import mine, read, read_rules, write_rules

from .harness import Bench, best_seconds

ARULES_WRITE = """
suppressMessages(library(arules))
given <- commandArgs(TRUE)
baskets <- read.transactions(given[1], sep = ",", quote = "\\"")
limits <- list(support = as.numeric(given[3]), confidence = 0.1, minlen = 2, maxlen = 5)
rules <- apriori(baskets, parameter = limits, control = list(verbose = FALSE))
cat(system.time(write(rules, given[2], sep = ",", row.names = FALSE))[["elapsed"]])
"""


def run(bench: Bench) -> None:
    groceries, support = bench.data / "groceries.basket.csv", 0.0003 if bench.full else 0.0006
    rules = mine(read(groceries), support, 0.1)
    bench.say(f"{len(rules):,} rules of Groceries")
    frame, ratios = rules.to_frame(), []
    ours, theirs = bench.scratch / "ours", bench.scratch / "theirs"

    for ending, save, load in (
        (".csv", lambda path: frame.to_csv(path, index=False), pd.read_csv),
        (".parquet", frame.to_parquet, pd.read_parquet),
    ):
        one, other = ours.with_suffix(ending), theirs.with_suffix(ending)
        seconds = best_seconds(lambda one=one: write_rules(rules, one))
        peer = best_seconds(lambda save=save, other=other: save(other))
        bench.check(ending, load(one)["n_ab"].equals(load(other)["n_ab"]))
        ratios.append(bench.ratio(f"Rules → {ending}", seconds, "pandas", peer))

    def read_by_pandas() -> pd.DataFrame:
        sides = dict.fromkeys(["antecedent", "consequent"], ast.literal_eval)
        return pd.read_csv(theirs.with_suffix(".csv"), converters=sides)

    ratios.append(
        bench.compare(
            "pandas' CSV → rules",
            lambda: read_rules(theirs.with_suffix(".csv")),
            "pandas",
            read_by_pandas,
            agree=lambda found, frame: list(found) == list(rules) and len(frame) == len(rules),
        )
    )
    if bench.has_arules:
        command = [bench.rscript, "-e", ARULES_WRITE, groceries, theirs, str(support)]
        peer = float(subprocess.run(command, capture_output=True, check=True).stdout)
        found = set(read_rules(theirs))
        # arules rounds the support down to a count.
        bench.check("arules' CSV", found >= set(rules))
        seconds = best_seconds(lambda: write_rules(rules, ours.with_suffix(".csv")))
        ratios.append(bench.ratio("Rules → .csv", seconds, "arules", peer))
    bench.target("Files of rules", ratios, mean=2, least=2)
