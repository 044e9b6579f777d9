"""Adding newer data to a dataset. upload.js sends the files, and then asks for the version."""

from contextlib import suppress
from functools import partial
from typing import Any

from dash import Dash, html
from flask import request, send_file
from flask.typing import ResponseReturnValue

from ....core import AtlasError, InputError, Transactions
from ....core.pipeline import CLUSTER, READ, REGROUP, Step
from ....core.pipeline.recording import carried_settings
from ....core.theme_search.continuing import write_themes
from ....service.access.guard import plain
from ....service.storage.datasets import MAX_UPLOAD_BYTES, Dataset, first_version
from ....service.store import Store, Unfinished
from ...analysis import Analysis
from ...page_words import for_page
from ...request_fields import request_field
from ...view import View
from ...widgets import button_link, panel
from .datasets import version_list

_THEMES_ROUTE = "earlier-themes.json"
_PATIENCE = 2  # seconds, after which the browser asks again


def versions_panel(analysis: Analysis) -> html.Section:
    """For the Data page."""
    view, datasets = analysis.view, analysis.store.datasets
    dataset, versions = datasets.get(view["dataset"]), datasets.versions(view["dataset"])
    data: dict[str, Any] = {"data-dataset": dataset.id, "data-limit": MAX_UPLOAD_BYTES}
    buttons: list[Any] = [
        html.Button("Add newer data…", id="add-newer", className="button quiet", **data)
    ]
    if dataset.added:
        buttons.append(
            button_link("What changed", view.on("segments").link(show="changes"), quiet=True)
        )
    return panel(
        "Newer data",
        "Add a fuller export, or further files. What is in both counts once. The reading, names "
        "and notes carry over, and earlier versions stay.",
        version_list(versions, dataset.id) if versions[1:] else None,
        html.Div(buttons, className="row"),
        html.Div(id="newer-status", className="upload-status", role="status"),
    )


def earlier_themes_link(analysis: Analysis) -> html.P | None:
    """For the recipes, which name this file though the user never had it."""
    if analysis.store.read_only or not (file := analysis.view["earlier_themes"]):
        return None
    link = html.A(analysis.file_name(file), href=f"{_THEMES_ROUTE}?id={file}", download="")
    return html.P(
        ["The themes continue from the earlier ones, so put ", link, " there too."],
        className="note",
    )


def add_newer(store: Store, view: View, files: list[str], patience: float = _PATIENCE) -> View:
    """Add some attachments to a dataset's newest version, and give the view of the result.

    Raises `Unfinished` while a job is at work; asking again goes on from there. Until the files
    have been read, the new version is only a trial, which no list shows.
    """
    earlier = store.datasets.versions(view["dataset"])[-1]
    view = View.parse(view.without().link(dataset=earlier.id, saved=None, snapshot=None))
    if earlier.added[-1:] == (tuple(files),):  # the answer to an earlier call was lost
        return view
    _refuse_known(store, earlier, files)
    before = Analysis(store, view, patience)
    data = _result(before, READ)
    settings = carried_settings(before) | {"earlier_themes": _themes_file(before, patience)}
    trial = store.library.try_version(earlier, files, settings)
    after = Analysis(store, View.parse(before.view.link(dataset=trial.id)), patience)
    try:
        _refuse_unchanged(data, _result(after, READ))
    except AtlasError:
        store.library.discard_version(trial)
        raise
    store.datasets.keep_version(trial)
    return after.view


def _themes_file(shown: Analysis, patience: float) -> str | None:
    """Store the themes from which the newer ones continue: the view's, or else the usual ones."""
    store, dataset = shown.store, shown.store.datasets.get(shown.view["dataset"])
    for analysis in (shown, Analysis(store, View("clusters", {"dataset": [dataset.id]}), patience)):
        with suppress(AtlasError):  # it has none
            _result(analysis, REGROUP)
            if analysis.options.get("algorithm") == "themes" and (
                found := _result(analysis, CLUSTER)
            ):
                name = f"themes-{dataset.number}.json"
                return store.library.attach(dataset.id, name, partial(write_themes, found))
    return None


def _result(analysis: Analysis, step: Step) -> Any:
    """A job that has stopped is an error here, and only one that is at work is `Unfinished`."""
    try:
        return analysis.fetch(step)
    except Unfinished as unfinished:
        if unfinished.job.is_active:
            raise
        raise InputError(unfinished.job.message or "The job was cancelled.") from None


def _refuse_known(store: Store, earlier: Dataset, files: list[str]) -> None:
    if not files:
        raise InputError("Choose a file.")
    for file in map(store.datasets.get, files):
        if first_version(file.id) != first_version(earlier.id) or file.added or "-" not in file.id:
            raise InputError(f"{file.name} was not uploaded for this dataset.")
        if any(file.id in added for added in earlier.added):
            raise InputError(f"{file.name} is part of this dataset already.")


def _refuse_unchanged(before: Transactions, after: Transactions) -> None:
    is_same = len(before) == len(after) and before.items == after.items
    if is_same and (before.item_counts == after.item_counts).all():
        raise InputError("It holds nothing that the dataset does not have already.")


def register(app: Dash, store: Store) -> None:
    @app.server.get(f"/{_THEMES_ROUTE}")
    def earlier_themes() -> ResponseReturnValue:
        try:
            file = store.datasets.get(request.args.get("id"))
        except InputError as error:
            return plain(str(error), 404)
        return send_file(file.path, "application/json", True, file.file_name)

    @app.server.post("/newer-data")
    def newer_data() -> dict[str, Any]:
        view, _ = View.parse(request_field("address", str)).usable()
        try:
            view = add_newer(store, view, list(map(str, request_field("files", list))))
        except Unfinished as unfinished:
            return {"stage": unfinished.job.message or "Waiting for its turn"}
        except AtlasError as error:
            return {"error": f"The data was not added. {for_page(str(error))}"}
        except OSError as error:
            return {"error": f"The data was not added: {error.strerror}."}
        return {
            "address": view.on(store.datasets.get(view["dataset"]).first_page).link(added="true")
        }
