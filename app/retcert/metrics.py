"""The Prometheus metrics. Several processes pool theirs through a shared folder."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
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


@dataclass(frozen=True)
class _QueueDepth:
    """A gauge of unfinished jobs, counted in the database so that all processes agree."""

    jobs: Mapping[str, int]

    def collect(self) -> Iterator[GaugeMetricFamily]:
        depth = GaugeMetricFamily("retcert_queue_depth", "The unfinished jobs.", labels=["status"])
        for status, count in self.jobs.items():
            depth.add_metric([status], count)
        yield depth


def exposition(queue_depth: Mapping[str, int]) -> bytes:
    return generate_latest(_registry()) + generate_latest(_QueueDepth(queue_depth))


def _registry() -> CollectorRegistry:
    """Return this process's metrics, or those of all processes that share its folder."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    pooled = CollectorRegistry()
    MultiProcessCollector(pooled)  # type: ignore[no-untyped-call]
    return pooled
