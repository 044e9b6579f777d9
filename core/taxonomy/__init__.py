"""Categories of items."""
