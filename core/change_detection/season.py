"""What the search for seasons gives, in figures and in words."""

from dataclasses import dataclass

import numpy as np

from ..data.transactions import Transactions
from ..finding_search.finding import percent
from ..ground.hooks import Plotted
from ..ground.phrases import counted

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
FEWEST_MONTHS = 4
_DOUBTS = {
    "launch": " It hardly occurs at the start of the data, so it may be a launch.",
    "withdrawal": " It hardly occurs at the end of the data, so it may have been withdrawn.",
}


@dataclass(frozen=True)
class Season:
    """The months of the year in which a theme or an item has a clearly larger share."""

    cluster: int | None  # numbered from 0
    item: str  # empty for a theme
    months: tuple[int, ...]  # in order, with January as 1
    period: str  # when it last was, such as 2011-09..2011-12
    hits: tuple[int, int]  # in these months, and in the others
    totals: tuple[int, int]
    doubt: str  # "launch" or "withdrawal" where it could also be that

    @property
    def name(self) -> str:
        first, last = (MONTH_NAMES[month - 1] for month in (self.months[0], self.months[-1]))
        link = "and" if len(self.months) == 2 else "to"
        return first if first == last else f"{first} {link} {last}"

    @property
    def shares(self) -> tuple[float, float]:
        return self.hits[0] / self.totals[0], self.hits[1] / self.totals[1]

    @property
    def parts(self) -> tuple[float, float]:
        """How much of it, and how much of everything, falls in these months."""
        return self.hits[0] / sum(self.hits), self.totals[0] / sum(self.totals)


@dataclass(frozen=True, eq=False, repr=False)
class Seasons(Plotted):
    """Themes by month, and what is seasonal.

    Attributes
    ----------
    months : tuple of str
        The months with 20 transactions or more, such as "2011-03".
    shares : numpy.ndarray
        A row per theme and a column per month: its share of the order lines, or for clusters
        and profiles of the transactions.
    of_themes, of_items : tuple of Season
        The seasons, the weightiest first. Each has a `name`, and `shares` in and out of season.

    Examples
    --------
    >>> seasons(read([["tea", "milk"], ["tea"]]))
    <Seasons: 0 months, 0 seasonal clusters, 0 seasonal items>
    """

    data: Transactions
    months: tuple[str, ...]
    shares: np.ndarray
    of_themes: tuple[Season, ...]
    of_items: tuple[Season, ...]
    group: str  # what the clusters are called
    theme_nouns: str  # what `shares` counts
    item_nouns: str
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        themes = counted(len(self.of_themes), f"seasonal {self.group}")
        items = counted(len(self.of_items), "seasonal item")
        return f"<Seasons: {counted(len(self.months), 'month')}, {themes}, {items}>"

    @property
    def has_enough_months(self) -> bool:
        """Whether a season was looked for."""
        return len(self.months) >= FEWEST_MONTHS

    @property
    def themes(self) -> dict[int | None, Season]:
        """The season of each theme that has one."""
        return {season.cluster: season for season in self.of_themes}

    def sentence(self, season: Season) -> str:
        """The figures behind a season."""
        if season.cluster is None:
            own, everything = season.parts
            figures = (
                f"{percent(own)} of its {sum(season.hits):,} {self.item_nouns}, "
                f"against {percent(everything)} of all"
            )
        else:
            inside, outside = map(percent, season.shares)
            figures = f"{inside} of all {self.theme_nouns}, against {outside} in the other months"
        return f"Peaks in {season.name}, with {figures}.{_DOUBTS.get(season.doubt, '')}"
