"""What is taken away."""

from ...core.settings import Setting

POINTERS: tuple[str, ...] = ()
DISPLAY = {
    "with_clusters": Setting(
        bool, False, "With cluster and label", "Adds each rule's cluster to a download."
    ),
}
