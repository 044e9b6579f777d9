"""What stands in for a result that is not there: progress, an error, or a cancelled job."""

import logging
import time
from collections.abc import Callable
from typing import Any

import dash_mantine_components as dmc
from dash import ALL, Dash, Input, Output, ctx, dcc, html, no_update

from ..core import AtlasError
from ..service import warmup
from ..service.access.guests import open_to_guests
from ..service.storage.job_table import OWN_FAULT, Job
from ..service.store import Store, Unfinished
from .analysis import Analysis
from .view import View
from .widgets import button_link, empty_state


def or_status(analysis: Analysis, draw: Callable[[Analysis], Any]) -> Any:
    """Whatever `draw` gives, or the reason why it cannot."""
    try:
        return draw(analysis)
    except AtlasError as error:
        return _failure(analysis, str(error))
    except Unfinished as unfinished:
        return _job_status(analysis, unfinished.job)
    except Exception:  # or the last page would stay on the screen as if it were this one
        logging.exception("A page failed")
        return _failure(analysis, OWN_FAULT)


def job_button(job: Job, **look: Any) -> dmc.Button:
    """Cancels a job that is at work, and runs any other again."""
    text, action = ("Cancel", "cancel") if job.is_active else ("Run it again", "retry")
    return dmc.Button(text, id={"job": job.key, "action": action}, variant="default", **look)


def progress_bar(share_done: float, **look: Any) -> dmc.Progress:
    label: dict[str, Any] = {"aria-label": "Progress"}
    return dmc.Progress(value=max(100 * share_done, 4), animated=True, **look, **label)


def stage_of(job: Job) -> str:
    waiting = "Waiting for another long job to finish" if job.is_long else "Waiting for its turn"
    return f"{job.message or waiting}…"


def _job_status(analysis: Analysis, job: Job) -> html.Div:
    buttons = [] if analysis.store.read_only or job.state == "failed" else [job_button(job)]
    if job.state == "cancelled":
        return empty_state("Cancelled", "Change a setting, or run the same job again.", *buttons)
    if not job.is_active:
        return _failure(analysis, job.message, *buttons)
    parts = [html.H2(stage_of(job)), progress_bar(job.share_done, size="lg", w="min(26rem, 100%)")]
    if job.is_long:
        parts.append(html.P("You can leave this page: the job goes on.", className="note"))
    return html.Div([*parts, *buttons], className="state working", role="status")


def _failure(analysis: Analysis, message: str, *more: Any) -> html.Div:
    view = analysis.view
    defaults = View(view.page, {}).link(dataset=view["dataset"])
    chosen = view.link(rules_only=None) if view["rules_only"] else view.link()  # it sets itself
    actions = [button_link("Reset the settings", defaults)] if defaults != chosen else []
    if view.page != "data" and not analysis.store.read_only:
        actions.append(button_link("Go to Data", view.on("data").link(), quiet=bool(actions)))
    return empty_state("That did not work", message, *actions, *more, kind="failed")


def warm_up_notice() -> html.Div:
    """For the shell. It shows while the kernels compile, and stops asking after that."""
    parts = [html.Div(id="warm-up-text"), dcc.Interval(id="warm-up-clock", interval=1000)]
    return html.Div(parts, id="warm-up", role="status")


def register(app: Dash, store: Store) -> None:
    buttons = Input({"job": ALL, "action": ALL}, "n_clicks")

    @app.callback(Output("refresh", "data"), buttons, prevent_initial_call=True)
    def act(clicks: list[int | None]) -> Any:
        button: Any = ctx.triggered_id
        if not (button and any(clicks)):
            return no_update
        {"cancel": store.jobs.cancel, "retry": store.jobs.retry}[button["action"]](button["job"])
        return time.time()

    @app.callback(
        Output("warm-up-text", "children"),
        Output("warm-up-clock", "disabled"),
        Input("warm-up-clock", "n_intervals"),
    )
    @open_to_guests
    def show_warm_up(_ticks: int | None) -> tuple[Any, bool]:
        share_done = None if store.read_only else warmup.progress(store.folder.work)
        if not share_done:
            return None, share_done is None
        text = "Compiling, only this once. You can start right away."
        return [html.B("Getting ready"), progress_bar(share_done, size="sm"), html.P(text)], False
