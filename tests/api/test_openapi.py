import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.harness import ROOT, ok, retcert, wait_until
from tests.manual import shell

DOCUMENT = yaml.safe_load((ROOT / "openapi.yaml").read_text())
OPERATIONS = {
    operation["operationId"]: operation
    for operations in DOCUMENT["paths"].values()
    for operation in operations.values()
}


def test_the_committed_description_is_the_one_that_is_served(api):
    advice = "run: retcert openapi > openapi.yaml"
    assert ok(api.get("/openapi.json")) == DOCUMENT, advice
    assert yaml.safe_load(retcert("openapi").stdout) == DOCUMENT, advice


def run_example(server, name, folder, subject=""):
    command = OPERATIONS[name]["x-codeSamples"][0]["source"]
    variables = f"RETCERT_URL={server.url} ID={subject}"
    status = shell(
        f"{variables}; {command} -sS -w '%{{http_code}}' > answer; tail -c3 answer", folder
    )
    answer = (folder / "answer").read_bytes()[:-3]
    assert status.startswith("2"), answer
    assert status in OPERATIONS[name]["responses"]
    return answer


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_an_operation_has_a_summary_and_declares_its_errors(operation):
    assert operation["summary"]
    assert "application/problem+json" in operation["responses"]["422"]["content"]


@pytest.mark.parametrize("name", [name for name in OPERATIONS if not name.startswith("jobs_")])
def test_an_example_works(server, name, tmp_path):
    session_id = ""
    if (kind := OPERATIONS[name]["tags"][0]) in ("linear", "spline"):
        session_id = json.loads(run_example(server, f"{kind}_create_session", tmp_path))["id"]
        run_example(server, f"{kind}_export_session", tmp_path, session_id)
    assert b'"accepted":false' not in run_example(server, name, tmp_path, session_id)


def test_the_examples_of_jobs_work(launch, tmp_path):
    server = launch(job_workers=1).ready()
    job_id = json.loads(run_example(server, "jobs_create_job", tmp_path))["id"]
    wait_until(lambda: ok(server.api.get(f"/v1/jobs/{job_id}"))["finished_at"])
    names = [name for name in OPERATIONS if name.startswith("jobs_")]
    for name in sorted(names, key=lambda name: name == "jobs_delete_job"):
        run_example(server, name, tmp_path, job_id)


def test_generated_requests_get_no_500_and_no_answer_outside_the_schema(launch, tmp_path):
    server = launch().ready()
    parameters = ""
    for kind in ("linear", "spline"):
        body = OPERATIONS[f"{kind}_create_session"]["requestBody"]["content"]["application/json"]
        session = ok(server.api.post(f"/v1/{kind}/sessions", json=body["example"]), 201)
        parameters += (
            f'[[operations]]\ninclude-tag = "{kind}"\nexclude-method = "DELETE"\n'
            f'parameters = {{ "path.id" = "{session["id"]}" }}\n'
        )
    (tmp_path / "schemathesis.toml").write_text(parameters)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    options = (
        f"--url {server.url} --checks {checks},response_schema_conformance --seed 1"
        " --phases examples,fuzzing --max-examples 15 --no-shrink"
    )
    done = subprocess.run(
        [Path(sys.executable).with_name("st"), "run", ROOT / "openapi.yaml", *options.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:]
