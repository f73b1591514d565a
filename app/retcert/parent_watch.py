"""Keeps a child process from outliving the one that started it, even after `kill -9`."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable


def end_with_parent() -> None:
    """Send this process SIGTERM when its parent ends, if `multiprocessing` started it."""
    if (parent := multiprocessing.parent_process()) is not None:
        _terminate_after(parent.join)


def end_with_input() -> None:
    """Send this process SIGTERM when its input closes: a pipe that its parent never writes to."""
    _terminate_after(lambda: os.read(sys.stdin.fileno(), 1))


def _terminate_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()
