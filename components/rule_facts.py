"""One rule, in counts."""

from dash import html

from ..core import Transactions
from ..core.data.formulas.catalogue import MEASURES
from ..core.data.rules import Rule
from ..core.data.wording import noun_for
from ..core.finding_search.finding import side_words
from ..core.ground.phrases import shortened
from .widgets import table


def contingency(rule: Rule, data: Transactions) -> html.Div:
    def row(name: str, with_right: int, total: int) -> list[str]:
        return [name, *(f"{count:,}" for count in (with_right, total - with_right, total))]

    left, right = (
        shortened(side_words(data, side), 150) for side in (rule.antecedent, rule.consequent)
    )
    rows = [
        row(f"With {left}", rule.n_ab, rule.n_a),
        row("The others", rule.n_b - rule.n_ab, rule.n - rule.n_a),
        row("All", rule.n_b, rule.n),
    ]
    return table(
        [f"{noun_for(data).capitalize()}s", f"With {right}", "Without", "All"], rows, "statistics"
    )


def measure_text(key: str, value: float) -> str:
    text = format(value, MEASURES[key].format)
    return "–" if "nan" in text else text.replace("inf", "∞")
