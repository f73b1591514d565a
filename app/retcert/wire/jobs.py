"""The requests and answers of the routes for studies and jobs."""

from datetime import datetime
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field

from retcert.wire.models import Answer, Request, example
from retcert.wire.sessions import Page

Status: TypeAlias = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Delivery: TypeAlias = Literal["pending", "delivered", "abandoned"]

UNFINISHED: tuple[Status, ...] = ("queued", "running")


class NewJob(Request):
    model_config = example(
        study="structured_shift", parameters={"seeds": [0, 1], "p": [64], "exhaustion": False}
    )

    study: Annotated[str, Field(strict=True)]
    """One of the names that `GET /v1/studies` lists."""
    parameters: dict[str, Any] = Field(default_factory=dict)
    """Those left out keep the paper's values."""
    callback_url: Annotated[str, Field(strict=True, max_length=2000)] | None = None
    """Gets a signed message when the job ends. Its host must be one that the operator lists."""


class Progress(Answer):
    done: int
    total: int
    """The independent pieces of the study. The report is drawn after the last."""


class Callback(Answer):
    """The state of a job's webhook. Its URL is not given back, as it may hold a secret."""

    status: Delivery
    attempts: int


class Job(Answer):
    id: str
    study: str
    parameters: dict[str, Any]
    """With the defaults filled in."""
    status: Status
    progress: Progress
    error: str | None
    """Why the job failed."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    callback: Callback | None


class JobPage(Page[Job]):
    pass


class Study(Answer):
    name: str
    description: str
    parameters: dict[str, Any]
    """The defaults, which are the paper's."""
    parameters_schema: dict[str, Any]
    """Their meanings and limits, as JSON Schema."""


class StudyList(Answer):
    items: list[Study]
