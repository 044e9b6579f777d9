"""Themes and items by month, and the part of the year in which each one peaks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..clustering.clusters import Clusters
from ..data.transactions import Transactions
from ..data.wording import noun_for
from ..finding_search.candidates import MIN_COUNT
from ..finding_search.finding import lines_noun
from ..ground.settings import Settings
from ..ground.signatures import takes
from ..segment_comparison.design_effects import design_effects, group_sums
from ..segment_comparison.shares import by_customers, line_matrix, mask_matrix
from ..statistics.chance import ERROR_RATE
from ..statistics.contrast import likelihood_gain, share_test
from ..theme_search.themes import ItemThemes
from .season import FEWEST_MONTHS, Season, Seasons

_LONGEST = 6  # months
_LEAST_RATIO = {"themes": 1.5, "items": 3.0}  # of the share in season to that outside
_HARDLY_ANY = 0.05  # of the share in season


@takes(Settings)
def seasons(source: Transactions | Clusters, _settings: Settings) -> Seasons:
    """Give each theme's share month by month, and find the seasons of themes and items.

    Parameters
    ----------
    source : Transactions or Clusters
        Data with dates. Themes are included if their clusters are given.

    Returns
    -------
    Seasons
        It is empty for data without dates.

    Examples
    --------
    >>> seasons(read([["tea", "milk"], ["tea"]])).months
    ()
    """
    clusters = source if isinstance(source, Clusters) else None
    data = source if isinstance(source, Transactions) else source.rules.data
    group, nouns = clusters.noun if clusters else "cluster", f"{noun_for(data)}s"
    calendar = _Calendar(data)
    if len(calendar.months) < 2:
        return Seasons(data, (), np.empty((len(clusters or ()), 0)), (), (), group, nouns, nouns)
    lines, once = line_matrix(data)[calendar.rows], np.ones(len(calendar.rows), int)
    is_kept = np.isin(np.arange(len(data.items)), data.aside, invert=True)
    sizes = once if data.is_tabular else lines @ is_kept
    line_nouns = nouns if data.is_tabular else lines_noun(data)

    held, trials, theme_nouns = lines[:, :0], once, nouns
    if clusters and isinstance(clusters, ItemThemes):
        own = mask_matrix(clusters.item_themes == theme for theme in range(len(clusters)))
        held, trials, theme_nouns = lines @ own, sizes, line_nouns
    elif clusters:
        held = mask_matrix(map(clusters.covered, range(len(clusters))))[calendar.rows]
    hits, totals = calendar.counts(held, trials)
    themes = [(theme, "") for theme in range(len(hits))]
    of_themes = calendar.seasons(held, trials, themes, _LEAST_RATIO["themes"])
    if isinstance(clusters, ItemThemes):
        of_themes = tuple(_not_displaced(of_themes, hits, totals, calendar.of_year + 1))

    items = np.flatnonzero(is_kept & (data.item_counts >= MIN_COUNT) & ~_were_renamed(data))
    named = [(None, item) for item in data.names(items)]
    return Seasons(
        data,
        tuple(map(str, calendar.months)),
        hits / np.maximum(totals, 1),
        of_themes,
        calendar.seasons(lines[:, items], sizes, named, _LEAST_RATIO["items"]),
        group,
        theme_nouns,
        line_nouns,
    )


def _not_displaced(
    found: Sequence[Season], hits: np.ndarray, totals: np.ndarray, months: np.ndarray
) -> Iterator[Season]:
    """Shares add up, so one theme's season gives all others a peak in the rest of the year.

    A season must therefore also show among the lines that are in no weightier seasonal theme.
    """
    for season in sorted(found, key=lambda one: one.shares[1] - one.shares[0]):
        own, is_inside = hits[season.cluster], np.isin(months, season.months)
        inside, outside = (own[side].sum() / totals[side].sum() for side in (is_inside, ~is_inside))
        if inside >= _LEAST_RATIO["themes"] * outside:
            yield season
            totals = np.maximum(totals - own, 1)


def _were_renamed(data: Transactions) -> np.ndarray:
    """The items that share a stock code. The months in which a name was in use are no season."""
    codes = data.stock_codes.codes if data.stock_codes else np.zeros(len(data.items), int)
    return (codes > 0) & (np.bincount(codes, minlength=1)[codes] > 1)


class _Calendar:
    """The months that have enough transactions, and the runs of them that could be a season."""

    def __init__(self, data: Transactions) -> None:
        times = data.times.values.astype("M8[M]") if data.times else np.empty(0, "M8[M]")
        months, counts = np.unique(times[~np.isnat(times)], return_counts=True)
        self.months = months[counts >= MIN_COUNT]
        is_counted = np.isin(times, self.months) if data.times else np.zeros(len(data), bool)
        self.rows, self.customers = by_customers(data, is_counted)
        self.month = np.searchsorted(self.months, times[self.rows])
        self.of_year = self.months.astype(int) % 12

    def counts(self, held: Any, trials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By month, the hits of each column of the sparse matrix `held`, and all the trials."""
        totals = np.bincount(self.month, trials, len(self.months)).astype(int)
        return group_sums(held, np.arange(held.shape[1]), self.month, len(self.months)), totals

    def runs(self) -> list[tuple[int, ...]]:
        """Up to half of the months seen, in a row; the year's end is no break, nor one gap."""
        seen = set(self.of_year.tolist())
        lengths = range(1, _LONGEST + 1) if len(seen) >= FEWEST_MONTHS else ()
        runs = (
            tuple((start + at) % 12 for at in range(size)) for start in seen for size in lengths
        )
        return sorted(
            run
            for run in runs
            if run[-1] in seen and len(run) - 1 <= len(seen.intersection(run)) <= len(seen) / 2
        )

    def seasons(
        self,
        held: Any,
        trials: np.ndarray,
        subjects: Sequence[tuple[int | None, str]],
        least_ratio: float,
    ) -> tuple[Season, ...]:
        """The seasons of the columns of `held`, each a theme or an item, the weightiest first."""
        if not ((runs := self.runs()) and subjects):
            return ()
        hits, totals = self.counts(held, trials)
        inside = np.array([np.isin(self.of_year, run) for run in runs])
        sides = np.stack([inside, ~inside], axis=1)
        run_hits, run_totals = np.einsum("cm,rsm->crs", hits, sides), sides @ totals
        gains = likelihood_gain(run_hits, run_totals)
        best = gains.argmax(axis=1)
        own_hits, own_totals = run_hits[np.arange(len(best)), best], run_totals[best]
        shares = own_hits / np.maximum(own_totals, 1)

        level = ERROR_RATE / len(_LEAST_RATIO) / gains.size
        table = own_hits[..., None], own_totals[..., None]
        is_open = (share_test(*table) <= level) & (shares[:, 0] >= least_ratio * shares[:, 1])
        effects = np.ones(len(best))
        everyone = np.arange(len(self.rows)), self.customers, np.zeros_like(self.month)
        for run in np.unique(best[is_open]):
            columns, is_inside = np.flatnonzero(is_open & (best == run)), inside[run][self.month]
            effects[columns] = design_effects(held, columns, *everyone, is_inside, trials)
        passing = np.flatnonzero(is_open & (share_test(*table, effects) <= level))
        found = [
            Season(
                subjects[one][0],
                subjects[one][1],
                tuple(month + 1 for month in runs[best[one]]),
                self._latest(runs[best[one]]),
                tuple(own_hits[one].tolist()),
                tuple(own_totals[one].tolist()),
                _one_way(hits[one] / np.maximum(totals, 1), shares[one, 0]),
            )
            for one in passing[np.argsort(-gains[passing].max(axis=1), kind="stable")].tolist()
            if self._recurs(runs[best[one]], hits[one], totals, shares[one, 1] * least_ratio**0.5)
        ]
        return tuple(sorted(found, key=lambda season: bool(season.doubt)))

    def _occurrences(self, run: tuple[int, ...]) -> list[np.ndarray]:
        """For each time that the data meets a run, the places of its months."""
        places = np.flatnonzero(np.isin(self.of_year, run))
        years = (self.months[places].astype(int) - run[0]) // 12
        return [places[years == year] for year in np.unique(years)]

    def _recurs(
        self, run: tuple[int, ...], hits: np.ndarray, totals: np.ndarray, least: float
    ) -> bool:
        """Whether the share is above `least` every time that the data holds the whole run."""
        whole = (places for places in self._occurrences(run) if len(places) == len(run))
        return all(hits[places].sum() > least * totals[places].sum() for places in whole)

    def _latest(self, run: tuple[int, ...]) -> str:
        """The latest of a run's longest occurrences, as a period for `segments`."""
        first, last = self.months[max(reversed(self._occurrences(run)), key=len)[[0, -1]]]
        return str(first) if first == last else f"{first}..{last}"


def _one_way(shares: np.ndarray, in_season: float) -> str:
    """A peak at one end of the data, with next to nothing at the other, may be no season."""
    first, last = shares[[0, -1]] / in_season
    if first < _HARDLY_ANY and last > 0.5:
        return "launch"
    return "withdrawal" if last < _HARDLY_ANY and first > 0.5 else ""
