"""Findings, against reading the file and mining at their threshold."""

from ruleatlas.core import findings, mine, read, segments
from ruleatlas.core.finding_search.search import MAX_LENGTH

from .harness import Bench, best_seconds


def run(bench: Bench) -> None:
    file = bench.data / "online_retail.long.csv.gz"
    data = read(file)
    found = findings(data)
    support = found.min_count / len(data)
    bench.check("Rules examined", len(mine(data, support, 0, MAX_LENGTH)) == found.examined)
    bench.say(f"Online Retail: {found.summary}")

    works = (lambda: findings(read(file)), lambda: mine(read(file), support, 0, MAX_LENGTH))
    turns = [[best_seconds(work, 1) for work in works] for _ in range(7)]
    ours, plain = map(min, zip(*turns, strict=True))
    bench.figure("File → findings", ours, "s")
    bench.figure("File → rules at their threshold", plain, "s")
    bench.figure("Findings against reading and mining", ours / plain, "×", at_most=3)

    bench.figure("Findings about one item", best_seconds(lambda: findings(data, "POSTAGE"), 3), "s")
    for title, sides in {
        "Germany against France": ("country", "Germany", "France"),
        "Earlier against later half": ("date",),
    }.items():
        bench.figure(title, best_seconds(lambda sides=sides: segments(data, *sides), 3), "s")
