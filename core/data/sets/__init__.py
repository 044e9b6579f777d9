"""Sets of transactions as bits."""
