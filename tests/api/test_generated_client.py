"""A client that openapi-python-client makes from the document can call every route of each kind."""

import io
import re
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from tests.examples import KINDS, OPERATIONS, example_of, forms_of, tagged
from tests.harness import ROOT, missing, ok


@pytest.fixture
def server(full_server):
    return full_server


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    if (program := shutil.which("openapi-python-client")) is None:
        missing("openapi-python-client")
    folder = tmp_path_factory.mktemp("client")
    (folder / "config.yaml").write_text("post_hooks: []")
    options = ["--meta", "none", "--config", "config.yaml", "--output-path", "generated"]
    done = subprocess.run(
        [program, "generate", "--path", ROOT / "openapi.yaml", *options],
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    # It warns of npz and CSV bodies, which it leaves out. It must leave out no schema.
    assert not re.search("duplicate|Unable to (process|parse)", done.stderr), done.stderr
    sys.path.insert(0, str(folder))
    yield import_module("generated")
    sys.path.remove(str(folder))


@pytest.fixture
def call(generated, server):
    """Calls an operation with its example, and returns the response."""
    client = generated.Client(server.url, httpx_args={"trust_env": False})

    def call_operation(name, session_id=None, **arguments):
        module = import_module(f"generated.api.{OPERATIONS[name]['tags'][0]}.{name}")
        if form := forms_of(name).get("application/json"):
            model = getattr(module, form["schema"]["$ref"].rpartition("/")[2])
            arguments["body"] = model.from_dict(example_of(name))
        if "{id}" in OPERATIONS[name]["path"]:
            arguments["id"] = session_id
        response = module.sync_detailed(client=client, **arguments)
        assert response.status_code < 300, (name, response.content)
        return response

    with client:
        yield call_operation


@pytest.mark.parametrize("kind", KINDS)
def test_a_session_is_trained_exported_and_imported(call, api, kind):
    session = call(f"{kind}_create_session").parsed
    decision = call(f"{kind}_submit_observations", session.id, if_match='"0"').parsed
    assert (decision.accepted, decision.certificate.certified, decision.version) == (True, True, 1)
    (entry,) = call(f"{kind}_read_history", session.id).parsed.items
    assert entry.reason == decision.reason

    export = io.BytesIO(call(f"{kind}_export_session", session.id).content)
    file = import_module("generated.types").File(export)
    copy = call(f"{kind}_import_session", body=file).parsed
    assert copy.version == ok(api.get(f"/v1/{kind}/sessions/{copy.id}"))["version"] == 1


@pytest.mark.parametrize("kind", KINDS)
def test_every_json_answer_is_parsed(call, kind):
    for name in set(tagged(kind)) - {f"{kind}_import_session"}:
        response = call(name, call(f"{kind}_create_session").parsed.id)
        if response.content.startswith(b"{"):
            assert response.parsed is not None, name
