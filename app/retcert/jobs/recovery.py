"""Takes over from workers that have gone. DBOS alone would wait for them to come back.

Silence is counted in the watcher's own rounds, not by a clock. So machines need not agree on the
time, and nobody is given up during an outage, which stops the watcher as well.
"""

import logging
from collections import Counter

from retcert.jobs.engine import Engine
from retcert.jobs.lifecycle import end, locked_if_unfinished
from retcert.jobs.task import Task
from retcert.store import jobs, workers
from retcert.store.database import Database

SILENT_ROUNDS = 10
MOST_LOSSES = 3

log = logging.getLogger(__name__)


class Lookout:
    def __init__(self, database: Database, engine: Engine) -> None:
        self._database = database
        self._engine = engine
        self._sightings: Counter[tuple[str, int]] = Counter()
        """In how many rounds running a worker was seen at this count of beats."""

    def make_round(self) -> None:
        # The tasks first: whoever holds one signed on before taking it.
        begun = self._engine.begun()
        with self._database.reading() as connection:
            beats = workers.beats(connection)
        self._sightings = Counter({seen: self._sightings[seen] + 1 for seen in beats.items()})
        for (worker, _), rounds in self._sightings.items():
            if rounds > SILENT_ROUNDS:
                self._give_up(worker, [task for task, holder in begun.items() if holder == worker])
                del beats[worker]
        for task, holder in begun.items():
            if holder not in beats:
                log.info("Taking over", extra={"fields": {"task": task.id, "from": holder}})
                self._engine.resume(task)

    def _give_up(self, worker: str, tasks: list[Task]) -> None:
        """Only a death counts against a task. A worker that is stopped signs off instead."""
        with self._database.writing() as connection:
            if not workers.strike_off(connection, worker):
                return
            log.warning("A worker has gone silent", extra={"fields": {"worker": worker}})
            for task in sorted(tasks):
                job = locked_if_unfinished(connection, task.job)
                if job and jobs.add_loss(connection, job, task.id) >= MOST_LOSSES:
                    message = (
                        f"{MOST_LOSSES} workers died in {task.label}."
                        " It may need more memory than they have."
                    )
                    end(connection, self._engine, job, "failed", message)
