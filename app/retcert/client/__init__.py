"""A typed client for the service."""
