"""The `suggest` command."""

import click


@click.command
def suggest() -> None:
    """Say what the rules of FILE suggest for a basket, and why."""
