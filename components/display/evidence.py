"""The open rule, and what the Findings, Items and Segments pages show."""

from ...core.ground.settings import Setting

PANEL = ("when", "then", "evidence", "leaf")
POINTERS = (*PANEL, "listed")
DISPLAY = {
    "when": Setting(tuple, (), "If", "The items on the left of the open rule."),
    "then": Setting(tuple, (), "Then", "The items on the right of the open rule."),
    "evidence": Setting(
        str,
        "summary",
        "Evidence",
        "What to show of the open rule.",
        choices={
            "summary": "Summary",
            "supporting": "Supporting",
            "contradicting": "Contradicting",
            "measures": "Measures",
        },
    ),
    "leaf": Setting(int, 1, "Page", "Of the open rule's transactions.", bounds=(1, 10**9)),
    "item": Setting(str, "", "Item", "The item whose rules are listed."),
    "basket": Setting(tuple, (), "Basket", "Items to get suggestions for."),
    "untested": Setting(
        bool, False, "Other rules too", "On Items, draw on the mined rules, with no test."
    ),
    "listed": Setting(int, 6, "Listed", "How many of each kind are listed.", bounds=(1, 1000)),
}
