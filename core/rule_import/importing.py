"""Reading rules, with or without their transactions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..compiled.kernels import in_threads, thread_count
from ..data.itemsets import JOINER, lengths, used_items
from ..data.rules import Rules, Stage, Thresholds
from ..data.sets.group_bits import GroupBits
from ..data.transactions import Account, Transactions
from ..ground.errors import InputError
from ..ground.phrases import counted, quoted
from ..ground.progress import report
from ..ground.settings import Settings, setting
from ..ground.signatures import accepts, takes
from ..mining.thresholds import support_for
from ..reading import read
from ..reading.formats.json_records import JSON
from ..reading.formats.rule_signs import PMML
from ..reading.formats.sources import read_cells
from ..reading.formats.streams import OLD_WORKBOOK, PARQUET, WORKBOOK, unpacked
from ..reading.log import ReadingLog
from ..reading.settings import ReadSettings
from .arranging import Arranged, arrange
from .counting import stated_counts
from .listing import Listing
from .pmml import from_pmml
from .tables import from_cells, text_cells


@dataclass(frozen=True)
class RulesFileSettings(ReadSettings):
    transaction_count: int | None = setting(
        int,
        None,
        "Transactions behind the rules",
        "For a file of rules that gives only rounded shares.",
        bounds=(1, 2**31 - 1),
    )


@dataclass(frozen=True)
class RecountSettings(Settings):
    rules_from: str | None = setting(
        Path,
        None,
        "Import rules",
        "Rules from arules, mlxtend or PMML, counted on these transactions in place of mining.",
    )


@accepts(RulesFileSettings)
def read_rules(source: Any, data: Any = None, **settings: Any) -> Rules:
    """Read rules that arules, mlxtend, a PMML producer or Rule Atlas wrote.

    Parameters
    ----------
    source : path or data frame
        The rules.
    data : anything that `read` takes, optional
        Count the rules afresh on these. Otherwise they keep the file's figures.

    Returns
    -------
    Rules

    Examples
    --------
    >>> listed = [{"lhs": "tea", "rhs": "jam", "support": 0.4, "confidence": 0.8, "lift": 1.6}]
    >>> read_rules(listed, transaction_count=10)[0]
    Rule(antecedent=('tea',), consequent=('jam',), n=10, n_a=5, n_b=5, n_ab=4)
    """
    checked, notes = RulesFileSettings(**settings), ReadingLog()
    if data is not None and not isinstance(data, Transactions):
        data = read(data)
    known = () if data is None else data.items
    listing = _listing(source, replace(checked, rules_only=False), known, notes)
    report("Sorting rules")
    if data is None:
        return _as_stated(listing, checked.transaction_count, notes)
    return _recounted(listing, data, notes)


@takes(RecountSettings)
def recount(data: Transactions, settings: RecountSettings) -> Rules:
    """Count the rules in the file `rules_from` on these transactions, in place of mining.

    Parameters
    ----------
    data : Transactions
        The transactions to count on.

    Returns
    -------
    Rules

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from ruleatlas.core import mine, read, write_rules
    >>> write_rules(mine(read([["tea", "jam"]])), path := mkdtemp() + "/rules.csv")
    >>> recount(read([["tea", "jam"], ["tea"], ["tea"]]), rules_from=path)[1]
    Rule(antecedent=('tea',), consequent=('jam',), n=3, n_a=3, n_b=1, n_ab=1)
    """
    return read_rules(settings.rules_from, data)


def _listing(
    source: Any, settings: ReadSettings, known: Sequence[str], notes: ReadingLog
) -> Listing:
    if isinstance(source, str | os.PathLike):
        with unpacked(Path(source), settings.sheet, notes) as content:
            if not content.starts_with(WORKBOOK, OLD_WORKBOOK, PARQUET):
                blocks, head = content.text(settings.encoding, notes)
                if PMML.match(head):
                    notes.format = "PMML"
                    return from_pmml(blocks)
                if not JSON.match(head):
                    notes.format = "text"
                    cells = text_cells(blocks, head, settings, notes)
                    return from_cells(cells, settings, known, notes)
    return from_cells(read_cells(source, settings, notes), settings, known, notes)


def _as_stated(listing: Listing, given_n: int | None, notes: ReadingLog) -> Rules:
    items = tuple(sorted({name.strip() for name in set().union(*listing.sides)} - {""}))
    arranged = arrange(listing, items, notes)
    _refuse_conflicts(listing, arranged)
    n, counts = stated_counts(partial(_whole_figure, listing, arranged.listed), given_n, notes)
    summary = f"Rules{_from(listing)}, without their {counted(n, 'transaction')}"
    data = Transactions(
        items,
        np.zeros(1, np.int64),
        np.empty(0, np.int32),
        layout="table" if all("=" in item for item in items) else "basket",
        account=Account(summary, notes.format),
    )
    notes.say(
        f"These rules came{_from(listing)} without their transactions, so they cannot be tested "
        "against chance or traced to transactions."
    )
    return _rules(data, arranged, counts, n, notes)


def _refuse_conflicts(listing: Listing, arranged: Arranged) -> None:
    """Otherwise the order of the rows would decide which figures a rule has."""
    if not arranged.repeats.size:
        return
    for values in map(listing.figure, ("n_ab", "n_a", "n_b", "support", "confidence", "lift")):
        if values is None:
            continue
        again, kept = values[arranged.repeats]
        is_same = np.isclose(again, kept, rtol=1e-9, atol=0, equal_nan=True)
        if not is_same.all():
            row = arranged.repeats[0, is_same.argmin()]
            sides = (
                JOINER.join(listing.sides[side[row]]) for side in (listing.left, listing.right)
            )
            raise InputError(
                f"The rule {quoted([' ⇒ '.join(sides)])} is listed again with other figures. "
                "Export whole rules from one set of transactions, or open the transactions and "
                "import the rules there."
            )


def _whole_figure(listing: Listing, rows: np.ndarray, role: str) -> np.ndarray | None:
    values = listing.figure(role)
    return None if values is None or not np.isfinite(values[rows]).all() else values[rows]


def _recounted(listing: Listing, data: Transactions, notes: ReadingLog) -> Rules:
    arranged = arrange(listing, data.items, notes)
    itemsets = arranged.itemsets
    bits = GroupBits(data, used_items(itemsets, len(data.items)), [np.arange(len(data))])
    tasks = np.array_split(itemsets, thread_count())
    by_itemset = np.concatenate(list(in_threads(bits.count_by_group, tasks, "Counting the rules")))
    counts = by_itemset[:, 0].astype(np.int64)[arranged.sides]
    notes.say(f"Imported the rules{_from(listing)}, and counted them on these transactions.")
    return _rules(data, arranged, counts, len(data), notes)


def _from(listing: Listing) -> str:
    return f" from {listing.origin}" if listing.origin else ""


def _rules(
    data: Transactions, arranged: Arranged, counts: np.ndarray, n: int, notes: ReadingLog
) -> Rules:
    """The thresholds are the highest that all the rules meet."""
    occurs = counts[2] > 0
    if not occurs.any():
        raise InputError("No transaction holds any of the rules. Check that they belong together.")
    notes.left_out(np.count_nonzero(~occurs), "rule", " that no transaction holds")
    left, right, whole = (column[occurs] for column in arranged.sides)
    n_a, n_b, n_ab = (column[occurs] for column in counts)
    fewest = int(n_ab.min())
    confidence = float((10_000 * n_ab // n_a).min() / 10_000)
    longest = int(lengths(arranged.itemsets)[whole].max())
    return Rules(
        data,
        arranged.itemsets,
        *(left, right, whole),
        *(n_a, n_b, n_ab),
        thresholds=Thresholds(support_for(fewest, n), fewest, confidence, longest),
        funnel=(Stage("imported", len(n_ab)),),
        notices=tuple(notes.notices),
        stated_n=None if len(data) else n,
    )
