"""From rows of cells to a plan: the layout, and the role of each column."""
