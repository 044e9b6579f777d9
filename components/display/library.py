"""What the Library page shows."""

from ...core.ground.settings import Setting

POINTERS = ("saving", "manage")
DISPLAY = {
    "saving": Setting(str, None, "Saving", "The page whose view is about to be saved."),
    "saved": Setting(str, None, "Saved analysis", "The one that this view shows or came from."),
    "manage": Setting(str, None, "Manage", "The open saved analysis or dataset."),
}
