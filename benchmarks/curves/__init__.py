"""The figures of docs/spline-fits.md: `python -m benchmarks.curves [TABLE ...]`."""
