"""The routes and commands of studies and jobs, beside the same study in process."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.servers import RETCERT, Body, as_json, environment
from benchmarks.wide.bench import Bench, Pair, afresh, id_of, peer
from benchmarks.wide.sessions import ALL_PAGES

_STUDY = "structured_shift"
_SCRIPT = f"""
import json, sys
from retcert.studies.catalogue import STUDIES
study = STUDIES["{_STUDY}"]
given = study.parameters_model.parse(json.loads(sys.argv[1]))
study.conclude(given, [study.run(given, piece) for piece in range(study.chunks(given))])
"""


def pairs(bench: Bench, seeds: int) -> Iterator[Pair]:
    parameters = {"seeds": list(range(seeds)), "p": [32], "n": [96]}
    body = as_json(study=_STUDY, parameters=parameters)
    yield from _queued(bench, body)
    script = bench.python("a script that runs the study", "-c", _SCRIPT, json.dumps(parameters))
    job = _submit(bench, body)
    with ExitStack() as stack:
        ours = peer("retcert worker", _work_until_done, bench, stack, job)
        yield Pair(ours, script, "from its start to a finished job")
        settings = (f"--set {name}={','.join(map(str, v))}" for name, v in parameters.items())
        yield Pair(bench.command(f"study run {_STUDY} {' '.join(settings)}"), script)
    yield from _finished(bench, job)


def _queued(bench: Bench, body: Body) -> Iterator[Pair]:
    """No worker runs yet, so each job stays in the queue until it is cancelled."""
    yield Pair(bench.route("/v1/jobs", body), bench.stored("/files", body))
    yield Pair(
        afresh(lambda: bench.route(f"{_submit(bench, body)}/cancel", method="POST")),
        bench.stored("/files", body),
    )
    yield Pair(
        afresh(lambda: bench.route(_submit(bench, body), method="DELETE")),
        afresh(lambda: bench.stored(bench.keep(body.content), method="DELETE")),
    )
    theirs = bench.script(f"{_submit(bench, body)}/cancel", method="POST")
    yield Pair(bench.command(f"study cancel {id_of(_submit(bench, body))}"), theirs)
    for job in json.loads(bench.server.call("/v1/jobs?status=queued"))["items"]:
        bench.server.call(f"/v1/jobs/{job['id']}/cancel", method="POST")


def _finished(bench: Bench, job: str) -> Iterator[Pair]:
    files = (f"{job}/{name}" for name in ("result", "rows.csv", "arrays.npz", "report"))
    for path in ("/v1/jobs", job, *files, job.removeprefix("/v1")):
        yield bench.beside_read(path)
    yield Pair(bench.command(f"study wait {id_of(job)}"), bench.script(job, f"{job}/result"))
    yield Pair(bench.command("study jobs"), bench.script(f"/v1/jobs{ALL_PAGES}"))


def _submit(bench: Bench, body: Body) -> str:
    return f"/v1/jobs/{json.loads(bench.server.call('/v1/jobs', body))['id']}"


def _work_until_done(bench: Bench, stack: ExitStack, job: str) -> None:
    """Start one worker, which runs until `stack` is closed."""
    command, variables = [RETCERT, "worker", "--processes", "1"], environment(bench.server.folder)
    worker = stack.enter_context(
        subprocess.Popen(
            command, env=variables, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
        )
    )
    stack.callback(worker.terminate)
    while (status := json.loads(bench.server.call(job))["status"]) != "succeeded":
        if status not in ("queued", "running") or worker.poll() is not None:
            raise RuntimeError(f"The job is {status}, and the worker's status is {worker.poll()}")
        time.sleep(0.05)
