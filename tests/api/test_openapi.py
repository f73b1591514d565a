import json
import subprocess
import sys
from pathlib import Path

import jsonschema_rs
import pytest
import schemathesis
import yaml

from tests.examples import DOCUMENT, KINDS, OPERATIONS, example_of
from tests.harness import ROOT, ok, retcert, wait_until
from tests.manual import shell

SCHEMAS = DOCUMENT["components"]["schemas"]
DECLARED_HEADERS = {"etag", "location", "retry-after", "x-request-id"}
KEYWORDS = {
    *("$ref", "title", "description", "examples", "default", "format", "type", "enum", "const"),
    *("anyOf", "oneOf", "allOf", "discriminator", "properties", "required", "minProperties"),
    *("additionalProperties", "items", "prefixItems", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "propertyNames", "maxProperties", "deprecated"),
}


def parts(schema):
    """Yield a schema and all those inside it."""
    yield schema
    inner = [*schema.get("properties", {}).values(), schema.get("additionalProperties")]
    inner += [part for key in ("anyOf", "oneOf", "prefixItems") for part in schema.get(key, ())]
    for part in (*inner, schema.get("items")):
        if isinstance(part, dict):
            yield from parts(part)


@pytest.fixture
def server(full_server):
    return full_server


def test_the_committed_description_is_the_one_that_is_served(api):
    advice = "run: retcert openapi > openapi.yaml"
    assert ok(api.get("/openapi.json")) == DOCUMENT, advice
    assert yaml.safe_load(retcert("openapi").stdout) == DOCUMENT, advice


def test_the_description_is_openapi_and_its_schemas_are_json_schema(api):
    schemathesis.openapi.from_dict(DOCUMENT).validate()
    parameters = [p["schema"] for o in OPERATIONS.values() for p in o.get("parameters", ())]
    studies = [study["parameters_schema"] for study in ok(api.get("/v1/studies"))["items"]]
    for schema in (*SCHEMAS.values(), *parameters, *studies):
        jsonschema_rs.meta.validate(schema)
        # A validator passes over a keyword that it does not know, such as `ge`.
        assert {keyword for part in parts(schema) for keyword in part} - KEYWORDS == set()
    assert '"minimum": 1' in json.dumps(SCHEMAS["SplineCertify"]["properties"]["cells"])


def test_each_schema_has_its_own_name_for_a_title():
    assert [schema["title"] for schema in SCHEMAS.values()] == list(SCHEMAS)
    assert {f"{kind.title()}Create" for kind in KINDS} < set(SCHEMAS)


def test_a_field_that_may_be_left_out_has_its_default_only_in_words():
    """Given a `default`, openapi-typescript makes the field required."""
    for schema in SCHEMAS.values():
        for name, field in schema.get("properties", {}).items():
            assert "default" not in field or name in schema["required"]
    assert SCHEMAS["LinearCreate"]["properties"]["eta"]["description"].endswith("default `0.0`.")


def run_example(server, name, folder, subject=""):
    command = OPERATIONS[name]["x-codeSamples"][0]["source"]
    variables = f"RETCERT_URL={server.url} ID={subject}"
    options = "-sS -D head -w '%{http_code}'"
    status = shell(f"{variables}; {command} {options} > answer; tail -c3 answer", folder)
    answer = (folder / "answer").read_bytes()[:-3]
    assert status.startswith("2"), answer
    sent = {line.partition(":")[0] for line in (folder / "head").read_text().lower().splitlines()}
    declared = {header.lower() for header in OPERATIONS[name]["responses"][status]["headers"]}
    assert sent & DECLARED_HEADERS == declared & DECLARED_HEADERS
    return answer


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
def test_an_operation_has_a_summary_and_declares_its_errors(operation):
    assert operation["summary"]
    assert "application/problem+json" in operation["responses"]["422"]["content"]
    assert "Retry-After" in operation["responses"]["503"]["headers"]


@pytest.mark.parametrize("name", [name for name in OPERATIONS if not name.startswith("jobs_")])
def test_an_example_works(server, name, tmp_path):
    session_id = ""
    if (kind := OPERATIONS[name]["tags"][0]) in KINDS:
        session_id = json.loads(run_example(server, f"{kind}_create_session", tmp_path))["id"]
        run_example(server, f"{kind}_export_session", tmp_path, session_id)
    assert b'"accepted":false' not in run_example(server, name, tmp_path, session_id)


def test_the_examples_of_jobs_work(server, tmp_path):
    job_id = json.loads(run_example(server, "jobs_create_job", tmp_path))["id"]
    wait_until(lambda: ok(server.api.get(f"/v1/jobs/{job_id}"))["finished_at"])
    names = [name for name in OPERATIONS if name.startswith("jobs_")]
    for name in sorted(names, key=lambda name: name == "jobs_delete_job"):
        run_example(server, name, tmp_path, job_id)


def test_generated_requests_get_no_500_and_no_answer_outside_the_schema(launch, tmp_path):
    server = launch().ready()
    parameters = ""
    for kind in KINDS:
        body = example_of(f"{kind}_create_session")
        session = ok(server.api.post(f"/v1/{kind}/sessions", json=body), 201)
        parameters += (
            f'[[operations]]\ninclude-tag = "{kind}"\nexclude-method = "DELETE"\n'
            f'parameters = {{ "path.id" = "{session["id"]}" }}\n'
        )
    (tmp_path / "schemathesis.toml").write_text(parameters)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    options = (
        f"--url {server.url} --checks {checks},response_schema_conformance --seed 1"
        " --phases examples,fuzzing --max-examples 5 --no-shrink"
    )
    done = subprocess.run(
        [Path(sys.executable).with_name("st"), "run", ROOT / "openapi.yaml", *options.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:]
