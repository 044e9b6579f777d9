"""What the Objects page shows."""

from ...core.ground.settings import Setting

STAGES = {"features": "Features", "clusters": "Object clusters", "rules": "Rules"}
ORDERS = {
    "telling": "The most telling",
    "confidence": "All, by confidence",
    "support": "All, by support",
    "lift": "All, by lift",
}
_ANY = (0, 10**9)

POINTERS = ("object_cluster", "first_row")
DISPLAY = {
    "stage": Setting(str, "features", "Step", "The step that is shown.", choices=STAGES),
    "open_feature": Setting(str, None, "Feature", "The one whose settings are shown."),
    "object_cluster": Setting(int, None, "Object cluster", "The open one.", bounds=_ANY),
    "rules_of": Setting(str, None, "Rules of", "The whole table, an object cluster or a pair."),
    "rule_order": Setting(str, "telling", "Show", "Which rules, in what order.", choices=ORDERS),
    "first_row": Setting(int, 0, "First row", "Where a list of members or rules starts.", _ANY),
}
