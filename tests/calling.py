"""The requests that the dashboard's own scripts make, for tests that need no browser."""

import io
import json

from ruleatlas.components.analysis import Analysis
from ruleatlas.components.pages.library.forms import form_part
from ruleatlas.components.reopening import rules_request
from ruleatlas.components.view import View

CALLBACKS, DRAWING = "_dash-update-component", "drawing"
BASKETS = b"bread,butter\n" * 12 + b"tea,lemon,honey\n" * 9 + b"tea,lemon\nbread,butter,jam\n" * 5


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
    analysis = Analysis(store, View.parse(address), patience=300)
    rules = analysis.fetch(analysis.rules_step)
    return store.library.save(name, address, rules_request(analysis.view), rules)
