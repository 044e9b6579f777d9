"""Whole counts from the shares that a file gives."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from ..ground.errors import InputError
from ..reading import limits
from ..reading.detection.table import spread
from ..reading.log import ReadingLog

Figure = Callable[[str], np.ndarray | None]

_RECOUNT = "Open the transactions, and import the rules there to count them."
_FINEST = 1e-12  # relative; the error of a few divisions is far below it
_MOST_TRIED = 2_000_000  # counts of the rarest rule
_MOST_DOUBT = 0.05  # of a transaction: rounding beyond that lets a wrong number fit by chance
_SLACK = 4  # times the rounding error, for a quotient of two rounded figures
_SAMPLE = 300  # rules


def stated_counts(figure: Figure, given_n: int | None, notes: ReadingLog) -> tuple[int, np.ndarray]:
    """The number of transactions, and the rows n_a, n_b and n_ab."""
    totals, columns = figure("n"), [figure(name) for name in ("n_a", "n_b", "n_ab")]
    if totals is not None and all(column is not None for column in columns):
        n = _one_total(totals)
        if given_n not in (None, n):
            raise InputError(f"The file counts {n:,} transactions. Leave transaction_count out.")
        return _checked(n, np.array(columns), _RECOUNT)

    shares = _Shares(figure)
    n_ab, remedy = columns[-1], "Correct transaction_count." if given_n else _RECOUNT
    if is_stated := bool(given_n) or totals is not None:
        n = given_n or _one_total(np.asarray(totals))
    elif n_ab is not None:
        n = max(round(n_ab.sum() / max(shares.both.sum(), _FINEST)), 1)
    else:
        n = shares.least_total()
        notes.say(
            f"The file has no counts. Its shares fit as few as {n:,} transactions; if there were "
            "more, set transaction_count."
        )
    unrounded = np.array([shares.left, shares.right, shares.both]) * n
    n_ab = np.rint(unrounded[2]) if n_ab is None else n_ab
    counts = np.rint([*unrounded[:2], n_ab])
    is_pinned = is_stated or not any(shares.fit(near).all() for near in (n - 1, n + 1) if near)
    is_sharp = is_pinned and _SLACK * n * shares.error(counts / n).max() < 0.5
    is_whole = np.allclose(unrounded, counts, _FINEST) and _are_possible(n, counts)
    if not (shares.fit(n).all() and (is_sharp or is_whole)):
        notes.say(
            f"The file's shares are rounded, or are not of {n:,} transactions, so counts and "
            f"measures are approximate. {_RECOUNT}"
        )
        n_a = np.clip(counts[0], n_ab, n)
        possible = np.array([n_a, np.clip(counts[1], n_ab, n - n_a + n_ab), n_ab])
        is_near = abs(possible - counts) <= 1 + _SLACK * n * shares.error(counts / n)
        counts = np.where(is_near, possible, counts)
    if np.any((shares.both > 0) & (n_ab == 0)):
        raise InputError(f"Some rules are too rare for {n:,} transactions. {remedy}")
    return _checked(n, counts, remedy)


def _one_total(totals: np.ndarray) -> int:
    if np.ptp(totals):
        raise InputError(f"The rules are of different numbers of transactions. {_RECOUNT}")
    return int(totals[0])


def _are_possible(n: int, counts: np.ndarray) -> bool:
    n_a, n_b, n_ab = counts
    return bool(np.all((n_ab >= 0) & (n_ab <= np.minimum(n_a, n_b)) & (n_a + n_b - n_ab <= n)))


def _checked(n: int, counts: np.ndarray, remedy: str) -> tuple[int, np.ndarray]:
    if not (0 < n < 2**31 and _are_possible(n, counts)):
        raise InputError(f"The rules' figures cannot all be true of {n:,} transactions. {remedy}")
    return n, np.rint(counts).astype(np.int64)


class _Shares:
    """The shares of transactions with each rule's left side, its right side and both."""

    def __init__(self, figure: Figure) -> None:
        names = ("support", "confidence", "lift", "left_support", "right_support")
        both, confidence, lift, left, right = figures = list(map(figure, names))
        if both is None or confidence is None or (lift is None and right is None):
            raise InputError(
                "Without their transactions, all rules need a support, a confidence and a lift, "
                f"and the file lacks some, or has text in their place. {_RECOUNT}"
            )
        with np.errstate(all="ignore"):
            self.both, self.confidence = both, confidence
            self.left = np.nan_to_num(both / confidence) if left is None else left
            self.right = np.nan_to_num(confidence / np.asarray(lift)) if right is None else right
        if np.min([both, confidence]) < 0 or np.max([both, confidence]) > 1:
            raise InputError(
                "Support and confidence must be shares from 0 to 1, or have a % sign. "
                "Export the rules again."
            )
        # The longest figures show how the file was rounded, to decimals or to digits.
        some = (column[spread(len(both), _SAMPLE)] for column in figures if column is not None)
        spelled = [Decimal(str(x)).as_tuple() for column in some for x in column.tolist()]
        self._absolute = 0.5 * 10.0 ** min(int(number.exponent) for number in spelled)
        self._relative = max(5 * 10.0 ** -max(len(number.digits) for number in spelled), _FINEST)

    def error(self, shares: np.ndarray) -> np.ndarray:
        return np.maximum(self._absolute, self._relative * shares) * (1 + 1e-6)

    def fit(self, n: int | np.ndarray, rules: int | slice = slice(None)) -> np.ndarray:
        """Whether whole counts out of n give these rules' support and confidence."""
        both, confidence = self.both[rules], self.confidence[rules]
        n_ab, n_a = np.rint(both * n), np.maximum(np.rint(self.left[rules] * n), 1)
        has_support = abs(n_ab / n - both) <= self.error(both)
        return has_support & (abs(n_ab / n_a - confidence) <= self.error(confidence))

    def least_total(self) -> int:
        rarest = self.both[self.both > 0].min(initial=1)
        most = min(_MOST_DOUBT / self.error(rarest), limits.ROWS.most)
        totals = np.rint(np.arange(1, min(most * rarest, _MOST_TRIED)) / rarest)
        for rule in range(len(self.both))[spread(len(self.both), _SAMPLE)]:
            totals = totals[self.fit(totals, rule)]
        right = self.right[spread(len(self.both), _SAMPLE)]
        for n in totals[:1000].astype(int).tolist():
            slack = _SLACK * n * self.error(right)
            if (abs(right * n - np.rint(right * n)) <= slack).all() and self.fit(n).all():
                return n
        raise InputError(
            "The file has no counts, and its shares are too rounded to tell how many transactions "
            "there were. Set transaction_count (on the Data page), or import the rules with their "
            "transactions."
        )
