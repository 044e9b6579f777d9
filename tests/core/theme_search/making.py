"""Baskets with planted themes. An item's name starts with the letter of its theme."""

from string import ascii_lowercase

import numpy as np


def planted(seed, themes, count=3000, size=None, per_theme=12, purity=0.7):
    """`themes` is a number, or the letters of each one: "ab" sells a's and b's items together."""
    themes = list(ascii_lowercase[:themes]) if isinstance(themes, int) else themes
    letters = sorted(set("".join(themes)))
    names = np.array([f"{letter}{number:02}" for letter in letters for number in range(per_theme)])
    rng, appeal = (
        np.random.default_rng(seed),
        np.tile(np.arange(1, per_theme + 1) ** -0.6, len(letters)),
    )
    own = np.array([[name[0] in theme for name in names] for theme in themes]) * appeal
    odds = purity * own / own.sum(axis=1, keepdims=True) + (1 - purity) * appeal / appeal.sum()
    keys = rng.exponential(size=(count, len(names))) / odds[rng.integers(len(themes), size=count)]
    sizes = np.full(count, size) if size else np.minimum(rng.geometric(0.25, count) + 1, 20)
    return [set(names[row[:n]].tolist()) for row, n in zip(keys.argsort(), sizes, strict=True)]


def letters_of(themes):
    """For each theme, the letters of its items."""
    return [
        "".join(sorted({item[0] for item in themes.own_items(one)})) for one in range(len(themes))
    ]
