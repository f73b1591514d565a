import json
from pathlib import Path

import pytest

from retcert.client import JobHandle, jobs
from tests.cli.conftest import Command
from tests.client.services import KEY, working_server

SMALL = "study run structured_shift --set seeds=0,1 --set p=16 --set n=[32] --set exhaustion=false"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with working_server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def working(cli, service):
    return Command(service.url, KEY)


def test_a_study_is_run_shown_and_saved(working):
    done = working(f"{SMALL} --save found/here")
    assert "checks passed" in done.stdout
    assert "succeeded" in done.stderr
    saved = {file.name: file for file in Path("found/here").iterdir()}
    assert saved.keys() == {"report.html", "rows.csv", "arrays.npz", "result.json"}
    result = json.loads(saved["result.json"].read_text())
    assert result["protocol"]["parameters"].items() >= {"seeds": [0, 1], "n": [32]}.items()

    assert "--overwrite" in working.error(f"{SMALL} --save found/here")
    (job,) = working.json("study jobs")
    assert working.json("study wait --save found/here --overwrite", job["id"]) == result


@pytest.mark.parametrize(("required", "status"), [(True, 1), (False, 0)])
def test_a_failed_check_is_shown_and_is_status_1_if_required(
    working, monkeypatch, required, status
):
    passing = JobHandle.result

    def failing(job):
        result = passing(job)
        failure = {"name": "bad", "passed": False, "required": required}
        result.checks[0] = result.checks[0].model_copy(update=failure)
        return result

    monkeypatch.setattr(JobHandle, "result", failing)
    shown = working("study run counterexamples", status=status).stdout
    assert ["bad", "no"] in [line.split()[:2] for line in shown.splitlines()]


def test_a_missing_key_is_explained(cli, service):
    assert "RETCERT_API_KEY" in Command(service.url).error("list")


def test_studies_are_listed_and_their_parameters_checked(cli):
    assert "counterexamples" in cli("study list").stdout
    assert "structured_shift" in cli.error("study run unknown")
    assert "seeds/1" in cli.error("study run structured_shift --set seeds=0,x")
    assert "NAME=VALUE" in cli.error("study run structured_shift --set seeds")


def test_a_job_outlives_a_timeout_but_not_an_interrupt(cli, monkeypatch):
    job = cli("study run counterexamples --timeout 0", status=2).stderr.split()[1]
    assert [job, "counterexamples", "queued"] in [
        line.split()[:3] for line in cli("study jobs").stdout.splitlines()
    ]
    assert cli("study cancel", job).stdout == "cancelled\n"

    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(jobs, "sleep", interrupt)
    assert "cancelled" in cli("study run counterexamples", status=130).stderr
