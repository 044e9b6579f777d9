"""Transactions, rules, itemsets and conditions, held as integer codes."""
