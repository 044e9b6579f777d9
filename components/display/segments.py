"""What the Segments page compares."""

from ...core.ground.settings import Setting

POINTERS: tuple[str, ...] = ()
DISPLAY = {
    "show": Setting(
        str,
        "segments",
        "Show",
        "What the Segments page compares.",
        choices={"segments": "Two segments", "changes": "What changed", "seasons": "Seasons"},
    ),
}
