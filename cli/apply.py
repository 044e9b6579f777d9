"""The `apply` command."""

import warnings
from pathlib import Path
from typing import Any

import click

from ..core.applying.assignment import assignment_table
from ..core.applying.matching import match_table
from ..core.applying.new_data import NewData, UnlikeDataWarning
from ..core.applying.suggesting import suggestion_table
from ..core.data.wording import noun_for
from ..core.evidence.suggestions import UNTHINNED
from ..core.export import write
from ..core.ground.phrases import counted
from ..core.pipeline import LABEL, REGROUP, SELECT
from ..core.pipeline.themes import Themes
from ..core.tables.drivers import drivers
from .exporting import output_option
from .options import command_for, given
from .output import print_json, print_notices, progress_bar
from .steps import run_command

_GIVES = {
    "themes": "each basket's or row's theme",
    "drivers": "each row's driver of --outcome",
    "suggestions": "the items to suggest for each basket",
    "rules": "each rule that applies to a basket",
}


@command_for(LABEL, offers_themes=True)
@click.option(
    "--to",
    multiple=True,
    type=click.Path(path_type=Path),
    help="The new data: a file or a folder. Can be repeated. Default: FILE itself.",
)
@click.option(
    "--give",
    type=click.Choice(list(_GIVES)),
    default="themes",
    help=f"What to write: {'; '.join(_GIVES.values())}. Default: themes.",
)
@click.option(
    "--top", type=click.IntRange(1), default=3, help="The most suggestions per basket. Default: 3."
)
@output_option("the result", required=True)
def apply(
    file: Path,
    as_json: bool,
    to: tuple[Path, ...],
    give: str,
    top: int,
    output: Path,
    **options: Any,
) -> None:
    """Apply what is found in FILE to new data, and write a table for other programs."""
    options = given(options)
    if give == "suggestions":
        options = UNTHINNED | options
    last = {"themes": LABEL, "drivers": REGROUP}.get(give, SELECT)
    results, notices = run_command(last, file, options)
    found = fit = results[-1]
    if give == "drivers":
        found = drivers(fit, outcome=options.get("outcome"))
    elif give == "themes":
        found = Themes(*results[-2:])
        fit = found.clusters.rules.data
    else:
        fit = found.data
    with progress_bar(), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", UnlikeDataWarning)
        new = NewData.of(fit, to or fit, options)
        if give == "suggestions":
            table, _ = suggestion_table(found, new, top)
        else:
            table = match_table(found, new) if give == "rules" else assignment_table(found, new)
        write(table, output)
    later = [*(found.notices if give == "drivers" else ()), *(str(w.message) for w in warned)]
    print_notices(later)
    if as_json:
        counts = {"transactions": len(new), "rows": table.row_count}
        return print_json({**counts, "notices": [*notices, *later]})
    size = counted(len(new), noun_for(fit))
    click.echo(f"Wrote {counted(table.row_count, 'row')} about {size} to {output}.")
