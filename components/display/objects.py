"""What the Objects page shows."""

from ...core.settings import Setting

POINTERS: tuple[str, ...] = ()
DISPLAY: dict[str, Setting] = {}
