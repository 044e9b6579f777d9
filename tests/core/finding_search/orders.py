"""A year of generated orders, with a planted truth and with decoys."""

import numpy as np
import pandas as pd

from ruleatlas.core import read

SHELF = 80
TRUE = [{f"left{number}", f"right{number}"} for number in range(5)]
# The days, in both of which a pair's items are sold. Most do not start with a month or a week.
SEASONS = {"winter": (304, 365), "easter": (88, 103), "summer": (160, 235), "launch": (200, 365)}
DECOYS = {
    **dict.fromkeys(SEASONS, "season"),
    "north": "place",
    "south": "place",
    "regular": "customers",
    "caterer": "customers",
}


def pair(name):
    return {f"{name}1", f"{name}2"}


def orders(seed, count=8000):
    """The lines of the orders. Each item's chance grows with its order's appetite."""
    rng = np.random.default_rng(seed)
    day, customer = rng.integers(365, size=count), rng.integers(2, 900, size=count)
    customer[:50], customer[50:120] = 0, 1
    store, appetite = customer % 6, rng.gamma(2, 0.5, count)

    def draw(rate):
        return rng.random(count) < rate * appetite

    held = {f"item {number}": draw(0.2 / (1 + number / 8)) for number in range(SHELF)}
    for one, other in map(sorted, TRUE):
        held[one] = draw(0.03)
        held[other] = draw(0.02) | held[one] & (rng.random(count) < 0.3)
    scopes = {name: (day >= first) & (day < last) for name, (first, last) in SEASONS.items()}
    for name, scope in (scopes | {"north": store == 2, "south": store == 3}).items():
        held |= {
            item: scope & draw(0.35 if name == "easter" else 0.25) for item in sorted(pair(name))
        }
    for number, name in enumerate(("regular", "caterer")):
        held |= {item: draw(0.015) | (customer == number) for item in sorted(pair(name))}

    # Each cook takes butter or margarine, and either cold or hot drinks by the season.
    bakes, drinks, prefers = draw(0.12), draw(0.15), rng.random(count) < 0.5
    held |= {item: bakes & (rng.random(count) < 0.6) for item in ("flour", "sugar", "yeast")}
    held |= {"butter": bakes & prefers, "margarine": bakes & ~prefers}
    held |= {item: drinks & (rng.random(count) < 0.6) for item in ("cups", "straws", "lids")}
    held |= {"lemonade": drinks & scopes["summer"], "cocoa": drinks & ~scopes["summer"]}

    item, order = np.nonzero(np.array(list(held.values())))
    lines = {
        "order": order,
        "product": np.array(list(held))[item],
        "date": np.datetime64("2023-01-01") + day[order],
        "store": np.array(["Aston", "Bude", "Cork", "Deal", "Ely", "Fife"])[store[order]],
        "customer": customer[order],
        "amount": 1.0 + item % 4,
    }
    return pd.DataFrame(lines).sort_values("order", kind="stable")


def read_orders(lines, **settings):
    columns = {"key_columns": "order", "item_columns": "product", "time_column": "date"}
    return read(
        lines, **columns | {"customer_column": "customer", "place_column": "store"} | settings
    )
