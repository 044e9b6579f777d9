"""Figures of a dataset."""

import numpy as np

from ..data.transactions import Transactions
from ..data.wording import items_words, noun_for
from .style import ACCENT, Sketch, axis, name_axis, sketch, trace, wrapped

_HEIGHT = 400


def item_frequencies(data: Transactions, most: int = 15) -> Sketch:
    names, counts = items_words(data, data.commonest(most)), np.sort(data.item_counts)[::-1][:most]
    bars = trace(
        "bar",
        x=counts / len(data),
        orientation="h",
        marker={"color": ACCENT},
        hovertext=[
            f"{wrapped(name)}<br>in {count:,}" for name, count in zip(names, counts, strict=True)
        ],
        hoverinfo="text",
    )
    shares = axis(f"Share of {noun_for(data)}s", tickformat="~%")
    return sketch([bars], _HEIGHT, xaxis=shares, yaxis=name_axis(names))


def basket_sizes(data: Transactions) -> Sketch:
    """The largest hundredth shares one bar, or a few huge baskets would flatten the rest."""
    cap = int(np.quantile(data.sizes, 0.99, method="higher"))
    sizes, counts = np.unique(data.sizes.clip(max=cap + 1), return_counts=True)
    names = [f"{size} or more" if size > cap else str(size) for size in sizes.tolist()]
    bars = trace(
        "bar",
        x=sizes,
        y=counts,
        width=0.8,
        marker={"color": ACCENT},
        hovertext=[f"{count:,} with {name}" for name, count in zip(names, counts, strict=True)],
        hoverinfo="text",
    )
    ticks = {"dtick": 1} if sizes[-1] - sizes[0] < 10 else {}
    noun = noun_for(data)
    span = [sizes[0] - 1.5, sizes[-1] + 1.5]
    across = axis(f"Items per {noun}", showgrid=False, range=span, **ticks)
    return sketch(
        [bars], _HEIGHT, xaxis=across, yaxis=axis(f"{noun}s".capitalize(), tickformat=",~r")
    )
