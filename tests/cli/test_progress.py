"""The bar of a long command: on a terminal alone, and only once it has taken a while."""

import io
import sys
import time

import pytest

from retcert.cli import progress
from retcert.verify.files import confirm


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_long_task_shows_its_share_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream := Terminal())
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", 0)
    with progress.working("Checking") as advance:
        advance(1, 4)
        deadline = time.monotonic() + 20
        while "25%" not in stream.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    assert "Checking" in stream.getvalue()
    assert "25%" in stream.getvalue()


@pytest.mark.parametrize(("stream", "patience"), [(io.StringIO(), 0), (Terminal(), 60)])
def test_a_pipe_or_a_quick_task_shows_nothing(monkeypatch, stream, patience):
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    with progress.working("Checking"):
        time.sleep(0.05)
    assert stream.getvalue() == ""


def test_verify_reports_each_entry_of_an_export(cli, tmp_path):
    (tmp_path / "budget.json").write_text('{"operators": [[[1, 0]]], "rho": 0, "tau": 1}')
    (tmp_path / "step.json").write_text("[0, 1]")
    session = cli.id("create linear", tmp_path / "budget.json")
    for _ in range(2):
        cli("update", session, tmp_path / "step.json")
    cli("export", session, tmp_path / "kept.zip")
    reports = []
    confirm(tmp_path / "kept.zip", progress=lambda done, total: reports.append(done / total))
    assert reports == [pytest.approx(0.5, abs=0.1), 1]
