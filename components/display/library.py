"""What the Library page shows."""

from ...core.ground.settings import Setting

POINTERS = ("saving", "manage", "added")
DISPLAY = {
    "saving": Setting(str, None, "Saving", "The page whose view is about to be saved."),
    "saved": Setting(str, None, "Saved analysis", "The one that this view shows or came from."),
    "added": Setting(bool, False, "Added", "Newer data has just been added."),
    "manage": Setting(str, None, "Manage", "The open saved analysis or dataset."),
}
