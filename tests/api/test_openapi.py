import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.harness import ROOT, ok, retcert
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


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_has_a_summary_its_errors_and_an_example_that_works(server, name, tmp_path):
    def run_example(operation_id, session_id=""):
        command = OPERATIONS[operation_id]["x-codeSamples"][0]["source"]
        variables = f"RETCERT_URL={server.url} ID={shlex.quote(session_id)}"
        return shell(f"{variables}; {command} -sS --fail-with-body", tmp_path)

    operation, session_id = OPERATIONS[name], ""
    assert operation["summary"]
    assert "application/problem+json" in operation["responses"]["422"]["content"]
    if (kind := operation["tags"][0]) in ("linear", "spline"):
        session_id = json.loads(run_example(f"{kind}_create_session"))["id"]
        run_example(f"{kind}_export_session", session_id)
    assert '"accepted":false' not in run_example(name, session_id)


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
