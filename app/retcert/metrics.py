"""The figures behind `/metrics`. Several processes pool theirs through a shared folder."""

import os

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram
from prometheus_client.multiprocess import MultiProcessCollector

REQUEST_SECONDS = Histogram(
    "retcert_request_seconds",
    "The time from a request's head to the end of its answer.",
    ["method", "route", "status"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120),
)
DECISIONS = Counter(
    "retcert_decisions", "The decisions written to history.", ["kind", "action", "reason"]
)


def registry() -> CollectorRegistry:
    """Of this process, or of all that share its folder."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    pooled = CollectorRegistry()
    MultiProcessCollector(pooled)  # type: ignore[no-untyped-call]
    return pooled
