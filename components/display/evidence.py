"""The open rule, and what the Findings, Items and Segments pages show."""

from ...core.settings import Setting

POINTERS: tuple[str, ...] = ()
DISPLAY: dict[str, Setting] = {}
