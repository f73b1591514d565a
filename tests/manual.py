"""Runs the commands of the docs as they are written."""

import os
import re
import subprocess
from pathlib import Path

from tests.harness import RETCERT, ROOT, environment


def blocks(page, heading, language="sh"):
    """The code blocks between this heading and the next."""
    text = (ROOT / page).read_text()
    section = re.split(r"^##+ ", text.split(f"# {heading}\n")[1], flags=re.MULTILINE)[0]
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.MULTILINE | re.DOTALL)


def shell(script, cwd, *, programs=(), **settings):
    """What the script prints. Every command in it must succeed."""
    path = os.pathsep.join(map(str, [Path(RETCERT).parent, *programs, os.environ["PATH"]]))
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=cwd,
        env=environment(**settings) | {"PATH": path, "NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
