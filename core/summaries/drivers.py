"""What a reader is told of an outcome's drivers."""

from dataclasses import dataclass
from typing import Any

from ..finding_search.finding import percent, times
from ..ground.notices import why_empty
from ..ground.phrases import counted
from ..tables.drivers import Driver, Drivers
from ..tables.rates import ColumnRates, Rate

HELD_OUT = (
    "Each row counts for the first driver that it meets. A search flatters its own rules, so each "
    "rate is lowered by what repeats of the search lost on rows that they had not seen. "
    "None of this shows that one thing causes another."
)


@dataclass(frozen=True)
class DriverSummary:
    """One driver. It `holds` if its held-out rate lies clearly above the table's."""

    number: int
    driver: Driver
    title: str
    sentence: str
    holds: bool
    evidence: tuple[tuple[str, Rate], ...]  # which rows, and the rate in them

    @property
    def rate(self) -> Rate:
        """The rate to show: the held-out one, if there is any."""
        return self.driver.held_out if self.driver.held_out.rows else self.driver.counted


@dataclass(frozen=True)
class DriversSummary:
    title: str
    outcome: str
    lead: str
    overall: Rate
    drivers: tuple[DriverSummary, ...]
    rest: str  # of the rows that meet no driver
    columns: tuple[ColumnRates, ...]  # those that beat chance, the strongest first
    other_columns: str

    @property
    def holding(self) -> list[DriverSummary]:
        return [one for one in self.drivers if one.holds]

    @property
    def leading(self) -> tuple[DriverSummary, ...]:
        """The list up to the last driver that holds. Each counts only rows that are left."""
        return self.drivers[: self.holding[-1].number if self.holding else 0]

    @property
    def weak(self) -> tuple[DriverSummary, ...]:
        return self.drivers[len(self.leading) :]

    def fields(self) -> dict[str, Any]:
        """Plain values under their public names."""
        drivers = [
            {**one.driver.to_dict(), "holds": one.holds, "sentence": one.sentence}
            | {"rate": one.driver.held_out.share, "interval": one.driver.held_out.interval}
            for one in self.drivers
        ]
        along = [
            {"column": one.column, "strength": one.strength, "likely_leak": one.is_leak}
            | {
                "rates": [
                    {**condition.to_dict(), "rows": rate.rows, "hits": rate.hits}
                    for condition, rate in zip(one.conditions, one.rates, strict=True)
                ]
            }
            for one in self.columns
        ]
        return {"drivers": drivers, "columns": along}


def summarise_drivers(found: Drivers) -> DriversSummary:
    drivers = tuple(_summary(found, number, one) for number, one in enumerate(found, 1))
    overall, outcome = found.overall, found.outcome
    lead = (
        f"Of {counted(overall.rows, 'row')}, {outcome} in {overall.hits:,}: "
        f"a rate of {percent(overall.share)}."
    )
    if count := max((one.number for one in drivers if one.holds), default=0):
        caught = sum((one.driver.counted for one in drivers[:count]), Rate(0, 0))
        subject = "One driver picks" if count == 1 else f"The {count} drivers pick"
        lead += (
            f" {subject} out "
            f"{percent(caught.rows / overall.rows)} of the rows, and with them "
            f"{percent(caught.hits / overall.hits)} of those cases."
        )
    elif drivers:
        lead += " No rule stays clearly above that on rows that the search did not see."
    else:
        lead += f" {why_empty(found.notices)}"
    rest = ""
    if drivers and found.rest.rows:
        rest = (
            f"In the {counted(found.rest.rows, 'row')} that meet no rule, the rate is "
            f"{percent(found.rest.share)}."
        )
    clear = tuple(one for one in found.columns if one.beats_chance)
    flat = len(found.columns) - len(clear)
    others = (
        f"Along {counted(flat, 'other column')}, chance could explain the gaps." if flat else ""
    )
    return DriversSummary(
        f"What drives {outcome.name}", outcome.name, lead, overall, drivers, rest, clear, others
    )


def interval_text(rate: Rate) -> str:
    return "{:.0%} to {:.0%}".format(*rate.interval)


def _summary(found: Drivers, number: int, driver: Driver) -> DriverSummary:
    held, own, usual = driver.held_out, driver.counted, found.overall.share
    rows = f"these {own.rows:,} {'rows' if number == 1 else 'further rows'}"
    holds = held.interval[0] > usual
    if not held.rows:
        sentence = (
            f"Of {rows}, {found.outcome} in {own.hits:,}. "
            "The search does not find this rule again when some rows are held out."
        )
    elif holds:
        sentence = (
            f"In {rows} the rate is {percent(held.share)}: "
            f"{times(held.share / usual)} times the usual one. "
            f"They hold {percent(own.hits / found.overall.hits)} of all cases."
        )
    else:
        sentence = (
            f"In {rows} the rate is {percent(held.share)}: above that of the "
            "rows that are left, but not clearly above the usual one."
        )
    evidence = [("Its rows, counted in the table", own)]
    if held.rows:
        evidence.append(("Five repeats of the search, added up: rows that they saw", driver.seen))
        evidence.append(("The same repeats: rows that were held out", driver.unseen))
    if driver.alone != own:
        evidence.append(("With the rows that earlier drivers took", driver.alone))
    if len(driver.conditions) > 1:
        pairs = zip(driver.conditions, driver.without_each, strict=True)
        evidence += [(f"Without “{condition}”", rate) for condition, rate in pairs]
    return DriverSummary(number, driver, str(driver), sentence, holds, tuple(evidence))
