"""What the Library's forms do. Each returns the address to show next, or None to stay."""

import time
from collections.abc import Callable
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, no_update

from ....core import AtlasError
from ....service.store import Store
from ...reopening import move_to_newest, save
from ...view import View
from .forms import form_part


def _save(store: Store, address: str, name: str) -> str:
    view, _ = View.parse(address).usable()
    return view.on("library").link(manage=save(store, view, name).id)


def _move(store: Store, analysis_id: str, _text: str) -> None:
    move_to_newest(store, store.library.analyses.get(analysis_id))


def _delete_version(store: Store, version: str, _text: str) -> str:
    store.library.delete_version(store.datasets.get(version))
    return "library"


def _share(store: Store, analysis_id: str, reader: str) -> None:
    store.library.links.make(store.library.analyses.get(analysis_id), reader)


def _delete_analysis(store: Store, analysis_id: str, _text: str) -> None:
    store.library.delete_analysis(analysis_id)


def _delete_dataset(store: Store, dataset: str, _text: str) -> str:
    store.library.delete_dataset(dataset)
    return "library"  # the address may have named the dataset


_ACTIONS: dict[str, Callable[[Store, str, str], str | None]] = {
    "save": _save,
    "move": _move,
    "share": _share,
    "revoke": lambda store, secret, _: store.library.links.revoke(secret),
    "rename analysis": lambda store, key, name: store.library.analyses.rename(key, name),
    "rename dataset": lambda store, key, name: store.datasets.rename(key, name),
    "delete analysis": _delete_analysis,
    "delete version": _delete_version,
    "delete dataset": _delete_dataset,
}


def register(app: Dash, store: Store) -> None:
    field, button, fault, done = (
        form_part(part, MATCH, MATCH) for part in ("text", "button", "fault", "done")
    )
    app.clientside_callback(
        ClientsideFunction("library", "done"), Input(done, "data"), prevent_initial_call=True
    )

    @app.callback(
        Output(done, "data"),
        Output(fault, "children"),
        Input(button, "n_clicks"),
        State(field, "value"),
        State(button, "id"),
        prevent_initial_call=True,
    )
    def act(clicks: int | None, text: str | None, form: dict[str, str]) -> tuple[Any, Any]:
        if not clicks:
            return no_update, no_update
        try:
            address = _ACTIONS[form["does"]](store, form["to"], text or "")
        except AtlasError as error:
            return {"failed": time.time()}, str(error)
        except OSError as error:
            return {"failed": time.time()}, f"Nothing was saved: {error.strerror}."
        return {"address": address}, None
