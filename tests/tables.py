"""Generated tables with a known truth, and a plain way to count a condition in them."""

import numpy as np
import pandas as pd

from ruleatlas.core import read


def as_table(frame, **settings):
    return read(frame, layout="table", **settings)


def shuffled(frame, seed):
    rng = np.random.default_rng(seed)
    return frame.apply(lambda column: rng.permutation(column.to_numpy()))


def customers(seed, rows=3_000):
    """14% or so leave, but 70% of those with 4+ calls and no plan, and 50% of basic under 30."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "calls": rng.poisson(2.5, rows),
            "plan": rng.choice(["yes", "no"], rows),
            "tier": rng.choice(["basic", "plus", "gold"], rows),
            "decoy number": rng.normal(100, 20, rows).round(1),
            "decoy town": rng.choice(list("ABCDEFGHIJKL"), rows),
        }
    )
    frame["churn"] = np.where(rng.random(rows) < true_rate(frame), "Yes", "No")
    return frame


def true_rate(frame):
    calling = (frame["calls"] >= 4) & (frame["plan"] == "no")
    return np.select([calling, (frame["age"] < 30) & (frame["tier"] == "basic")], [0.7, 0.5], 0.05)


def staff(seed, rows=1_500):
    """Three roles, which show in three other columns. Some pay is missing."""
    rng = np.random.default_rng(seed)
    role = rng.choice(3, rows, p=[0.45, 0.35, 0.2])

    def following(values):
        return np.array(values)[np.where(rng.random(rows) < 0.7, role, rng.choice(3, rows))]

    pay = (rng.normal(30_000, 6_000, rows) + following([0, 15_000, 40_000])).round()
    return pd.DataFrame(
        {
            "role": np.array(["clerk", "driver", "manager"])[role],
            "site": following(["office", "depot", "head office"]),
            "shift": following(["day", "night", "free"]),
            "pay": np.where(rng.random(rows) < 0.02, np.nan, pay),
            "decoy": rng.choice(list("pqrs"), rows),
        }
    )


def answers(seed, rows=600):
    """Three attitudes with four questions each. Every first question is asked in reverse."""
    rng = np.random.default_rng(seed)
    scale = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    columns = {}
    for name in "ABC":
        attitude = rng.normal(0.3, 1, rows)
        for number in range(4):
            answer = (attitude + rng.normal(0, 0.8, rows)) * (1 if number else -1)
            columns[f"{name}{number}"] = scale[np.clip(np.round(answer + 2), 0, 4).astype(int)]
    return pd.DataFrame(columns)


def meeting(frame, conditions):
    """The rows that meet conditions as JSON gives them."""
    met = pd.Series(True, frame.index)
    for condition in conditions:
        cells = frame[condition["column"]]
        if "values" in condition:
            met &= cells.astype(object).fillna("").astype(str).isin(condition["values"])
        else:
            low, high = condition["at_least"], condition["below"]
            met &= (cells >= (-np.inf if low is None else low)) & (
                cells < (np.inf if high is None else high)
            )
    return met.to_numpy()
