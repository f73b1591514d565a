"""What only a real process, terminal or pipe can show."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from retcert.cli import terminal
from tests.harness import RETCERT, environment, retcert

NAME = "[red]=1+1[/] :smile: 温度 \x1b]0;title\x07\x9b2J\u202e\nsecond"


def test_a_name_stays_text(cli):
    session = cli.id("create spline --domain 0 1 --cells 4 --name", NAME)
    for words in ("list", f"show {session}"):
        shown = cli(words).stdout
        assert r"[red]=1+1[/] :smile: 温度 \x1b]0;title\x07\x9b2J\u202e\nsecond" in shown
    as_json = cli(f"show {session} --json").stdout
    assert (as_json.isascii(), json.loads(as_json)["name"]) == (True, NAME)
    assert "\x1b" not in cli.error("certify", NAME)


@pytest.mark.parametrize("columns", [1, 20, 60, 200])
def test_no_width_cuts_a_cell_or_a_word(monkeypatch, columns):
    monkeypatch.setattr(terminal, "_width", lambda: columns)
    cells = ["3f2a9c41d07b5e68a1c4f90d", "-1.2345678901234567e-100", "over-budget"]
    for lines in (terminal.table("abc", [cells]), terminal.prose(" ".join(cells))):
        assert set(cells) <= set(" ".join(lines).split())


def test_a_narrow_terminal_gets_a_block_for_each_row(server, cli, curve):
    ours, theirs = pty.openpty()
    settings = environment(url=server.url) | {"COLUMNS": "40"}
    with subprocess.Popen([RETCERT, "list"], stdout=theirs, env=settings):
        os.close(theirs)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert re.search(rf"^id +{curve}\r\nkind +spline\r$", shown.decode(), re.MULTILINE)


def test_output_that_cannot_be_written_is_an_error_and_not_a_verdict(server, cli, curve):
    reader, writer = os.pipe()
    os.close(reader)
    settings = environment(url=server.url) | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run([RETCERT, "show", curve], stdout=writer, stderr=writer, env=settings)
    os.close(writer)
    assert done.returncode == 2


def test_a_locale_that_cannot_spell_a_name_still_shows_the_session(server, cli, monkeypatch):
    session = cli.id("create spline --domain 0 1 --cells 4 --name 温度")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert r"\u6e29\u5ea6" in retcert("show", session, url=server.url).stdout


def test_the_release_is_printed_on_request(cli):
    assert cli("--version").stdout == f"retcert {version('retcert')}\n"


def test_help_waits_for_no_heavy_import():
    program = "import sys, retcert.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"fastapi", "httpx", "numpy", "pydantic"} & set(loaded)


def test_the_demo_uses_no_service_and_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    done = retcert("demo", cwd=tmp_path, url="unusable://", database_url="unusable", api_keys="k")
    assert (done.returncode, done.stderr) == (0, "")
    verdicts = re.findall(r"(?:Accepted|Rejected): (\w+)", done.stdout)
    assert verdicts == ["over_budget", "scaled", "retained", "retained"]
    assert "Of 401 predictions on [0, 4], 0 changed" in done.stdout
    assert not list(tmp_path.iterdir())
