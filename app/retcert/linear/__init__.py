"""A bound on how far a linear update moves retained responses, under a known ball of shifts."""
