"""A finding's verdict in words, and the figures for a small plot of what explains it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, reduce

import numpy as np

from ..data.lookup import item_codes
from ..finding_search.finding import Finding, FindingList, percent, size_words, times
from ..finding_search.standard import Standard
from ..ground.phrases import counted, listed
from ..statistics.chance import ERROR_RATE
from ..statistics.checks import Verdict
from ..statistics.customers import FEW
from ..statistics.periods import Periods, periods

_MOST_COLUMNS, _MOST_NAMED = 12, 3
_MUCH_HIGHER = 2  # an expected count within periods or places, to be worth saying
_MILLION = 1_000_000


@dataclass(frozen=True)
class Breakdown:
    """Small column charts over the same periods, places or customers."""

    caption: str
    labels: tuple[str, ...]
    marked: tuple[bool, ...]  # the columns that explain the finding
    series: tuple[tuple[str, tuple[float, ...]], ...]  # each chart's name and heights
    ends: tuple[str, str]  # what to write under the first column and the last
    are_shares: bool = True  # or else counts


class Reasons:
    """Words the verdicts of some findings. One pass over the data serves them all."""

    def __init__(self, found: FindingList, standard: Standard) -> None:
        self._found, self._data, self._standard = found, found.data, standard

    def of(self, finding: Finding) -> tuple[str, Breakdown | None]:
        match finding.verdict:
            case Verdict.HOLDS:
                return self._holds(finding), None
            case Verdict.SEASON:
                return self._season(finding)
            case Verdict.PLACE:
                return self._place(finding)
            case Verdict.CUSTOMERS | Verdict.TOO_FEW_CUSTOMERS:
                return self._customers(finding)
            case Verdict.TOO_FEW_BASKETS:
                return f"Too few {finding.noun}s to tell. {self._within(finding)}", None
            case Verdict.NO_SUBSTITUTE:
                return _NO_SUBSTITUTE, None
        return self._chance(finding), None

    def _holds(self, finding: Finding) -> str:
        standard, checks = self._standard, list(filter(None, [size_words(finding.noun)]))
        for name, expected in (
            (standard.period, finding.by_period),
            (standard.place, finding.by_place),
        ):
            if expected is not None:
                is_weaker = finding.ratio > 1 and expected > _MUCH_HIGHER * finding.expected
                ratio = f" ({times(finding.n_ab / expected)}× within one)" if is_weaker else ""
                checks.append(f"{_column_words(name)}{ratio}")
        parts = [f"after allowing for {listed(checks)}"] if checks else []
        if finding.customers:
            parts.append(f"across {counted(finding.customers, 'customer')}")
        return f"Holds {', '.join(parts)}." if parts else ""

    def _chance(self, finding: Finding) -> str:
        if finding.p_value <= ERROR_RATE:
            odds = "under one in a million"
            if finding.p_value > 1 / _MILLION:
                odds = f"about one in {float(f'{1 / finding.p_value:.1g}'):,.0f}"
            return (
                f"The odds of this {'many' if finding.ratio > 1 else 'few'} by luck are {odds}. "
                f"That is not enough where {counted(self._standard.examined, 'rule')} are tested."
            )
        if len(finding.antecedent) > 1 and finding.low > 1:
            return "A shorter rule could explain this: one of its left items adds nothing certain."
        return "Chance could explain this."

    def _within(self, finding: Finding) -> str:
        """What the check that expects the most would give."""
        by_period = finding.by_period or 0, self._standard.period
        expected, name = max(by_period, (finding.by_place or 0, self._standard.place))
        where = f"Within each {_column_words(name)}"
        if len(finding.antecedent) > 1:
            where += ", and given its other items"
        return f"{where}, chance would give {expected:,.0f} of the {finding.n_ab:,}."

    def _season(self, finding: Finding) -> tuple[str, Breakdown]:
        cut = self._periods
        shares, joint = self._shares(finding, cut.of_transaction + 1, len(cut.starts) + 1)
        shares, joint, totals = shares[:, 1:], joint[1:], cut.tally()
        marked = _both_high(shares, totals)
        marked[1:-1] |= marked[:-2] & marked[2:]  # one weak period does not end a season
        runs = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
        when = f"in the same {self._standard.period}s"
        if 0 < len(runs) <= _MOST_NAMED and 2 * joint[marked].sum() > finding.n_ab:
            spans = listed([_span(cut, start, stop - 1) for start, stop in runs])
            when = f"{spans}, {_portion(finding, joint, totals, marked)}"
        labels = tuple(_moment(cut.unit, start) for start in cut.starts.astype("M8[s]").tolist())
        caption = f"Share of {finding.noun}s, by {cut.unit}"
        return (
            f"Both sell best {when}. {self._within(finding)}",
            Breakdown(
                caption,
                labels,
                tuple(marked.tolist()),
                _series(finding, shares),
                (labels[0], labels[-1]),
            ),
        )

    def _place(self, finding: Finding) -> tuple[str, Breakdown]:
        places = self._data.places
        assert places
        shares, joint = self._shares(finding, places.codes, len(places.values))
        totals = np.bincount(places.codes, minlength=len(joint))
        is_high = _both_high(shares, totals) & (joint > 0)
        # The places that have most of it, and then the largest others for comparison.
        high = np.flatnonzero(is_high)[np.argsort(-joint[is_high], kind="stable")]
        high = high[: np.searchsorted(joint[high].cumsum(), 0.8 * joint[high].sum()) + 1]
        others = np.setdiff1d(np.flatnonzero(totals), high)
        others = others[np.argsort(-totals[others], kind="stable")]
        shown = np.append(high[: _MOST_COLUMNS // 2], others)[:_MOST_COLUMNS]
        labels = tuple(_place_name(places.name, places.values[at]) for at in shown)
        named = list(labels[: min(len(high), _MOST_NAMED)])
        if len(high) > _MOST_NAMED:
            named.append(counted(len(high) - _MOST_NAMED, "other place"))
        where = listed(named) or "the same places"
        portion = _portion(finding, joint, totals, high)
        caption, marked = f"Share of {finding.noun}s, by {places.name}", np.isin(shown, high)
        return (
            f"Both sell best in {where}, {portion}. {self._within(finding)}",
            Breakdown(
                caption,
                labels,
                tuple(marked.tolist()),
                _series(finding, shares[:, shown]),
                (labels[0], "largest others"),
            ),
        )

    def _customers(self, finding: Finding) -> tuple[str, Breakdown]:
        """Customers are not named, since a report is passed around."""
        assert self._data.customers
        codes = self._data.customers.codes[self._rows(finding.antecedent + finding.consequent)]
        counts = np.append(
            np.unique(codes[codes > 0], return_counts=True)[1], np.ones((codes == 0).sum(), int)
        )
        counts, these = -np.sort(-counts), f"these {counted(finding.n_ab, finding.noun)}"
        few = min(int(np.searchsorted(counts.cumsum(), 0.75 * counts[:FEW].sum())) + 1, FEW)
        who = "one customer has" if few == 1 else f"{few} customers have"
        share = f"{who} {counts[:few].sum():,} of {these}"
        words = f"{share.capitalize()}."
        if finding.verdict == Verdict.TOO_FEW_CUSTOMERS:
            words = f"Too few customers to tell: {len(counts):,} have both, and {share}."
        shown = counts[: 2 * _MOST_COLUMNS].tolist()
        labels = tuple(f"Customer {place + 1}" for place in range(len(shown)))
        marked = tuple(place < few for place in range(len(shown)))
        rest = f"{len(counts):,} customers in all" if len(counts) > 1 else ""
        caption = f"{finding.noun.capitalize()}s with both, by customer"
        return words, Breakdown(
            caption, labels, marked, (("", tuple(shown)),), (f"{shown[0]:,}", rest), False
        )

    def _shares(
        self, finding: Finding, group: np.ndarray, count: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """In each group, each side's share of the transactions, and how many have both."""
        sides = finding.antecedent, finding.consequent, finding.antecedent + finding.consequent
        *counts, joint = (np.bincount(group[self._rows(side)], minlength=count) for side in sides)
        return np.array(counts) / np.bincount(group, minlength=count).clip(1), joint

    def _rows(self, names: tuple[str, ...]) -> np.ndarray:
        codes, rows = self._lines
        own = (
            rows[slice(*np.searchsorted(codes, [at, at + 1]))]
            for at in item_codes(self._data, names)
        )
        return reduce(np.intersect1d, own)

    @cached_property
    def _lines(self) -> tuple[np.ndarray, np.ndarray]:
        """The items of the findings that fail, in order, and beside each a transaction with it."""
        data, wanted = self._data, self._found.items[self._found.verdict != Verdict.HOLDS]
        at = np.flatnonzero(np.isin(data.codes, wanted, kind="table"))
        at = at[np.argsort(data.codes[at], kind="stable")]
        return data.codes[at].astype(np.int64), np.searchsorted(data.offsets, at, "right") - 1

    @cached_property
    def _periods(self) -> Periods:
        assert self._data.times
        return periods(self._data.times.values)


_NO_SUBSTITUTE = (
    "They avoid each other, but nothing shows that one stands in for the other: they may suit "
    "different customers, seasons or places."
)


def _column_words(name: str) -> str:
    return name.lower() if name.istitle() else name


def _portion(finding: Finding, joint: np.ndarray, totals: np.ndarray, groups: np.ndarray) -> str:
    of_these, of_all = joint[groups].sum() / finding.n_ab, totals[groups].sum() / totals.sum()
    return f"with {percent(of_these)} of these {finding.noun}s and {percent(of_all)} of all"


def _both_high(shares: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return (shares > (shares @ totals / totals.sum())[:, None]).all(axis=0)


def _series(finding: Finding, shares: np.ndarray) -> tuple[tuple[str, tuple[float, ...]], ...]:
    return tuple(zip(finding.sides, map(tuple, shares.tolist()), strict=True))


def _place_name(column: str, value: str) -> str:
    if not value:
        return f"an unknown {column}"
    return value if value[0].isalpha() and len(value) > 2 else f"{column} {value}"


def _span(cut: Periods, first: int, last: int) -> str:
    """Some periods in a row, such as "from October to December 2011"."""
    start, end = cut.starts[[first, last]].astype("M8[s]").tolist()
    if cut.unit == "week":
        end += timedelta(days=6)
    texts = [_moment(cut.unit, one) for one in (start, end)]
    if texts[0] == texts[1]:
        return f"{'in' if cut.unit in ('month', 'year') else 'on'} {texts[0]}"
    if start.year == end.year and cut.unit != "hour":
        texts[0] = texts[0].removesuffix(f" {start.year}")
    return "from {} to {}".format(*texts)


def _moment(unit: str, at: datetime) -> str:
    day = f"{at.day} {at:%B %Y}"
    return {"year": f"{at:%Y}", "month": f"{at:%B %Y}", "hour": f"{day}, {at:%H:%M}"}.get(unit, day)
