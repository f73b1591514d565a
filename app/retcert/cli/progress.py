"""Shows on a terminal that a long command is at work, and how far it has come."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 1.0
_FRAME_SECONDS = 0.1


def progress_bar(done: str = "{task.percentage:.0f}%", **options: Any) -> "Progress":
    """Return a display on stderr. Without a total its bar pulses, and `done` is left out."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(done))
    return Progress(*columns, TimeElapsedColumn(), console=Console(stderr=True), **options)


@contextmanager
def working(title: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar once the block has taken a second, and clear it when the block ends.

    The block may call what is yielded with how much is done, and the total.
    """
    started, ended = time.monotonic(), threading.Event()
    counts: dict[str, Any] = {}

    def draw() -> None:
        if ended.wait(_PATIENCE_SECONDS) or not (sys.stderr and sys.stderr.isatty()):
            return
        with progress_bar(transient=True, redirect_stdout=False, get_time=time.monotonic) as bar:
            task = bar.add_task(title, total=None)
            bar.tasks[0].start_time = started
            while not ended.wait(_FRAME_SECONDS):
                bar.update(task, **counts)

    drawing = threading.Thread(target=draw)
    drawing.start()
    try:
        yield lambda done, total: counts.update(completed=done, total=total)
    finally:
        ended.set()
        drawing.join()
