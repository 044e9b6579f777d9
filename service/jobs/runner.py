"""Decides which job runs where, and holds each to its limits.

Nobody knows beforehand how long a job takes. So a new one starts at once, in room that is kept for
short jobs. If it turns out long, it goes on where long jobs run, or waits until there is room.
"""

import signal
import threading
import time
from multiprocessing.connection import wait

from ...core import AtlasError
from .. import warmup
from ..storage.cache import Request
from ..storage.folder import DataFolder
from ..storage.job_table import OWN_FAULT, Job
from .process import JobProcess, Outcome, Progress
from .settings import GB, JobSettings, variable

SHORT_SECONDS, SHORT_JOBS = 3, 2
_POLL_SECONDS, _MOMENT_SECONDS, _IDLE_SECONDS = 0.005, 0.5, 600
_TRIM_SECONDS = 30
_SMALLER = "Raise the minimum support or filter the rules"


class Runner:
    def __init__(self, folder: DataFolder, settings: JobSettings) -> None:
        self._folder, self._settings, self._max_memory = folder, settings, settings.memory_bytes
        self._jobs, self._cache = folder.jobs(), folder.cache(in_memory=0)
        self._requests: dict[str, Request] = {}
        self._may_be_over_cap, self._next_trim = True, 0.0
        self._places = settings.long_jobs + SHORT_JOBS
        for job in self._jobs.active():
            self._jobs.put_back(job.key)  # the runner before this one took its processes along
        self._cache.sweep()
        warmup.note_progress(folder.work, 0.0)
        self._processes = [JobProcess(folder.path, warms_up=True)]

    def turn(self) -> None:
        """Wait briefly for news from the processes, and act on it and on the table."""
        heard = wait([process.connection for process in self._processes], _POLL_SECONDS)
        active = {job.key: job for job in self._jobs.active()}
        for process in self._processes.copy():
            job = process.job and active.get(process.job.key)
            if process.job and not (job and job.state == "running"):
                self._withdraw(process, process.job.key)
            elif process.connection in heard:
                self._receive_from(process)
        for process in self._processes.copy():
            if job := process.job and process.measured(process.job):
                self._follow(process, job)
        self._requests = {key: self._requests[key] for key in self._requests.keys() & active}
        queued = [job for job in active.values() if job.state == "queued"]
        # The newest is the view that someone is looking at now. Long ones take their turns.
        for job in sorted(queued, key=lambda job: job.changed if job.is_long else -job.changed):
            if self._has_room_for(job):
                self._start(job)
        self._keep_a_spare()
        self._may_be_over_cap |= bool(active)
        if self._may_be_over_cap and time.monotonic() > self._next_trim:
            self._may_be_over_cap, self._next_trim = False, time.monotonic() + _TRIM_SECONDS
            threading.Thread(target=self._trim, daemon=True).start()

    def close(self) -> None:
        for process in self._processes.copy():
            self._kill(process)

    def _trim(self) -> None:
        if not self._cache.trim(self._settings.cache_gb * GB):
            self._may_be_over_cap = True  # what is in use now can go later

    def _has_room_for(self, job: Job) -> bool:
        others = [p.job for p in self._processes if p.job and p.job.key != job.key]
        if len(others) >= self._places:
            return False
        if job.is_long:
            return sum(other.is_long for other in others) < self._settings.long_jobs
        # Most jobs are over in a moment, which is sooner than one more process would be ready.
        return sum(other.seconds < _MOMENT_SECONDS for other in others) < SHORT_JOBS

    def _start(self, job: Job) -> None:
        if (request := self._request(job)) is None:
            self._jobs.remove(job.key)
        elif ahead := self._job_on_next_step_of(request):
            if (job.message, job.share_done) != (ahead.message, ahead.share_done):
                self._jobs.advance(job._replace(message=ahead.message, share_done=ahead.share_done))
        elif self._jobs.claim(job.key):
            self._process_for(request).begin(job, request, self._settings)

    def _job_on_next_step_of(self, request: Request) -> Job | None:
        needed = self._cache.next_missing(request)
        at_work = ((p.job, p.request) for p in self._processes if p.job and p.request and needed)
        return next((job for job, its in at_work if self._cache.next_missing(its) == needed), None)

    def _request(self, job: Job) -> Request | None:
        """None where another version of Rule Atlas queued the job."""
        try:
            request = self._requests.get(job.key) or Request.from_json(job.request)
            if request.key != job.key:
                return None
        except (AtlasError, KeyError):
            return None
        return self._requests.setdefault(job.key, request)

    def _process_for(self, request: Request) -> JobProcess:
        """The one that holds most of what the request needs, such as a similarity matrix."""
        fitting = [
            process
            for process in self._processes
            if process.is_idle
            and (not process.has_low_priority or process.steps_in_common(request))
        ]
        return max(fitting, key=lambda p: p.steps_in_common(request)) if fitting else self._add()

    def _keep_a_spare(self) -> None:
        """A process takes a second to start, so one is ready. Others go, with their memory."""
        idle = sorted((p for p in self._processes if p.is_idle), key=lambda p: -p.idle_since)
        spare = next((process for process in idle if not process.has_low_priority), None)
        for process in idle[::-1]:
            is_stale = process.request and time.monotonic() > process.idle_since + _IDLE_SECONDS
            if is_stale or (process is not spare and len(self._processes) > self._places + 1):
                self._kill(process)
        if spare is None:
            self._add()

    def _receive_from(self, process: JobProcess) -> None:
        news, job = process.receive(), process.job
        if process.is_warming_up:
            share_done = news.share_done if isinstance(news, Progress) else None
            warmup.note_progress(self._folder.work, share_done)
        if news is None:
            self._report_death(process)
        elif isinstance(news, Outcome):
            if job:
                self._jobs.end(job.key, *news)
            process.become_idle()
            if job and process.memory() > self._max_memory / 2:
                self._kill(process)  # what it keeps would come on top of the next job's

    def _follow(self, process: JobProcess, job: Job) -> None:
        turns_long = not job.is_long and job.seconds > SHORT_SECONDS
        process.job = job = job._replace(is_long=job.is_long or turns_long)
        self._jobs.advance(job)
        if job.memory > self._max_memory:
            limit = f"{self._max_memory / GB:.3g} GB of memory"
            self._stop(process, job, limit, "job_memory_gb")
        elif job.seconds > 60 * self._settings.job_minutes:
            self._stop(process, job, f"{self._settings.job_minutes:g} min", "job_minutes")
        elif turns_long and not self._has_room_for(job):
            self._kill(process)
            self._jobs.put_back(job.key)
        elif job.is_long and not process.has_low_priority:
            process.lower_priority()

    def _stop(self, process: JobProcess, job: Job, limit: str, setting: str) -> None:
        self._kill(process)
        self._jobs.end(
            job.key,
            "stopped",
            f"The job needed more than its limit of {limit}. {_SMALLER}, "
            f"or start the server with a higher {variable(setting)}.",
        )

    def _report_death(self, process: JobProcess) -> None:
        was_killed = self._kill(process) in (-signal.SIGKILL, -signal.SIGTERM)
        cause = f"The job's process was killed, most likely for lack of memory. {_SMALLER}."
        if process.job:
            self._jobs.end(process.job.key, "stopped", cause if was_killed else OWN_FAULT)
        elif not was_killed:
            time.sleep(1)  # processes that cannot start must not be started without pause

    def _withdraw(self, process: JobProcess, key: str) -> None:
        """The job was cancelled, or deleted with its data, of which nothing may then remain."""
        self._kill(process)
        if process.request and self._jobs.get(key) is None:
            self._cache.remove(process.request.keys)

    def _add(self) -> JobProcess:
        self._processes.append(JobProcess(self._folder.path))
        return self._processes[-1]

    def _kill(self, process: JobProcess) -> int:
        self._processes.remove(process)
        status = process.kill()
        self._cache.sweep()
        return status
