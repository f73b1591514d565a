"""The models of each study's parameters, with the papers' defaults, and of its result."""

from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias, TypeVar

from pydantic import AfterValidator, Field, model_validator

from retcert.errors import InvalidInputError, Place
from retcert.wire.arrays import Flag, NonNegative, Whole
from retcert.wire.models import Answer, Request, left_out_if_none

Level = TypeVar("Level", bound=int | str)

MOST_LEVELS = 64
MOST_CONFIGURATIONS = 128
MOST_TASKS = 2048
MOST_WORK = 2**36
"""In units of `Configuration.work`."""
MOST_NUMBERS = 2**22
LEAST_SIZE = 1e-9
"""A positive rho or tau far below this would measure nothing but rounding."""
LEAST_RIDGE = 1e-12
"""Slopes leave the level of a curve open, so without a ridge the Gram matrix is singular."""


def _zero_or_measurable(size: float) -> float:
    if 0 < size < LEAST_SIZE:
        raise InvalidInputError.at((), f"found {size}, expected 0 or at least {LEAST_SIZE}")
    return size


def _solvable(ridge: float) -> float:
    if ridge < LEAST_RIDGE:
        raise InvalidInputError.at((), f"found {ridge}, expected at least {LEAST_RIDGE}")
    return ridge


def _distinct_and_sorted(levels: list[Level]) -> list[Level]:
    if not 1 <= len(levels) <= MOST_LEVELS:
        raise InvalidInputError.at((), f"found {len(levels)} values, expected 1 to {MOST_LEVELS}")
    for position, level in enumerate(levels):
        if level in levels[:position]:
            raise InvalidInputError.at(position, f"found {level!r} again, expected each value once")
    return sorted(levels)


Axis = Annotated[
    list[Level],
    Field(
        fail_fast=True,
        json_schema_extra={"minItems": 1, "maxItems": MOST_LEVELS, "uniqueItems": True},
    ),
    AfterValidator(_distinct_and_sorted),
]
Size = Annotated[NonNegative, Field(le=100), AfterValidator(_zero_or_measurable)]
Family: TypeAlias = Literal["aligned", "bump", "off_grid", "three_atoms"]


class Configuration(NamedTuple):
    """p features, n training rows, r retained responses and m shift operators."""

    p: int
    n: int
    r: int
    m: int

    @property
    def label(self) -> str:
        return f"p{self.p}_n{self.n}_r{self.r}_m{self.m}"

    @property
    def work(self) -> int:
        """What one task's factorisations cost: about a nanosecond for each unit."""
        return (self.n + 4 * self.p) * self.p**2

    @property
    def numbers(self) -> int:
        """Roughly how many numbers one task stores."""
        return ((self.m + 1) * self.r + 7) * self.p + 70 * self.m


EXHAUSTED = Configuration(p=64, n=96, r=4, m=16)


class StructuredShift(Request):
    """One task for each seed and each combination of p, n, r and m."""

    seeds: Axis[Whole] = Field(default=list(range(16)))
    p: Axis[Annotated[Whole, Field(ge=1, le=256)]] = Field(default=[64, 128])
    """Features."""
    n: Axis[Annotated[Whole, Field(ge=1, le=4096)]] = Field(default=[96, 256])
    """Training rows."""
    r: Axis[Annotated[Whole, Field(ge=1, le=16)]] = Field(default=[2, 4])
    """Retained responses; at most p."""
    m: Axis[Annotated[Whole, Field(ge=0, le=16)]] = Field(default=[2, 4])
    """Shift operators."""
    rho: Size = 0.25
    """The radius of the ball of shifts: 0, or from 1e-9."""
    tau: Size = 0.03
    """The budget: 0, or from 1e-9."""
    noise: Annotated[NonNegative, Field(le=10)] = 0.1
    """The standard deviation of the noise on a signal of size 1."""
    exhaustion: Flag = True
    """Also run, unpooled, the tasks whose operators leave no kernel: p 64, n 96, r 4, m 16."""

    @property
    def grid(self) -> list[Configuration]:
        return [Configuration(*levels) for levels in product(self.p, self.n, self.r, self.m)]

    @property
    def configurations(self) -> list[Configuration]:
        return list(dict.fromkeys([*self.grid, EXHAUSTED] if self.exhaustion else self.grid))

    @model_validator(mode="after")
    def _is_affordable(self) -> Self:
        if self.r[-1] > self.p[0]:
            raise InvalidInputError.at(
                "r", f"found {self.r[-1]}, expected at most the smallest p, {self.p[0]}"
            )
        seeds = len(self.seeds)
        configurations = len(self.p) * len(self.n) * len(self.r) * len(self.m)
        _require_at_most(configurations, MOST_CONFIGURATIONS, "configurations", ())
        _require_at_most(seeds * configurations, MOST_TASKS, "tasks")
        _require_at_most(seeds * sum(c.work for c in self.grid), MOST_WORK, "units of work")
        _require_at_most(seeds * sum(c.numbers for c in self.grid), MOST_NUMBERS, "numbers to keep")
        return self


def _require_at_most(found: int, most: int, what: str, argument: Place = "seeds") -> None:
    if found > most:
        raise InvalidInputError.at(
            argument,
            f"found a grid of {found} {what}, expected at most {most}:"
            " take fewer or smaller values, or split the grid over several jobs",
        )


class SplineStream(Request):
    """One stream of thirteen blocks for each seed."""

    seeds: Axis[Whole]
    noise: Annotated[NonNegative, Field(le=1)] = 0.02
    """As a share of the standard deviation of a block's signal, or of 0.01 if that is larger."""


class SplineDevelopment(SplineStream):
    seeds: Axis[Whole] = Field(default=list(range(20260911, 20260919)))
    ridge: Annotated[NonNegative, Field(le=1), AfterValidator(_solvable)] = 1e-8
    """The ridge of the three dense stages, as a share of the mean Gram diagonal: from 1e-12."""


class SplineConfirmation(SplineStream):
    seeds: Axis[Whole] = Field(default=list(range(20261011, 20261031)))


class SplineMismatch(SplineStream):
    seeds: Axis[Whole] = Field(default=list(range(20261011, 20261019)))
    families: Axis[Family] = Field(default=["aligned", "bump", "off_grid", "three_atoms"])
    """The shapes of the defects. The paper's are `aligned`."""
    cells: Annotated[Whole, Field(ge=118, le=2048)] = 944
    """The grid of `auto`. `one_atom` keeps the paper's 118 cells."""


class ClassifierUpdate(Request):
    """One task for each seed."""

    seeds: Axis[Whole] = Field(default=list(range(8)))
    classes: Annotated[Whole, Field(ge=3, le=20)] = 8
    """How many classes there are, the new one included."""
    examples: Annotated[Whole, Field(ge=40, le=2000)] = 420
    """How many examples the old head was trained on, and must retain."""
    rows: Annotated[Whole, Field(ge=20, le=4000)] = 480
    """How many rows the batch has."""
    only_new: Flag = False
    """Whether the batch holds only the new class."""
    rho: Annotated[NonNegative, Field(le=4)] = 1.0
    dtype: Literal["float32", "float64", "float16", "bfloat16"] = "float16"


class Counterexamples(Request):
    """The study `counterexamples` has no parameters."""


class Measure(Answer):
    value: float
    low: float | None = left_out_if_none()
    """With `high`, a 95% bootstrap interval."""
    high: float | None = left_out_if_none()
    published: float | None = left_out_if_none()
    """The paper's figure, given only when the parameters are the paper's."""
    published_low: float | None = left_out_if_none()
    published_high: float | None = left_out_if_none()
    agrees: bool | None = left_out_if_none()
    """Whether `value` agrees with `published`. Timings are not judged."""
    criterion: str | None = left_out_if_none()
    """What agreement means for this figure."""
    note: str | None = left_out_if_none()
    """Why the figures differ, where they do not agree, or agree only roughly."""


Measures: TypeAlias = dict[str, dict[str, Measure]]
Relation: TypeAlias = Literal["<=", ">=", ">"]


class Table(Answer):
    title: str
    description: str
    rows: Measures
    """`rows[row][column]`, like the summary."""


class Check(Answer):
    name: str
    passed: bool
    """Whether `value` stands in `relation` to `threshold`."""
    value: float
    relation: Relation
    threshold: float
    description: str
    required: bool = True
    """Whether a failure is a fault. It is not where the paper reports the same failure, nor for
    an empirical finding tried with other parameters than those it was made with."""
    note: str | None = left_out_if_none()
    """Why this failure is no fault."""


class Protocol(Answer):
    study: str
    parameters: dict[str, Any]
    as_published: bool
    """Whether the parameters are the paper's, so that the figures are compared with it."""
    choices: dict[str, str]
    """What the papers leave open, and how it is settled here."""
    source_hash: str
    """SHA-256 of the package's Python source."""
    versions: dict[str, str]


class Result(Answer):
    protocol: Protocol
    summary: Measures
    """`summary[method][metric]`."""
    tables: dict[str, Table]
    checks: list[Check]
    """A check that no task of the grid bears on is left out."""

    @property
    def faults(self) -> list[Check]:
        """The checks that had to pass and did not."""
        return [check for check in self.checks if check.required and not check.passed]
