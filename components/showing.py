"""Open the dashboard on data from a notebook or a script."""

import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from ..core.export.cells import as_file
from ..core.ground.signatures import accepts
from ..core.reading import ReadSettings
from ..service.storage.folder import default_folder
from .background_server import BackgroundServer

_server_for = cache(BackgroundServer)


@dataclass(frozen=True, repr=False)
class Dashboard:
    """A dashboard that runs until the program ends. Its `link` signs a browser in."""

    link: str

    def __repr__(self) -> str:
        return f"Rule Atlas is at {self.link}"

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.link)}" target="_blank">Open Rule Atlas</a>'


@accepts(ReadSettings)
def show(
    source: Any,
    name: str = "",
    data_dir: str | os.PathLike[str] | None = None,
    wait: bool | None = None,
    **settings: Any,
) -> Dashboard:
    """Open the dashboard on some data. A copy goes into the Library, so that notes are kept.

    Parameters
    ----------
    source : anything that `read` takes
        The data.
    name : str, optional
        What the Library calls it.
    data_dir : path, optional
        The data folder. By default it is that of `ruleatlas serve`.
    wait : bool, optional
        Whether to serve until Ctrl-C before returning. By default a script does, and a notebook
        or a prompt does not.

    Returns
    -------
    Dashboard
        Its `link` opens the dashboard, which a desktop's browser is sent to at once.

    Examples
    --------
    >>> show(pandas.read_csv("orders.csv"), name="Orders")  # doctest: +SKIP
    """
    checked = ReadSettings(**settings)
    server = _server_for(Path(data_dir or default_folder()).resolve())
    datasets, library = server.store.datasets, server.store.library
    with tempfile.TemporaryDirectory() as folder:
        file, needed = as_file(source, checked, Path(folder))
        with file.open("rb") as stream:
            dataset = datasets.add(name or file.name, stream, file.stat().st_size).id
    if names := checked.item_names and Path(checked.item_names):
        with names.open("rb") as stream:
            kept = datasets.attach(dataset, names.name, stream, names.stat().st_size)
        needed["item_names"] = kept.id
    library.settings.change(dataset, {key: getattr(checked, key) for key in settings} | needed)
    address = library.opening(dataset)
    server.open(address)
    dashboard = Dashboard(server.link(address))
    if not _is_interactive() if wait is None else wait:
        print(f"{dashboard} (Ctrl-C stops it)", flush=True)
        with suppress(KeyboardInterrupt):
            server.wait()
    return dashboard


def _is_interactive() -> bool:
    shells = {"IPython", "marimo"} & sys.modules.keys()
    return bool(hasattr(sys, "ps1") or sys.flags.interactive or shells)
