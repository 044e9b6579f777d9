"""Rules that were mined elsewhere: exports of arules, mlxtend and Rule Atlas, and PMML.

A file first becomes a `Listing`. Its rules are then recounted on transactions, or take their
counts from the file's own figures.
"""

from .importing import read_rules, recount
from .recognition import holds_rules

__all__ = ["holds_rules", "read_rules", "recount"]
