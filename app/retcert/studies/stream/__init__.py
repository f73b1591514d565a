"""The spline paper's experiments: a stream of local defects in a known conservation law."""
