import json

import numpy as np
import pytest
from typer.testing import CliRunner

from retcert.cli.main import app
from retcert.client import connection

OPERATORS = np.array([[[1.0, 0, 0]], [[0, 1.0, 0]]])


class Command:
    """Runs `retcert` in this process, and requires its exit status."""

    def __init__(self, url, key=""):
        self.environment = {"RETCERT_URL": url, "RETCERT_API_KEY": key, "RETCERT_TIMEOUT": ""}

    def __call__(self, words, *more, status=0):
        arguments = [*words.split(), *map(str, more)]
        done = CliRunner().invoke(app, arguments, env=self.environment, catch_exceptions=False)
        assert done.exit_code == status, done.output
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, words, *more, status=0):
        return json.loads(self(words, *more, "--json", status=status).stdout)

    def id(self, words, *more):
        return self(words, *more).stdout.strip()

    def error(self, words, *more):
        """The one line that it prints."""
        done = self(words, *more, status=2)
        assert (done.stdout, len(done.stderr.splitlines())) == ("", 1), done.output
        return done.stderr


@pytest.fixture
def cli(server, tmp_path, monkeypatch):
    """In a folder with operators under which d moves by |d[0]| + |d[1]| / 4, at rho 0.25."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(connection, "sleep", lambda seconds: None)
    np.save("operators.npy", OPERATORS)
    np.save("small.npy", [0.5, 1, 9])
    np.save("large.npy", [3, 4, 9])
    return Command(server.url)


@pytest.fixture
def head(cli):
    return cli.id("create linear --operators operators.npy --rho 0.25 --tau 1")


@pytest.fixture
def curve(cli):
    return cli.id("create spline --domain -5 5 --cells 40")
