"""What the `cluster` and `findings` commands print for a table."""

from typing import Any

import click

from ..core import Transactions
from ..core.finding_search.finding import percent
from ..core.summaries.drivers import HELD_OUT, interval_text, summarise_drivers
from ..core.summaries.profiles import summarise_profiles
from ..core.tables.drivers import Drivers
from ..core.tables.outcome import likely_outcome
from ..core.tables.profiles import Profiles
from .output import print_notices, print_table, printable

_COLUMNS = 6


def print_profiles(found: Profiles) -> None:
    summary = summarise_profiles(found)
    click.echo(printable(summary.lead))
    headings = ["Profile", "Rows", *([summary.outcome] if summary.outcome else []), "Conditions"]
    rows = [
        [
            str(one.index + 1),
            f"{one.rows:,}",
            *([percent(one.rate.share) if one.rate else ""] if summary.outcome else []),
            f"{one.title}. {one.often} {one.stability}",
        ]
        for one in summary.profiles
    ]
    print_table(headings, rows, text_column=len(headings) - 1)


def drivers_json(found: Drivers | None) -> dict[str, Any]:
    if found is None:
        return {}
    rate = {"rows": found.overall.rows, "hits": found.overall.hits}
    outcome = {**found.outcome.condition.to_dict(), **rate}
    return {"outcome": outcome, **summarise_drivers(found).fields(), "leaks": found.leaks}


def print_drivers(data: Transactions, found: Drivers | None) -> None:
    """Without an outcome, a table gets the offer of one."""
    if found is None:
        if likely := likely_outcome(data):
            print_notices([f"For what drives “{likely.item}”, give that as --outcome."])
        return
    summary = summarise_drivers(found)
    click.echo(printable(summary.lead))
    rows = [
        [
            str(one.number),
            one.title + ("" if one.holds else " (weak)"),
            f"{one.driver.counted.rows:,}",
            f"{one.driver.counted.hits:,}",
            f"{percent(held.share)} ({interval_text(held)})" if held.rows else "not found again",
        ]
        for one in summary.drivers
        for held in [one.driver.held_out]
    ]
    print_table(["", "Driver", "Rows", "Cases", "Held-out rate (95% interval)"], rows, 1)
    if rows:
        click.echo(printable(f"{summary.rest} {HELD_OUT}"))
    along = [
        [one.column, "; ".join(f"{name}: {percent(rate.share)}" for name, rate in one.named_rates)]
        for one in summary.columns[:_COLUMNS]
    ]
    print_table(["Column", "The rate along it"], along, text_column=1)
