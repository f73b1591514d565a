"""The statistical model of a curve's rows, which knows nothing of a session or its knots."""
