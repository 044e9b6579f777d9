"""What is taken away."""

from ...core.ground.settings import Setting
from ...core.pipeline.report import ReportLooks

POINTERS: tuple[str, ...] = ()
DISPLAY = {
    **ReportLooks.declared(),
    "with_clusters": Setting(
        bool, False, "With cluster and label", "Adds each rule's cluster to a download."
    ),
    "recipe": Setting(
        str,
        "cluster",
        "Repeat",
        "The page whose result the command and the Python give.",
        choices={
            "mine": "Rules",
            "cluster": "Themes or clusters",
            "findings": "Findings",
            "measures": "Measures",
        },
    ),
}
