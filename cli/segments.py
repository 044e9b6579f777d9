"""The `segments` command."""

import click


@click.command
def segments() -> None:
    """Find the rules whose strength differs between two segments of FILE."""
