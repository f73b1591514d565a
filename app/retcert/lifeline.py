"""Keeps a child process from outliving the one that started it, even after `kill -9`."""

import multiprocessing
import os
import signal
import threading


def end_with_parent(how: signal.Signals = signal.SIGTERM) -> None:
    """Does nothing in a process that `multiprocessing` did not start."""
    if (parent := multiprocessing.parent_process()) is None:
        return

    def watch() -> None:
        parent.join()
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
