"""`python -m benchmarks [all | SUITE ...]` prints the tables behind docs/performance.md.

`wide` has parts, which can be named as in `wide.spline`.
"""

import os
import platform
import sys

# The service keeps BLAS to one thread by default, and its peers get the same.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

from benchmarks import classifier, growth, lookup, ratios, service, wide

SUITES = {
    "ratios": ratios,
    "classifier": classifier,
    "service": service,
    "wide": wide,
    "growth": growth,
    "lookup": lookup,
}
WITH_TARGETS = ["ratios", "classifier"]


def main(names: list[str]) -> None:
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in SUITES if names == ["all"] else names or WITH_TARGETS:
        title, *parts = name.split(".")
        suite = SUITES[title]
        print(f"\n| {' | '.join(suite.COLUMNS)} |\n{'|---' * len(suite.COLUMNS)}|")
        for row in suite.rows(*parts):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
