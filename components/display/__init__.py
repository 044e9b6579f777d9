"""Settings of the display. They live in the address beside those of the steps."""

from . import clusters, evidence, export, library, measures, objects, rules, segments

_PARTS = (rules, clusters, measures, objects, evidence, segments, export, library)

DISPLAY = {name: setting for part in _PARTS for name, setting in part.DISPLAY.items()}
# These point into a result, so they lapse when the rules or clusters change or the page is left.
POINTERS = tuple(name for part in _PARTS for name in part.POINTERS)
