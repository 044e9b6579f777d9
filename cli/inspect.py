"""The `inspect` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..core.data.wording import noun_for
from ..core.pipeline import READ
from ..core.summaries.reading import reading_summary
from .options import command_for
from .output import print_json, print_table, printable
from .steps import ROWS_SHOWN, run_command


@command_for(READ)
def inspect(file: Path, as_json: bool, **options: Any) -> None:
    """Say how FILE is read, and count its items."""
    (data,), notices = run_command(READ, file, options)
    account = data.account
    counts = dict(zip(data.items, data.item_counts.tolist(), strict=True))
    if as_json:
        fields = {"layout": data.layout, "transactions": len(data), "items": counts}
        return print_json({**fields, **asdict(account), "notices": notices})
    nouns = f"{noun_for(data)}s"
    lines = [f"{reading_summary(data)}; {len(counts):,} items"]
    lines += [f"  {role}: {names}" for role, names in account.columns_by_role(ROWS_SHOWN).items()]
    lines += ["First rows:", *(f"  {' | '.join(row[:8])}" for row in account.first_rows[:3])]
    firsts = (data.transaction(index)[:8] for index in range(min(len(data), 3)))
    lines += [f"The items of the first {nouns}:", *(f"  {', '.join(items)}" for items in firsts)]
    click.echo("\n".join(map(printable, lines)))
    commonest = data.commonest(ROWS_SHOWN)
    rows = ([item, f"{counts[item]:,}", f"{counts[item] / len(data):.1%}"] for item in commonest)
    print_table(["Commonest items", nouns.capitalize(), "Share"], rows, text_column=0)
