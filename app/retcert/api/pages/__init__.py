"""Read-only pages for people. Everything that they load comes from this service."""
