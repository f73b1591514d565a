"""Trusted: the curve, its protection and the bounds on its change. Nothing imports `fitting`."""
