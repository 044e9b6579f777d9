"""Clusters of rules, and their labels."""
