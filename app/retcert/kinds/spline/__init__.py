"""Spline sessions: their requests, costs, storage and page."""
