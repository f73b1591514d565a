"""Workers to start, jobs to follow, and a look into the engine's tables."""

import csv
import io
import json
import os
import re
import secrets
import signal
import subprocess
from contextlib import closing, contextmanager
from functools import cache

from sqlalchemy import text

from retcert.store.database import Database
from retcert.studies.catalogue import STUDIES
from tests.harness import RETCERT, environment, ok, wait_until


def grid(chunks):
    """A job of cheap tasks, eight to a chunk."""
    axes = {"seeds": list(range(2 * chunks)), "p": [8], "n": [16, 24], "r": [1], "m": [1, 2]}
    return {"study": "structured_shift", "parameters": axes | {"exhaustion": False}}


# HUGE is sure to be still running when a test comes to cancel it.
TINY, LONG, HUGE = grid(1), grid(5), grid(32)


def start(api, job=TINY, **fields):
    """The path of a new job."""
    response = api.post("/v1/jobs", json=job | fields)
    ok(response, 202)
    return response.headers["location"]


def id_of(path):
    return path.rpartition("/")[2]


def once(api, path, condition):
    """The job, as soon as it meets the condition."""
    return wait_until(lambda: condition(job := ok(api.get(path))) and job, 180)


def ended(api, path):
    return once(api, path, lambda job: job["finished_at"])


def untimed(rows_csv):
    rows = csv.DictReader(io.StringIO(rows_csv))
    return [{name: cell for name, cell in row.items() if not name.endswith("_ms")} for row in rows]


def final_rows(api, path):
    job = ended(api, path)
    assert job["status"] == "succeeded", job
    return untimed(api.get(f"{path}/rows.csv").text)


@cache
def long_in_process():
    """What LONG makes with no worker, database or queue."""
    study = STUDIES[LONG["study"]]
    parameters = study.parameters_model.parse(LONG["parameters"])
    pieces = [study.run(parameters, chunk) for chunk in range(study.chunks(parameters))]
    return study.conclude(parameters, pieces)


def long_rows():
    return untimed(long_in_process().rows_csv.decode())


def sql(database_url, statement, **values):
    """`dbos.` is the engine's schema, which SQLite does without."""
    if database_url.startswith("sqlite"):
        statement = statement.replace("dbos.", "")
    with closing(Database(database_url)) as database:
        if not statement.startswith("SELECT"):
            with database.writing() as connection:
                return connection.execute(text(statement), values).rowcount
        with database.reading() as connection:
            return connection.execute(text(statement), values).all()


def tasks(database_url, path):
    """The status and the worker of each of a job's workflows."""
    query = "SELECT workflow_uuid, status, executor_id FROM dbos.workflow_status"
    found = sql(database_url, f"{query} WHERE workflow_uuid LIKE :job", job=f"{id_of(path)}/%")
    return {task: (status, worker) for task, status, worker in found}


def pid_of(worker):
    return int(worker.split("-")[-2])


def freeze_in_a_task(site, path):
    """Halts a worker that has begun a task and not stored it. Returns its pid and the task.

    All stand still while this looks, so that a short job does not slip past.
    """
    job = id_of(path)
    stored = "SELECT chunk FROM job_pieces JOIN jobs ON job = number WHERE id = :id"

    def catch():
        with workers_halted(site.supervisor) as halted:
            assert ok(site.api.get(path))["status"] == "running"
            done = {f"{job}/chunk/{n}" for (n,) in sql(site.database_url, stored, id=job)}
            for task, (status, worker) in tasks(site.database_url, path).items():
                if status == "PENDING" and task not in done and pid_of(worker) in halted:
                    halted.remove(pid_of(worker))
                    return pid_of(worker), task
        return None

    once(site.api, path, lambda job: job["started_at"])
    return wait_until(catch, 180)


def logged(process, message):
    """The log's lines with this message."""
    lines = re.findall(r"^(\{.*\})\n", process.log.read_text(), re.MULTILINE)
    return [line for line in map(json.loads, lines) if line["message"] == message]


def worker_pids(process):
    return [line["pid"] for line in logged(process, "Waiting for jobs")]


@contextmanager
def workers_halted(supervisor):
    """Gives the pids that will go on afterwards."""
    workers = list(filter(is_running, worker_pids(supervisor)))
    try:
        for worker in workers:
            os.kill(worker, signal.SIGSTOP)
        yield workers
    finally:
        for worker in workers:
            os.kill(worker, signal.SIGCONT)


def is_running(pid):
    """A zombie is not: in a container, nobody may come to bury an orphan."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout.strip()) and not state.stdout.strip().startswith("Z")


class Worker:
    """`retcert worker`."""

    def __init__(self, folder, database_url, *arguments, **settings):
        self.log = folder / f"worker-{secrets.token_hex(4)}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [RETCERT, "worker", *arguments],
                env=environment(database_url=database_url, **settings),
                stdout=log,
                stderr=log,
            )

    def stop(self):
        self.process.terminate()
        self.process.wait(60)
