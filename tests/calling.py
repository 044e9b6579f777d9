"""The requests that the dashboard's own scripts make, for tests that need no browser."""

import io
import json

import pytest
from flask import Flask
from flask.testing import FlaskClient

from ruleatlas.components import reopening
from ruleatlas.components.pages.library.forms import form_part
from ruleatlas.components.view import View
from tests.processes import COOKIE, TOKEN

CALLBACKS, DRAWING = "_dash-update-component", "drawing"
BASKETS = b"bread,butter\n" * 12 + b"tea,lemon,honey\n" * 9 + b"tea,lemon\nbread,butter,jam\n" * 5


class SignedInClient(FlaskClient):
    def __init__(self, *arguments, use_cookies=True, **named):
        super().__init__(*arguments, use_cookies=use_cookies, **named)
        if use_cookies:
            self.set_cookie(*COOKIE)


@pytest.fixture(scope="session", autouse=True)
def signed_in():
    """Test clients are signed in to every app that was not given a token of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEATLAS_TOKEN", TOKEN)
        patch.setattr(Flask, "test_client_class", SignedInClient)
        yield


def pressing(action, target, text=""):
    """The body that presses a button on the Library page."""

    def part(name, prop, **value):
        return {"id": form_part(name, action, target), "property": prop, **value}

    def pattern(name):
        wanted = form_part(name, ["MATCH"], ["MATCH"])
        return json.dumps(wanted, sort_keys=True, separators=(",", ":"))

    return {
        "output": f"..{pattern('done')}.data...{pattern('fault')}.children..",
        "outputs": [part("done", "data"), part("fault", "children")],
        "inputs": [part("button", "n_clicks", value=1)],
        "state": [
            part("text", "value", value=text),
            part("button", "id", value=form_part("button", action, target)),
        ],
    }


def add(store, name="breakfast.csv", content=BASKETS):
    return store.datasets.add(name, io.BytesIO(content), len(content)).id


def save(store, name, address):
    return reopening.save(store, View.parse(address), name, patience=300)
