"""A shop's order lines, month by month, with planted themes."""

import random

THEMES = {
    "Breakfast": ["bread", "butter", "jam", "honey", "eggs", "oats"],
    "Teatime": ["tea", "lemon", "ginger", "mint", "scones", "cream"],
    "Cleaning": ["soap", "sponge", "bleach", "gloves", "mop", "wax"],
    "Party": ["beer", "crisps", "nuts", "salsa", "cups", "candles"],
}
HEADER = "Order,Date,Product,Quantity\n"


def month_lines(month, orders=150):
    """Each month has a new product in every theme, so no theme stays the very same."""
    rng, lines = random.Random(month), []
    for order in range(month * 1000, month * 1000 + orders):
        name, items = rng.choice(list(THEMES.items()))
        basket = rng.sample([*items, f"{name} special {month}"], rng.randint(2, 5))
        day = f"2024-{month:02}-{1 + order % 1000 * 28 // orders:02}"
        lines += [f"{order},{day},{item},{rng.randint(1, 3)}\n" for item in basket]
    return "".join(lines)


def export(*months):
    return (HEADER + "".join(map(month_lines, months))).encode()
