"""The one way in which a check fails."""


class RefutedError(Exception):
    """A certificate claims something that its request and its proof do not establish."""
