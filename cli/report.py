"""The `report` command."""

import click


@click.command
def report() -> None:
    """Write one self-contained HTML report on FILE."""
