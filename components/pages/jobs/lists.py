"""The jobs at work, and those that ended lately."""

import time
from typing import Any

from dash import html

from ....core import AtlasError
from ....core.ground.phrases import shortened
from ....service.storage.cache import Request, files_among
from ....service.storage.job_table import Job
from ....service.store import Store
from ...status import job_button, progress_bar, stage_of
from ...view import DECLARED, View
from ...widgets import panel, table

_ENDED_SHOWN = 12
_TASKS = {  # a step that is not here goes by its name
    "read": "Read the file",
    "regroup": "Read the data",
    "mine": "Mine rules",
    "read-objects": "Read objects",
    "values": "Cluster values",
    "objects": "Cluster objects",
    "population": "Mine object rules",
    "read-rules": "Read rules",
    "recount": "Count imported rules",
    "members": "Find the objects of saved rules",
    "restore": "Reopen saved rules",
    "findings": "Search for findings",
    "ranks": "Rank rules",
    "worth": "Weigh clusters",
    "select": "Mine and select rules",
    "cluster": "Cluster rules",
    "label": "Label clusters",
    "compare": "Compare methods",
    "correlate": "Correlate measures",
    "study": "Study measures",
    "study-mined": "Study measures",
    "study-cluster": "Study a cluster",
}
_ENDINGS = {"done": "Done", "failed": "Failed", "stopped": "Stopped", "cancelled": "Cancelled"}


def job_lists(store: Store) -> list[Any]:
    active = sorted(store.jobs.active(), key=lambda job: job.state == "queued")
    note = "Short jobs never wait for long ones." if active else "Nothing is running or waiting."
    lists = [panel("Now", note, _table(store, active, "Progress"))]
    if ended := store.jobs.ended()[:_ENDED_SHOWN]:
        lists.append(panel("Lately", "The newest first.", _table(store, ended, "Result")))
    return lists


def _table(store: Store, jobs: list[Job], state_heading: str) -> html.Div | None:
    headings = ["Job", "Dataset", state_heading, "Time", "Memory", "Action"]
    rows = [row for job in jobs if (row := _row(store, job))]
    return table(headings, rows, kind="jobs") if rows else None


def _row(store: Store, job: Job) -> list[Any] | None:
    try:
        request = Request.from_json(job.request)
        dataset = store.datasets.get(request.dataset)
    except (AtlasError, KeyError):  # its dataset is being deleted, or another version made it
        return None
    task = _TASKS.get(request.step.name) or request.step.name.replace("-", " ").capitalize()
    is_page = request.address.partition("?")[0].isalpha()  # a guest may have sent any address
    name = html.A(task, href=request.address) if is_page else html.B(task)
    can_act = job.state not in ("done", "failed")
    return [
        [name, html.P(_chosen(request), className="note")],
        dataset.name,
        _state(job),
        _duration(job.seconds) if job.state != "queued" else "",
        f"{job.memory / 1e6:,.0f} MB" if job.memory >= 1e6 else "",
        job_button(job, size="xs") if can_act else None,
    ]


def _chosen(request: Request) -> str:
    """The settings that the user chose and the job depends on."""
    used = {
        name for step in request.step.chain(request.options) for name in step.settings.declared()
    }
    query, files = View.parse(request.address).query, files_among(request.options)
    parts = (
        f"{DECLARED[name].label}: {_as_shown(name, texts)}"
        for name, texts in query.items()
        if name in used and name not in files
    )
    return shortened(" · ".join(parts), 110)


def _as_shown(name: str, texts: list[str]) -> str:
    setting = DECLARED[name]
    if setting.is_share:
        return f"{100 * float(texts[-1]):g}%"
    if setting.kind is bool:
        return "yes" if setting.check(name, texts[-1]) else "no"
    return ", ".join((setting.choices or {}).get(text, text) for text in texts)


def _state(job: Job) -> list[Any]:
    if job.is_active:
        return [stage_of(job), progress_bar(job.share_done) if job.state == "running" else None]
    age = time.time() - job.changed
    when = " just now" if age < 60 else f" {_duration(age)} ago"
    return [
        html.B(_ENDINGS[job.state], className=job.state),
        when,
        html.P(job.message, className="note"),
    ]


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * length or (unit == "min" and seconds >= length):
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 1 else "< 1 s"
