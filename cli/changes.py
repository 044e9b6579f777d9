"""The `changes` command."""

from typing import Any

import click

from ..core.pipeline.changes import CHANGES
from ..core.reading.several import files_of
from ..core.summaries.changes import change_fields, change_sections, recheck_summaries
from .findings import top_option
from .options import command_for
from .output import print_json, print_table, printable
from .segments import cluster_summaries, print_sections
from .steps import run_command


@command_for(CHANGES, offers_themes=True)
@top_option
def changes(file: Any, as_json: bool, top: int, **options: Any) -> None:
    """Say what changed in newer data: ruleatlas changes OLD NEW.

    NEW is a fuller export, a further file or a folder. Of a single file with dates, the last four
    weeks are compared with the time before.
    """
    if isinstance(file, tuple) and not options["earlier_files"]:
        options["earlier_files"] = len(files_of(file[:-1]))
    (*_, clusters, found), notices = run_command(CHANGES, file, options)
    themes = cluster_summaries(clusters, options) if found.themes else ()
    sections = change_sections(found, top, [theme.title for theme in themes])
    drivers = recheck_summaries(found)
    if as_json:
        new, earlier = found.compared.sizes
        return print_json(
            {
                **change_fields(sections),
                "drivers": [one.fields() for one in drivers],
                "totals": {part.key: part.total for part in sections},
                "transactions": {"new": new, "earlier": earlier},
                "summary": found.summary,
                "notices": notices,
            }
        )
    click.echo(printable(found.summary))
    lines = ([one.check.verdict, f"{one.title}. {one.check.sentence}"] for one in drivers)
    print_table(["Verdict", "Driver"], lines, text_column=1)
    print_sections(sections)
