"""What the benchmarks share."""

from .bench import Bench
from .timing import apart, best_seconds, in_turns, peak_mib

__all__ = ["Bench", "apart", "best_seconds", "in_turns", "peak_mib"]
