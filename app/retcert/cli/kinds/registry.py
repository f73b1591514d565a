"""Every kind that the commands know, and how its options join those of a shared command."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any, TypeVar

from retcert.cli.exits import fail
from retcert.cli.kinds.base import Fields, KindCommands
from retcert.cli.kinds.classifier import ClassifierCommands
from retcert.cli.kinds.linear import LinearCommands
from retcert.cli.kinds.spline import SplineCommands

KINDS: dict[str, KindCommands] = {
    kind.name: kind for kind in (LinearCommands(), SplineCommands(), ClassifierCommands())
}

Command = TypeVar("Command", bound=Callable[..., None])


def with_kind_options(method: str) -> Callable[[Command], Command]:
    """Give a command the options that any kind's `method` declares. They arrive as `**chosen`."""

    def extend(command: Command) -> Command:
        *own, _ = signature(command).parameters.values()
        added = {n: p for kind in KINDS.values() for n, p in options_of(kind, method).items()}
        command.__signature__ = signature(command).replace(parameters=[*own, *added.values()])  # type: ignore[attr-defined]
        return command

    return extend


def options_of(kind: KindCommands, method: str) -> dict[str, Parameter]:
    parameters = signature(getattr(kind, method)).parameters
    return {name: p for name, p in parameters.items() if p.kind is Parameter.KEYWORD_ONLY}


def given_options(chosen: Fields) -> Fields:
    return {name: v for name, v in chosen.items() if v is not None and v is not False and v != []}


def call_with_options(kind: KindCommands, method: str, chosen: Fields, *arguments: Any) -> Any:
    """Call the kind's `method` with the options given, all of which must be its own."""
    given = given_options(chosen)
    for name in sorted(given.keys() - options_of(kind, method).keys()):
        fail(f"--{name.replace('_', '-')} does not apply to a {kind.name} session or request.")
    return getattr(kind, method)(*arguments, **given)
