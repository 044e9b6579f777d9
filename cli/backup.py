"""The command that copies the data folder."""

from pathlib import Path

import click


@click.command
@click.argument("target", type=click.Path(path_type=Path))
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to copy. Default: $RULEATLAS_DATA_DIR, or ~/.ruleatlas.",
)
def backup(target: Path, data_dir: Path | None) -> None:
    """Copy the dashboard's uploads and saved work to a new folder, also while it runs."""
    # Imported here, since the other commands need none of the service.
    from ..service.jobs.settings import refuse_windows
    from ..service.storage.backup import back_up
    from ..service.storage.folder import DataFolder, default_folder

    refuse_windows()
    back_up(DataFolder(data_dir or default_folder()), target)
    click.echo(f"The backup is in {target}. To use it, start the server with that as --data-dir.")
