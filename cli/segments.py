"""The `segments` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ..core import Clusters
from ..core.pipeline import LABEL
from ..core.pipeline.defaults import resolve
from ..core.pipeline.findings import SEGMENTS
from ..core.summaries.clusters import ClusteringSummary, summarise
from ..core.summaries.segments import DifferenceSection, segment_sections
from .findings import top_option
from .options import command_for, given
from .output import print_json, print_table, printable
from .steps import run_command


@command_for(SEGMENTS, offers_themes=True)
@top_option
def segments(file: Path, as_json: bool, top: int, **options: Any) -> None:
    """Say which rules, themes and items really differ between two segments of FILE."""
    (*_, clusters, found), notices = run_command(SEGMENTS, file, options)
    themes = cluster_summaries(clusters, options) if found.clusters else ()
    sections = segment_sections(found, top, [theme.title for theme in themes])
    if as_json:
        records = {part.key: [one.fields() for one in part.entries] for part in sections}
        for record in records["clusters"]:
            record["label"] = themes[record["cluster"] - 1].label.leading
        facts = ("by", "names", "sizes", "summary", "tested", "differing")
        return print_json(
            {**records, **{key: getattr(found, key) for key in facts}, "notices": notices}
        )
    click.echo(printable(found.summary))
    print_sections(sections)


def cluster_summaries(clusters: Clusters, options: dict[str, Any]) -> ClusteringSummary:
    """With the titles that `cluster` would print."""
    return summarise(clusters, LABEL.run(clusters, resolve(given(options), clusters.rules.data)))


def print_sections(sections: Iterable[DifferenceSection]) -> None:
    for part in sections:
        heading = f"{part.title}: {len(part.entries):,} of {part.total:,}"
        lines = ([f"{one.title}: {one.fields()['sentence']}"] for one in part.entries)
        print_table([heading], lines, text_column=0)
