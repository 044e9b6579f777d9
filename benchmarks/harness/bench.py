"""What a part is given: its inputs, and the ways to report."""

import operator
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from .timing import Work, in_turns


@dataclass
class Bench:
    data: Path  # the public datasets
    scratch: Path  # an empty folder, removed afterwards
    rscript: str
    full: bool  # whether to add the largest sizes and the slowest peers
    missed: list[str] = field(default_factory=list)

    @cached_property
    def has_arules(self) -> bool:
        probe = [self.rscript, "-e", "library(arules)"]
        if shutil.which(self.rscript) and not subprocess.run(probe, capture_output=True).returncode:
            return True
        self.say(f"R arules is skipped: {self.rscript} with arules was not found (see --rscript).")
        return False

    def say(self, text: str) -> None:
        print(f"  {text}", flush=True)

    def compare(
        self,
        task: str,
        ours: Work,
        peer_name: str,
        peer: Work,
        agree: Callable[[Any, Any], object] = operator.eq,
    ) -> float:
        """Run both once and check their answers, then time them. Return our speed over theirs."""
        self.check(task, agree(ours(), peer()))
        our_seconds, peer_seconds = in_turns(ours, peer)
        return self.ratio(task, our_seconds, peer_name, peer_seconds)

    def check(self, task: str, answers_agree: object) -> None:
        if not answers_agree:
            raise AssertionError(f"The answers differ: {task}")

    def ratio(self, task: str, our_seconds: float, peer_name: str, peer_seconds: float) -> float:
        """Report times that were taken some other way."""
        ratio = peer_seconds / our_seconds
        ours, theirs = f"{our_seconds * 1e3:,.1f} ms", f"{peer_seconds * 1e3:,.1f} ms"
        self.say(f"{task:44}{ours:>12}   {peer_name:18}{theirs:>12}{ratio:8.1f}×")
        return ratio

    def target(self, task: str, ratios: Sequence[float], mean: float, least: float = 0) -> None:
        """Hold the geometric mean of some ratios, and the lowest of them, to a target."""
        self.figure(f"{task}, mean", geometric_mean(ratios), "×", at_least=mean)
        if least:
            self.figure(f"{task}, lowest", min(ratios), "×", at_least=least)

    def figure(
        self,
        name: str,
        value: float,
        unit: str,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """Report a figure, and whether it meets its target if it has one."""
        unit = unit if unit in ("×", "%") else f" {unit}"
        text = f"{name}: {value:,.{2 if value < 100 else 0}f}{unit}"
        for bound, word, meets in (at_least, "least", operator.ge), (at_most, "most", operator.le):
            if bound is not None:
                is_met = meets(value, bound)
                text += f" (target at {word} {bound:,g}{unit}: {'met' if is_met else 'MISSED'})"
                self.missed += [] if is_met else [text]
        self.say(text)


def run_part(name: str, data: Path, rscript: str, full: bool) -> list[str]:
    """Run one module, and return the targets that it missed."""
    part = import_module(f"..{name}", __package__)
    print(f"\n{name}: {str(part.__doc__).splitlines()[0]}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, Path(scratch), rscript, full)
        part.run(bench)
    return bench.missed
