"""The routes that list the studies and run them as background jobs."""

from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request, Response

from retcert.api.bodies import decoded
from retcert.api.parameters import Cursor, Limit
from retcert.api.preconditions import ToCreate, writer
from retcert.api.responses import SELF_CONTAINED, download, respond, serving
from retcert.api.routing import new_router
from retcert.jobs.lifecycle import FileName
from retcert.jobs.service import Jobs
from retcert.wire import jobs as wire
from retcert.wire.formats import json, npz
from retcert.wire.studies import Result

router = new_router("jobs", prefix="/v1")

_UNFINISHED: dict[int | str, dict[str, Any]] = {409: {"description": "The job has not succeeded."}}
_FULL: dict[int | str, dict[str, Any]] = {429: {"description": "The queue is full."}}


async def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


AllJobs = Annotated[Jobs, Depends(_jobs)]
JobId = Annotated[
    str, Path(alias="id", description="The job's `id`.", examples=["9b1c5e07a2d84f63c0e7a15d"])
]


@router.get("/studies", summary="List the studies", response_model=wire.StudyList)
def list_studies(jobs: AllJobs) -> Response:
    """Lists each study with its parameters, whose defaults are the papers' grids and seeds."""
    return respond(jobs.studies())


@router.post(
    "/jobs", summary="Start a job", status_code=202, response_model=wire.Job, responses=_FULL
)
def create_job(
    request: Request,
    body: Annotated[wire.NewJob, decoded(wire.NewJob)],
    jobs: AllJobs,
    options: ToCreate,
) -> Response:
    """Once this has answered, the job survives a crash. Follow it at `Location`."""
    job = jobs.submit(body, options.idempotency_key)
    return respond(job, 202, {"Location": f"{request.scope.get('root_path', '')}/v1/jobs/{job.id}"})


@router.get("/jobs", summary="List jobs", response_model=wire.JobPage)
def list_jobs(
    jobs: AllJobs,
    cursor: Cursor = "0",
    limit: Limit = 100,
    status: Annotated[wire.Status | None, Query(description="Only those in this state.")] = None,
    newest_first: Annotated[bool, Query(description="Turn the order round.")] = False,
) -> Response:
    """Lists the jobs, oldest first unless `newest_first` is set."""
    return respond(jobs.listing(int(cursor), limit, status, newest_first=newest_first))


@router.get("/jobs/{id}", summary="Read a job", response_model=wire.Job)
def read_job(job_id: JobId, jobs: AllJobs) -> Response:
    """Gives the job's status and progress, and its error if it failed."""
    return respond(jobs.read(job_id))


@router.post("/jobs/{id}/cancel", summary="Cancel a job", response_model=wire.Job)
def cancel_job(request: Request, job_id: JobId, jobs: AllJobs) -> Response:
    """Cancels the job and returns it. A job that has already ended stays as it is."""
    writer(request)
    return respond(jobs.cancel(job_id))


@router.delete("/jobs/{id}", summary="Delete a job", status_code=204)
def delete_job(request: Request, job_id: JobId, jobs: AllJobs) -> None:
    """Stops the job if need be, and deletes it with its results. No further callback is made."""
    writer(request)
    jobs.delete(job_id)


@router.get(
    "/jobs/{id}/result", summary="Read the result", response_model=Result, responses=_UNFINISHED
)
def read_result(job_id: JobId, jobs: AllJobs) -> Response:
    """Gives the protocol, the figures beside the published ones, and the checks."""
    return Response(jobs.file(job_id, "result"), media_type=json.MEDIA_TYPE)


@router.get("/jobs/{id}/rows.csv", summary="Download the rows", **serving("text/csv", _UNFINISHED))
def read_rows(job_id: JobId, jobs: AllJobs) -> Response:
    """Gives a CSV file with one row for each task and method."""
    return _download(jobs, job_id, "rows.csv", "text/csv")


@router.get(
    "/jobs/{id}/arrays.npz", summary="Download the arrays", **serving(npz.MEDIA_TYPE, _UNFINISHED)
)
def read_arrays(job_id: JobId, jobs: AllJobs) -> Response:
    """Gives the updates and their adversaries as an npz file, for `numpy.load`."""
    return _download(jobs, job_id, "arrays.npz", npz.MEDIA_TYPE)


@router.get("/jobs/{id}/report", summary="Read the report", **serving("text/html", _UNFINISHED))
def read_report(job_id: JobId, jobs: AllJobs) -> Response:
    """Gives one self-contained HTML page with the tables, the checks and the plots."""
    headers = {"Content-Security-Policy": SELF_CONTAINED}
    return Response(jobs.file(job_id, "report"), headers=headers, media_type="text/html")


def _download(jobs: Jobs, job_id: str, name: FileName, media_type: str) -> Response:
    return download(jobs.file(job_id, name), media_type, f"{job_id}-{name}")
