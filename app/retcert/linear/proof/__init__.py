"""Trusted: the bounds that a linear certificate rests on. Nothing here imports `fitting`."""
