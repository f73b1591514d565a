"""Keeps a number of worker processes running, at a priority below the API's."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RESTART_SECONDS = 1
_ONE_BLAS_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

log = logging.getLogger(__name__)


@contextmanager
def supervised_workers(count: int) -> Iterator[None]:
    """Run `count` workers until the block ends, or this process does, in whatever way."""
    stopping = threading.Event()
    threads = [threading.Thread(target=_supervise, args=[stopping]) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        yield
    finally:
        stopping.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


def _supervise(stopping: threading.Event) -> None:
    """Keep one worker running. Leaving its `with` closes its input, which tells it to end."""
    while not stopping.is_set():
        try:
            with _start() as worker:
                while not stopping.wait(_RESTART_SECONDS):
                    if worker.poll() is not None:
                        fields = {"pid": worker.pid, "status": worker.returncode}
                        log.warning("A worker ended, and is replaced", extra={"fields": fields})
                        break
        except OSError as error:
            log.error("Cannot start a worker: %s", error)
            stopping.wait(_RESTART_SECONDS)


def _start() -> "subprocess.Popen[bytes]":
    # DBOS's own variables could point it at another database, or turn on its telemetry.
    foreign = ("DBOS_", "PROMETHEUS_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    flags = 0
    if sys.platform == "win32":
        # Elsewhere `process_group` does the first, and the worker lowers its own priority.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
    return subprocess.Popen(
        # -P keeps the working directory off the import path.
        [sys.executable, "-P", "-m", "retcert.jobs.worker"],
        stdin=subprocess.PIPE,
        env=inherited | _ONE_BLAS_THREAD,
        # Ctrl-C is for the supervisor alone.
        process_group=0,
        creationflags=flags,
    )
