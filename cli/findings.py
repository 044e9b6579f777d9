"""The `findings` command."""

import click


@click.command
def findings() -> None:
    """Say which few rules of FILE hold beyond chance."""
