import json

import pytest

from tests.manual import blocks, shell


def test_the_first_requests_give_a_certificate_an_acceptance_and_a_rejection(server, tmp_path):
    start, *requests = blocks("README.md", "Try it")
    assert "uv run retcert serve" in start
    script = "".join(requests).replace("localhost:8000", f"127.0.0.1:{server.port}")
    certificate, first, second = map(json.loads, shell(script, tmp_path).splitlines())

    assert (certificate["certified"], certificate["scale"]) == (True, 1)
    assert [certificate["bound"], *certificate["adversary"]] == pytest.approx([0.02, 0.25])
    assert (first["accepted"], first["reason"], first["version"]) == (True, "within_budget", 1)
    assert (second["accepted"], second["reason"]) == (False, "over_budget")
