"""`retcert study`: lists the studies, and starts, follows and cancels their jobs."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import INTERRUPTED, REFUSED, fail, printable
from retcert.cli.progress import progress_bar
from retcert.cli.terminal import show, show_json

if TYPE_CHECKING:
    from retcert.client import JobHandle
    from retcert.wire.jobs import Job

_SAVED = ("report.html", "rows.csv", "arrays.npz", "result.json")

JobId = Annotated[str, typer.Argument(metavar="JOB", help="The job's id.")]
Folder = Annotated[Path | None, typer.Option(help=f"A folder for {', '.join(_SAVED)}.")]
Timeout = Annotated[
    float | None, typer.Option(min=0, help="Stop waiting after so many seconds. The job runs on.")
]

study = typer.Typer(help="Reproduce the papers' experiments, or vary them.", no_args_is_help=True)


@study.command("list")
def list_studies(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the studies, with their parameters and defaults."""
    from retcert.cli import study_views

    with options.connect(url) as client:
        found = client.studies.catalogue()
    if as_json:
        show_json(found)
    else:
        show(*study_views.catalogue(found))


@study.command()
def run(
    name: Annotated[str, typer.Argument(help="One that `retcert study list` shows.")],
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A parameter, as in seeds=0,1,2."),
    ] = None,
    save: Folder = None,
    overwrite: options.Overwrite = False,
    timeout: Timeout = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Run a study and wait for it. Exits 0 if its required checks pass, 1 if not, 2 on error."""
    texts = options.pairs("--set", settings)
    with options.connect(url) as client:
        known = {entry.name: entry.parameters for entry in client.studies.catalogue()}
        defaults = known.get(name, {})
        parameters = {key: _parameter(text, defaults.get(key)) for key, text in texts.items()}
        _make_room(save, overwrite)
        job = client.studies.start(name, parameters, idempotency_key=idempotency_key)
        try:
            _wait_and_show(job, save, overwrite, timeout, as_json)
        except KeyboardInterrupt:
            fail(f"Job {job.id}: {job.cancel().status}.", INTERRUPTED)


@study.command()
def wait(
    job_id: JobId,
    save: Folder = None,
    overwrite: options.Overwrite = False,
    timeout: Timeout = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Wait for a job that was started earlier. Exits as `run` does."""
    with options.connect(url) as client:
        job = client.studies.job(job_id)
        # No folder and no bar for a job that is not there.
        job.state()
        _make_room(save, overwrite)
        _wait_and_show(job, save, overwrite, timeout, as_json)


@study.command()
def jobs(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the jobs, oldest first."""
    from retcert.cli import study_views

    with options.connect(url) as client:
        found = list(client.studies.jobs())
    if as_json:
        show_json(found)
    else:
        show(*study_views.jobs(found))


@study.command()
def cancel(job_id: JobId, url: options.Url = None) -> None:
    """Cancel a job, unless it has ended, and print its status."""
    with options.connect(url) as client:
        show(client.studies.job(job_id).cancel().status)


def _make_room(folder: Path | None, overwrite: bool) -> None:
    """Check that the files can be saved, before a wait that may be long."""
    from retcert.client.saving import require_room

    if folder is not None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in _SAVED:
            require_room(folder / name, overwrite)


def _wait_and_show(
    job: "JobHandle", folder: Path | None, overwrite: bool, timeout: float | None, as_json: bool
) -> None:
    from retcert.cli import study_views
    from retcert.client.saving import saving

    with _progress_bar(f"Job {job.id}") as advance:
        result = job.wait(on_progress=advance, timeout=timeout)
    if folder is not None:
        report, rows, arrays, figures = (folder / name for name in _SAVED)
        job.save_report(report, overwrite=overwrite)
        job.save_rows(rows, overwrite=overwrite)
        job.save_arrays(arrays, overwrite=overwrite)
        with saving(figures, overwrite) as stream:
            stream.write(result.model_dump_json(indent=2).encode())
    if as_json:
        show_json(result)
    else:
        show(*study_views.result(result))
    if result.faults:
        raise typer.Exit(REFUSED)


def _parameter(text: str, default: Any) -> Any:
    """Read the text as JSON, or else as a word. A list needs no brackets."""
    if isinstance(default, list) and not text.startswith("["):
        return [_parameter(part.strip(), None) for part in text.split(",")]
    try:
        return json.loads(text)
    except ValueError:
        return text


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[["Job"], None]]:
    # On a line of its own the id is never cut, and a log has it at once.
    typer.echo(printable(title), err=True)
    with progress_bar("{task.completed}/{task.total}") as bar:
        task = bar.add_task("", total=None)

        def advance(job: "Job") -> None:
            done, total = job.progress.done, job.progress.total
            bar.update(task, description=job.status, completed=done, total=total)

        yield advance
