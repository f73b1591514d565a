"""Runs studies as durable background jobs. No other package imports DBOS."""
