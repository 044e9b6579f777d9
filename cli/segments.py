"""The `segments` command."""

from pathlib import Path
from typing import Any

import click

from ..core.pipeline.findings import SEGMENTS
from ..core.segment_comparison.comparing import KINDS
from .findings import top_option
from .options import command_for
from .output import print_json, print_table, printable
from .steps import run_command


@command_for(SEGMENTS, offers_themes=True)
@top_option
def segments(file: Path, as_json: bool, top: int, **options: Any) -> None:
    """Say which rules, clusters and items really differ between two segments of FILE."""
    (*_, clusters, found), notices = run_command(SEGMENTS, file, options)
    records = {kind: list(map(found.record, getattr(found, kind)[:top])) for kind in KINDS}
    labels = clusters.label("distinctive") if found.clusters else ()
    for record in records["clusters"]:
        record["label"] = labels[record["cluster"]].leading
        record["cluster"] += 1
        record["sentence"] = f"{', '.join(record['label'])}: {record['sentence']}"
    if as_json:
        facts = ("by", "names", "sizes", "summary", "tested", "differing")
        return print_json(
            {**records, **{key: getattr(found, key) for key in facts}, "notices": notices}
        )
    click.echo(printable(found.summary))
    for kind, listed in records.items():
        heading = f"{kind.title()}: {len(listed):,} of {found.differing[kind]:,}"
        print_table([heading], ([record["sentence"]] for record in listed), text_column=0)
