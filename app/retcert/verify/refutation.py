"""The errors with which a check fails. Any other exception is a fault of the checker's own."""


class RefutedError(Exception):
    """A document claims something that its request and its proof do not establish."""


class MalformedError(RefutedError):
    """A document cannot be judged: it says too little, says a thing twice, or has unknown parts.

    `place` holds the names and positions that lead to the fault.
    """

    def __init__(self, detail: str, *place: str | int) -> None:
        super().__init__(f"`{'/'.join(map(str, place))}`: {detail}" if place else detail)
        self.detail, self.place = detail, place


class DamagedError(MalformedError):
    """The bytes are not the JSON, zip or npy that they should be."""


def require(holds: bool, message: str) -> None:
    if not holds:
        raise RefutedError(message)
