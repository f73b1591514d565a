"""`running-0.1.0.zip` is a backup that release 0.1.0 made under SQLite 3.53, in the job LONG."""

from pathlib import Path
from zipfile import ZipFile

from tests.harness import ok
from tests.jobs.fleet import ended, final_rows, long_rows, start

# Stands in for Windows, in the server and in its worker.
WITHOUT_POSIX = "import os, signal\ndel os.getpriority, os.setpriority, os.nice, signal.alarm\n"


def test_a_restored_job_of_an_earlier_release_finishes_and_so_does_a_new_one(
    launch, tmp_path, monkeypatch
):
    with ZipFile(Path(__file__).with_name("running-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    server = launch(job_workers=1, takeover_seconds=1).ready()
    api = server.api

    [job] = ok(api.get("/v1/jobs"))["items"]
    assert final_rows(api, f"/v1/jobs/{job['id']}") == long_rows()
    assert ended(api, start(api))["status"] == "succeeded"
    server.stop()
    assert server.process.returncode == 0
    assert "Traceback" not in server.log.read_text()
