"""Keeps a child process from outliving the one that started it, even after `kill -9`."""

import multiprocessing
import signal
import threading


def end_with_parent() -> None:
    """Raise SIGTERM in this process when its parent ends, if `multiprocessing` started it."""
    if (parent := multiprocessing.parent_process()) is None:
        return

    def watch() -> None:
        parent.join()
        # On Windows, `os.kill` would end the process without running its handler.
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, name="parent-watch", daemon=True).start()
