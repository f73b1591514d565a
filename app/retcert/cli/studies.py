"""`retcert study`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import INTERRUPTED, REFUSED, fail, printable
from retcert.cli.terminal import show, show_json

if TYPE_CHECKING:
    from retcert.wire.jobs import Job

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
    save: Annotated[
        Path | None,
        typer.Option(help="A folder for report.html, rows.csv, arrays.npz and result.json."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(min=0, help="Stop waiting after this many seconds.")
    ] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Run a study and wait for it. Exits 0 if its checks pass, 1 if not, 2 on an error."""
    from retcert.cli import study_views

    texts = options.pairs("--set", settings)
    if save is not None:
        save.mkdir(parents=True, exist_ok=True)
    with options.connect(url) as client:
        known = {entry.name: entry.parameters for entry in client.studies.catalogue()}
        defaults = known.get(name, {})
        parameters = {key: _parameter(text, defaults.get(key)) for key, text in texts.items()}
        job = client.studies.start(name, parameters)
        try:
            with _progress_bar(f"Job {job.id}") as advance:
                result = job.wait(on_progress=advance, timeout=timeout)
        except KeyboardInterrupt:
            fail(f"Job {job.id}: {job.cancel().status}.", INTERRUPTED)
        if save is not None:
            job.save_report(save / "report.html")
            job.save_rows(save / "rows.csv")
            job.save_arrays(save / "arrays.npz")
            (save / "result.json").write_text(result.model_dump_json(indent=2), "utf-8")
    if as_json:
        show_json(result)
    else:
        show(*study_views.result(result))
    if not all(check.passed for check in result.checks):
        raise typer.Exit(REFUSED)


def _parameter(text: str, default: Any) -> Any:
    """JSON if it is JSON, and otherwise a word. A list needs no brackets."""
    if isinstance(default, list) and not text.startswith("["):
        return [_parameter(part.strip(), None) for part in text.split(",")]
    try:
        return json.loads(text)
    except ValueError:
        return text


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[["Job"], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    label = TextColumn("{task.description}", markup=False)
    with Progress(label, *columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(printable(title), total=None)

        def advance(job: "Job") -> None:
            description = printable(f"{title} {job.status}")
            done, total = job.progress.done, job.progress.total
            bar.update(task, description=description, completed=done, total=total)

        yield advance
