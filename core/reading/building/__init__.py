"""From a plan to transactions."""
