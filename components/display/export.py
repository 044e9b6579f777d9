"""What is taken away."""

from ...core.settings import Setting

POINTERS: tuple[str, ...] = ()
DISPLAY: dict[str, Setting] = {}
