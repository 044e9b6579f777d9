"""The open rule, and what the Findings, Items and Segments pages show."""

from ...core.settings import Setting

POINTERS = ("when", "then", "listed")
DISPLAY = {
    "when": Setting(tuple, (), "If", "The items on the left of the open rule."),
    "then": Setting(tuple, (), "Then", "The items on the right of the open rule."),
    "listed": Setting(int, 6, "Listed", "How many of each kind are listed.", bounds=(1, 1000)),
}
