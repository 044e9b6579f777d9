"""The `objects` command."""

import click


@click.command
def objects() -> None:
    """Find value clusters, object clusters and their rules in FILE."""
