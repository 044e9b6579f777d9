"""The figure of the paper's experiment."""

from collections.abc import Callable

from ..clustering.comparison import FACTORS, Comparison, Trial
from .style import MARKS, Sketch, axis, sketch, trace

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "star", "cross")


def precision_by_repetition(comparison: Comparison, link: Callable[[Trial], str]) -> Sketch:
    traces = []
    for index, method in enumerate(FACTORS["labels"].values()):
        trials = [trial for trial in comparison.rows if trial.labels == method.key]
        look = {"color": MARKS[index % len(MARKS)], "symbol": _SYMBOLS[index % len(_SYMBOLS)]}
        traces.append(
            trace(
                "scatter",
                x=[trial.repetition_frequency for trial in trials],
                y=[trial.precision for trial in trials],
                name=method.label,
                mode="markers",
                marker={"size": 10, "opacity": 0.8, **look},
                hovertext=[_describe(trial) for trial in trials],
                hoverinfo="text",
                customdata=[link(trial) for trial in trials],
            )
        )
    across = axis("No repeats (RF): items in one label only", tickformat="~%", maxallowed=1.03)
    up = axis("Label fit (P): rules with an item of their label", tickformat="~%", maxallowed=1.03)
    return sketch(traces, 500, showlegend=True, xaxis=across, yaxis=up)


def _describe(trial: Trial) -> str:
    labels, algorithm, similarity = (FACTORS[name][getattr(trial, name)].label for name in FACTORS)
    return (
        f"<b>{labels}</b><br>{algorithm}, {similarity.lower()}, k = {trial.k}<br>"
        f"P {trial.precision:.1%}, RF {trial.repetition_frequency:.1%}, "
        f"identification {trial.identification:.1%}"
    )
