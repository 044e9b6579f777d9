"""The Jobs page: what the server is working on, what it did lately, and its limits."""

from typing import Any

from dash import Dash, Input, Output, dcc, html

from ....service.jobs.settings import GB, JobSettings, variable
from ....service.store import Store
from ...analysis import Analysis
from ...widgets import figures_row, heading, panel
from .lists import job_lists

_REFRESH_MS = 1000


def draw(analysis: Analysis) -> list[Any]:
    lead = "Reading, mining and clustering run as jobs. They go on when you close the tab."
    return [
        heading("Jobs", lead),
        html.Div(job_lists(analysis.store), id="job-lists", className="stack"),
        dcc.Interval(id="job-clock", interval=_REFRESH_MS),
        _limits(analysis.store),
    ]


def register(app: Dash, store: Store) -> None:
    clock = Input("job-clock", "n_intervals")

    @app.callback(Output("job-lists", "children"), clock, prevent_initial_call=True)
    def follow(_ticks: int) -> list[Any]:
        return job_lists(store)


def _limits(store: Store) -> html.Section:
    settings, declared = store.pool.settings, JobSettings.declared()
    kept = sum(size for _, size, _ in store.folder.cache(in_memory=0).sizes())
    values = {
        "job_memory_gb": f"{settings.memory_bytes / GB:,.1f} GB",
        "job_minutes": f"{settings.job_minutes:g} min",
        "long_jobs": str(settings.long_jobs),
        "cache_gb": f"{kept / GB:,.1f} of {settings.cache_gb:g} GB",
    }
    where = (
        f"on the Dask cluster at {settings.scheduler}" if settings.scheduler else "on this server"
    )
    note = f"Jobs run {where}. To change a limit, set its variable and restart the server."
    figures = ((declared[name].label, text, variable(name)) for name, text in values.items())
    return panel("Limits", note, figures_row(*figures))
