"""Results as files for other programs: CSV, xlsx, Parquet and PMML."""

from . import forms as _forms  # noqa: F401 (it implements the text and HTML of results)
from .bundles import write_bundles
from .files import RULE_FORMATS, TABLE_FORMATS, write
from .rules import write_rules
from .table import Table

__all__ = ["RULE_FORMATS", "TABLE_FORMATS", "Table", "write", "write_bundles", "write_rules"]
