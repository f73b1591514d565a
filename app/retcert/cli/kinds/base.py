"""The base class for a kind's part in the shared commands."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

import typer

from retcert.cli.terminal import Lines

Fields: TypeAlias = dict[str, Any]


class KindCommands(ABC):
    """A keyword-only parameter of the first six methods becomes an option of that command.

    Each must have a default that means "not given". Kinds that declare the same name share it.
    """

    name: ClassVar[str]

    @abstractmethod
    def certify_request(self, fields: Fields) -> Fields:
        """Return the request of `certify`, from the fields of its file and the options."""

    @abstractmethod
    def update_request(self, file: Path | None) -> Fields:
        """Return the request of `update`, from its file and the options."""

    def observe_rows(self, file: Path) -> Fields:
        """Return the fields of the file that `observe` was given, if that is no table."""
        from retcert.cli import files

        return files.fields(file)

    def observe_options(self) -> Fields:
        """Return the fields that the options of `observe` add to the rows."""
        return {}

    def fork_options(self) -> Fields:
        """Return the fields that the options of `fork` add to its request."""
        return {}

    @abstractmethod
    def save_model(self, state: Any, overwrite: bool) -> None:
        """Write the files that the options of `show` ask for."""

    @abstractmethod
    def add_commands(self, app: typer.Typer, create: typer.Typer) -> None:
        """Add `create NAME`, and the commands that only this kind has."""

    @abstractmethod
    def certificate_lines(self, certificate: Any, request: Fields) -> Lines:
        """Yield what `certify` prints under its verdict."""

    @abstractmethod
    def decision_facts(self, decision: Any, *, dry_run: bool) -> Fields:
        """Return what `update` and `observe` print beside the facts of every decision."""

    @abstractmethod
    def state_facts(self, state: Any) -> Fields:
        """Return what `show` prints beside the facts of every session."""

    def present_lines(self, session: Any) -> Lines:
        """Yield what `show` adds that the service reports for the present version only."""
        yield from ()
