"""The commands of the image and of its manual, run without a container engine."""

import json
import os
import re
import subprocess
import sys

from tests.harness import ROOT
from tests.jobs.receiver import Receiver
from tests.manual import blocks, shell


def test_the_health_check_ignores_proxies_and_tells_a_refusal(server):
    _, *check = json.loads(re.search(r'CMD (\["python".*)', (ROOT / "Dockerfile").read_text())[1])

    def passes(host):
        command = [sys.executable, *(part.replace("127.0.0.1:8000", host) for part in check)]
        proxies = {"http_proxy": f"http://{refusing.host}", "no_proxy": "", "NO_PROXY": ""}
        return subprocess.run(command, env=os.environ | proxies).returncode == 0

    with Receiver() as refusing:
        assert passes(f"127.0.0.1:{server.port}")
        assert refusing.connections == 0
        assert not passes(refusing.host)
        refusing.shutdown()


def test_a_second_start_has_the_secrets_of_the_first(tmp_path):
    (tmp_path / "docker").mkdir()
    script = "docker() { cat docker/.env; }\n" + "".join(blocks("docs/deployment.md", "Containers"))
    first = shell(script, tmp_path)
    assert shell(script, tmp_path) == first
    required = set(re.findall(r"\$\{(\w+):\?", (ROOT / "docker/compose.postgres.yaml").read_text()))
    assert set(re.findall(r"^(\w+)=[0-9a-f]{48}$", first, re.MULTILINE)) == required
