"""One tour through every method, against a service with keys and a worker."""

import re
import subprocess
import sys

import httpx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import BSpline

from retcert.client import AccessError, Client, ConflictError, JobError
from tests.client.conftest import OPERATORS
from tests.client.services import KEY, Proxy, working_server


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with working_server(tmp_path_factory.mktemp("server")) as server:
        yield server


def tour_linear(client):
    certificate = client.linear.certify(OPERATORS, [3, 4, 9], rho=0.25, tau=1)
    assert not certificate.certified
    assert [certificate.bound, certificate.scale] == pytest.approx([4, 0.25])
    assert_allclose(abs(client.linear.analyze(OPERATORS, basis=True).kernel), [[0], [0], [1]])
    assert client.linear.closure([[1, 0]], [[[0, 1], [0, 0]]], update=[0, 1]).violation.word == [1]

    head = client.linear.create(OPERATORS, rho=0.25, tau=1, name="head")
    assert_array_equal(head.screen([[2, 0, 0], [0, 2, 0]]).certified, [False, True])
    assert head.update([0.5, 0, 0]).accepted
    x = np.random.default_rng(0).normal(size=(40, 3))
    assert_allclose(head.observe(x, x @ [0.5, 0, 7]).update, [0, 0, 7], atol=0.1)
    return head


def tour_spline(client):
    protected = [{"interval": (0, 4), "tolerance": np.float32(0.5)}]
    certificate = client.spline.certify([3], [3], domain=(0, 4), cells=4, protected=protected)
    assert certificate.intervals[0].max_change == pytest.approx(2)

    curve = client.spline.create((0, 10), cells=50, carrier={"polynomial": np.array([0, 1])})
    x = np.linspace(0, 4, 60)
    assert curve.observe(x, x + np.sin(x), protect=(0, 2)).accepted
    assert curve.protect((2, 3), tolerance=0.1).version == curve.protection().version == 2
    assert curve.update([5], [1.0]).reason == "touches_protected"
    assert curve.statistics().rows == len(list(curve.rows())) == 60
    state, prediction = curve.state(), curve.predict(x)
    assert_allclose(prediction.y, x + BSpline(state.knots, state.coefficients, 3)(x), atol=1e-12)
    assert_array_equal(prediction.protected, x <= 3)
    assert_allclose(curve.inverse(prediction.y[:30], interval=(0, 2.5)).x, x[:30], atol=1e-12)
    assert curve.check(x, prediction.y + (x == 4), tolerance=0.5).failed.tolist() == [59]
    table = curve.table(0.01, interval=(0, 4))
    assert_allclose(np.interp(x, table.x, table.y), prediction.y, rtol=0, atol=table.bound)
    assert b"float f(float x)" in curve.table_file(
        0.01, "c", name="f", interval=(0, 4), dtype="float32"
    )
    return curve


def tour_classifier(client):
    weight, features = np.zeros((2, 2)), [[2, 0], [0, 2]]
    head = client.classifier.create(weight, features, [0, 0], bias=[1, 0])
    assert client.classifier.certify(np.eye(2), np.eye(2)[::-1], features).flipped.tolist() == [
        0,
        1,
    ]
    assert head.update(weight + 1, [2, 0]).accepted
    assert head.observe([[-3, -3], [-4, -3]], [1, 1]).accepted
    assert head.protect([[-4, -4]]).labels.tolist() == [1]
    return head


def tour_session(client, sessions, session, file, model="coefficients"):
    assert [entry.version for entry in session.history()][:2] == [1, 2]
    assert session.id in [found.id for found in sessions.sessions()]
    assert not getattr(session.fork(version=0).state(), model).any()
    copy = client.import_session(session.export(file))
    assert_array_equal(*(getattr(s.state(), model) for s in (client.session(copy.id), session)))
    assert session.id in session.save_report(file, overwrite=True).read_text()
    saved = session.save_model(file, overwrite=True).read_bytes()
    assert copy.save_model(file, overwrite=True).read_bytes() == saved
    with pytest.raises(ConflictError, match="no key"):
        session.save_attestation(file, overwrite=True)
    copy.delete()
    assert (session.exists(), copy.exists()) == (True, False)


def tour_jobs(client, folder):
    assert "counterexamples" in [study.name for study in client.studies.catalogue()]
    job, seen = client.studies.start("counterexamples"), []
    result = job.wait(on_progress=seen.append, timeout=120)
    assert {check.passed for check in result.checks} == {True}
    assert seen[-1].progress.done == seen[-1].progress.total
    assert "<html" in job.save_report(folder / "report").read_text()
    assert "," in job.save_rows(folder / "rows").read_text()
    assert job.save_arrays(folder / "arrays").read_bytes().startswith(b"PK")
    assert job.cancel().status == "succeeded"
    assert [found.id for found in client.studies.jobs(status="succeeded")] == [job.id]
    job.delete()


def test_the_client_reaches_every_operation_that_the_service_describes(service, tmp_path):
    with Proxy(service.url) as proxy, Client(proxy.url, api_key=KEY) as client:
        assert client.alive()
        assert client.ready()
        assert "# TYPE" in client.metrics()
        tour_session(client, client.linear, tour_linear(client), tmp_path / "linear.zip")
        tour_session(client, client.spline, tour_spline(client), tmp_path / "spline.zip")
        tour_session(client, client.classifier, tour_classifier(client), tmp_path / "c", "weight")
        tour_jobs(client, tmp_path)

    reached = {
        (request.method.lower(), re.sub(r"\b[0-9a-f]{24}\b", "{id}", request.url.path))
        for request in proxy.requests
    }
    described = service.api.get("/openapi.json", auth=httpx.BasicAuth("", KEY)).json()["paths"]
    assert reached == {(method, path) for path in described for method in described[path]}


def test_the_address_and_the_key_come_from_the_environment(service, monkeypatch):
    monkeypatch.setenv("RETCERT_URL", service.url)
    with Client() as client, pytest.raises(AccessError):
        client.studies.catalogue()
    monkeypatch.setenv("RETCERT_API_KEY", f"{KEY}\n")
    with Client() as client:
        assert client.studies.catalogue()


def test_waiting_ends_for_a_job_that_is_slow_or_cancelled(client):
    job = client.studies.start("counterexamples")
    with pytest.raises(JobError, match="still queued"):
        job.wait(timeout=0)
    with pytest.raises(ConflictError):
        job.result()
    job.cancel()
    with pytest.raises(JobError, match="cancelled"):
        job.wait()
    job.delete()


def test_importing_the_client_loads_nothing_of_the_server():
    program = "import sys, retcert.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("retcert.")}
    assert ours == {"arrays", "client", "decision", "errors", "wire"}
    assert not {"dbos", "fastapi", "pyarrow", "scipy", "sqlalchemy", "uvicorn"} & set(loaded)
