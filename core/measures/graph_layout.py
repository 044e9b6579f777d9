"""Where each measure sits in the graph. The threshold plays no part, so nothing jumps."""

import numpy as np

from ..ground.memo import remembered
from .correlation import Correlation

COLUMNS, ROWS = 5, 12


@remembered
def graph_positions(correlation: Correlation) -> np.ndarray:
    """Points in the unit square, on a staggered grid so that names cannot collide."""
    import networkx as nx
    from scipy.optimize import linear_sum_assignment

    # The root spreads out the strong correlations, which are the ones that become edges.
    apart = np.sqrt(1 - np.nan_to_num(correlation.r).clip(0, 1)) + 0.15
    count = len(apart)
    distances = {one: dict(enumerate(row)) for one, row in enumerate(apart * (1 - np.eye(count)))}
    free = np.array(list(nx.kamada_kawai_layout(nx.empty_graph(count), dist=distances).values()))
    evened = (free.argsort(axis=0).argsort(axis=0) + 0.5) / count
    row, column = np.divmod(np.arange(ROWS * COLUMNS), COLUMNS)
    grid = np.column_stack([(column + 0.5 + row % 2 / 2) / (COLUMNS + 0.5), (row + 0.5) / ROWS])
    return grid[linear_sum_assignment(((evened[:, None] - grid) ** 2).sum(axis=2))[1]]
