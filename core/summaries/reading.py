"""What came of a file, and of each of its columns."""

import numpy as np

from ..data.transactions import Transactions
from ..data.wording import layout_noun, noun_for, summary_of
from ..ground.phrases import counted


def reading_summary(data: Transactions) -> str:
    """`account.summary`, which programs read, with the data's own word for its transactions."""
    if not (headlines := data.account.headlines):
        return data.account.summary
    return summary_of(headlines, counted(len(data), _noun(data)))


def column_outcomes(data: Transactions) -> dict[str, str]:
    """A few words for each column that gave something, such as "24 baskets" or "8 items"."""
    settings, roles = data.account.settings, data.account.columns
    labels = (*data.attributes, *data.categories, *filter(None, [data.stock_codes]))
    outcomes = {label.name: counted(label.codes.max(), "value") for label in labels}
    outcomes |= {c.name: counted(len(set(c.items) - {""}), "item") for c in data.columns}
    counts = dict(zip(data.items, data.item_counts.tolist(), strict=True))
    givers = [name for name, role in roles.items() if role in ("item", "list")]
    for name, role in roles.items():
        if role == "flag":
            outcomes[name] = f"in {counted(counts.get(name, 0), _noun(data))}"
        elif role == "count" or (role == "key" and data.layout == "long"):
            outcomes[name] = counted(len(data), _noun(data))
        elif name in givers and data.layout in ("long", "basket"):
            outcomes[name] = counted(len(data.items), "item") + (" in all" if givers[1:] else "")
    if data.amounts:
        outcomes[settings["amount_column"]] = f"{np.nansum(data.amounts.values):,.0f} in all"
    if data.times and len(days := data.times.values[~np.isnat(data.times.values)]):
        span = (days.max() - days.min()) // np.timedelta64(1, "D") + 1
        outcomes[data.times.name] = f"over {counted(span, 'day')}"
    return outcomes


def _noun(data: Transactions) -> str:
    """Beside a long file, "row" would mean one of its lines, even if they amount to a table."""
    noun = noun_for(data)
    return layout_noun(data.layout) if noun == "row" and data.layout == "long" else noun
