"""What stands in for a result that is not there: progress, an error, or a cancelled job."""

import logging
import time
from collections.abc import Callable
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, ctx, html, no_update

from ..core import AtlasError
from ..service.jobs import OWN_FAULT, Job
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .view import View
from .widgets import button_link, empty_state


def or_status(analysis: Analysis, draw: Callable[[Analysis], Any]) -> Any:
    """Whatever `draw` gives, or the reason why it cannot."""
    try:
        return draw(analysis)
    except AtlasError as error:
        return _failure(analysis.view, str(error))
    except Unfinished as unfinished:
        job = unfinished.job
        if job.is_active:
            return _progress(job)
        if job.state == "failed":
            return _failure(analysis.view, job.message)
        again = dmc.Button("Run it again", id={"job": job.key, "action": "retry"})
        return empty_state("Cancelled", "Change a setting, or run the same job again.", again)
    except Exception:  # or the last page would stay on the screen as if it were this one
        logging.exception("A page failed")
        return _failure(analysis.view, OWN_FAULT)


def _progress(job: Job) -> html.Div:
    bar = dmc.Progress(
        value=max(100 * job.share_done, 4),
        animated=True,
        size="lg",
        w="min(26rem, 100%)",
        **{"aria-label": "Progress"},
    )
    cancel = dmc.Button("Cancel", id={"job": job.key, "action": "cancel"}, variant="default")
    stage = html.H2(f"{job.message or 'Waiting for its turn'}…")
    return html.Div([stage, bar, cancel], className="state working", role="status")


def _failure(view: View, message: str) -> html.Div:
    defaults = View(view.page, {}).link(dataset=view["dataset"])
    actions = [button_link("Reset the settings", defaults)] if defaults != view.link() else []
    if view.page != "data":
        actions.append(button_link("Go to Data", view.on("data").link(), quiet=bool(actions)))
    return empty_state("That did not work", message, *actions, kind="failed")


def register(app: Dash, store: Store) -> None:
    @app.callback(Output("refresh", "data"), Input({"job": ALL, "action": ALL}, "n_clicks"))
    def act(clicks: list[int | None]) -> Any:
        button: Any = ctx.triggered_id
        if not (button and any(clicks)):
            return no_update
        {"cancel": store.jobs.cancel, "retry": store.jobs.retry}[button["action"]](button["job"])
        return time.time()
