"""The query parameters that several routes share."""

from typing import Annotated

from fastapi import Query

from retcert.wire.arrays import LARGEST_INDEX

Cursor = Annotated[
    str, Query(pattern=r"^[0-9]{1,15}$", description="The `next` of the page before.")
]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most items on a page.")]
Version = Annotated[
    int | None, Query(ge=0, le=LARGEST_INDEX, description="By default the present one.")
]
