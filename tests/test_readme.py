import json

import pytest

from tests.manual import blocks, shell


def test_the_first_requests_give_the_answers_shown(server, tmp_path):
    start, *requests = blocks("README.md", "Try it")
    assert "uv run retcert serve" in start
    script = "".join(requests).replace("localhost:8000", f"127.0.0.1:{server.port}")
    answers = map(json.loads, shell(script, tmp_path).splitlines())
    certificate, first, second, head, fit, curve = answers

    assert (certificate["certified"], certificate["scale"]) == (True, 1)
    assert [certificate["bound"], *certificate["adversary"]] == pytest.approx([0.02, 0.25])
    assert (first["accepted"], first["reason"], first["version"]) == (True, "within_budget", 1)
    assert (second["accepted"], second["reason"]) == (False, "over_budget")
    assert (head["certified"], head["flipped"]) == (False, [1])
    assert fit["accepted"]
    assert (curve["protected"], curve["measured"]) == ([True], [True])
    assert 9999.8 <= curve["y"][0] < 9999.9
