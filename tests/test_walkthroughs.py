"""Each page is run from top to bottom, and must print what it says that it prints."""

import re
import sys
from pathlib import Path

import pytest

from tests.harness import ROOT
from tests.manual import shell

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# The fixture has started the service.
LEFT_OUT = "retcert serve\n"


def run(page, server, folder):
    """The page's Python is one program, and its shell a second that may use the first's files."""
    code, promised, language = {"python": "", "sh": ""}, {"python": [], "sh": []}, None
    for kind, text in BLOCK.findall((ROOT / "docs" / page).read_text()):
        if kind == "text":
            promised[language] += [line for line in text.splitlines() if line != "..."]
        elif text != LEFT_OUT:
            language = kind
            code[kind] += text
    (folder / "page.py").write_text(code["python"])
    programs = [Path(sys.executable).parent]
    for language, script in (("python", "python page.py"), ("sh", code["sh"])):
        printed = shell(script, folder, programs=programs, url=server.url)
        unread = iter(printed.splitlines())
        for line in promised[language]:
            assert line in unread, f"{line!r} is not printed in its place:\n{printed}"
    return sum(map(len, promised.values()))


@pytest.mark.parametrize(
    "page",
    [
        "calibration.md",
        "release-pipeline.md",
        "classifier-heads.md",
        "client.md",
        "lookup-tables.md",
    ],
)
def test_a_page_does_what_it_says(page, server, tmp_path):
    assert run(page, server, tmp_path) > 0
