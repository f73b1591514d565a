"""The client's calls for listing studies and for running them as jobs."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from time import monotonic, sleep
from typing import Any

from retcert.client.bodies import nested
from retcert.client.connection import Connection
from retcert.client.saving import File
from retcert.client.urls import path_segment
from retcert.errors import JobError
from retcert.wire import jobs as wire
from retcert.wire.studies import Result

POLL_SECONDS = 0.25


class JobHandle:
    def __init__(self, connection: Connection, job_id: str) -> None:
        self.id = job_id
        self._connection = connection
        self._path = f"/v1/jobs/{path_segment(job_id)}"

    def __repr__(self) -> str:
        return f"<job {self.id}>"

    def state(self) -> wire.Job:
        return self._connection.get(self._path, wire.Job)

    def wait(
        self,
        *,
        on_progress: Callable[[wire.Job], object] | None = None,
        timeout: float | None = None,
    ) -> Result:
        """Wait for the job, and return its result. `on_progress` is given each change to the job.

        Raises `JobError` if the job fails, is cancelled, or outlasts `timeout`, which it survives.
        """
        started, seen = monotonic(), None
        while True:
            job = self.state()
            if on_progress is not None and job != seen:
                on_progress(job)
            seen = job
            if job.status == "succeeded":
                return self.result()
            if job.status not in wire.UNFINISHED:
                ending = f"failed: {job.error}" if job.status == "failed" else "was cancelled."
                raise JobError(f"Job {self.id} {ending}")
            if timeout is not None and monotonic() - started >= timeout:
                raise JobError(f"Job {self.id} is still {job.status} after {timeout:g} s.")
            sleep(POLL_SECONDS)

    def result(self) -> Result:
        """Return the result, or raise `ConflictError` unless the job has succeeded."""
        return self._connection.get(f"{self._path}/result", Result)

    def save_report(self, file: File, *, overwrite: bool = False) -> Path:
        """Save the report: one self-contained HTML page, with plots."""
        return self._connection.download(f"{self._path}/report", file, overwrite)

    def save_rows(self, file: File, *, overwrite: bool = False) -> Path:
        """Save a CSV file with one row for each task and method."""
        return self._connection.download(f"{self._path}/rows.csv", file, overwrite)

    def save_arrays(self, file: File, *, overwrite: bool = False) -> Path:
        """Save the updates and their adversaries, as npz."""
        return self._connection.download(f"{self._path}/arrays.npz", file, overwrite)

    def cancel(self) -> wire.Job:
        """Cancel the job. One that has ended stays as it is."""
        return self._connection.ask(f"{self._path}/cancel", wire.Job)

    def delete(self) -> None:
        self._connection.delete(self._path)


class Studies:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def catalogue(self) -> list[wire.Study]:
        """Return each study, with its parameters and their defaults."""
        return self._connection.get("/v1/studies", wire.StudyList).items

    def start(
        self,
        study: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        callback_url: str | None = None,
        idempotency_key: str | None = None,
    ) -> JobHandle:
        """Start a study as a job. Parameters that are left out keep the paper's values."""
        body = nested(study=study, parameters=parameters, callback_url=callback_url)
        job = self._connection.write("/v1/jobs", wire.Job, body, idempotency_key=idempotency_key)
        return self.job(job.id)

    def job(self, job_id: str) -> JobHandle:
        """Return a handle for the job with this id, without asking the service."""
        return JobHandle(self._connection, job_id)

    def jobs(
        self, *, status: wire.Status | None = None, newest_first: bool = False
    ) -> Iterator[wire.Job]:
        return self._connection.pages(
            "/v1/jobs", wire.JobPage, status=status, newest_first=newest_first
        )
