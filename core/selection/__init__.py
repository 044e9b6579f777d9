"""Filtering and ordering rules."""
