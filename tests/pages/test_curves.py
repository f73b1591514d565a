"""What a curve's page and its record show to someone who is to sign it off."""

import hashlib
import re

import numpy as np
import pytest

from retcert.kinds.spline.plots import Readings, curve_plots
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.state import SplineState
from tests.harness import create, ok
from tests.pages.test_pages import page_of

CSV = {"Content-Type": "text/csv"}


def table(x, y):
    return "bench 4\nR (ohm),T <b>\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))


@pytest.fixture(scope="module")
def run(server):
    """Two batches with a hole between them, two kinds of protection, and a refused third batch."""
    api, session = server.api, create(server.api, "spline", domain=[1, 2000], name="probe")
    low, high, more = np.geomspace(1, 10, 12), np.geomspace(500, 1000, 12), np.linspace(20, 40, 21)
    files = [table(x, np.sin(np.log(x)).round(4) + (x == 27)) for x in (low, high, more)]
    query = {"column.x": "R", "column.y": "column2"}
    for file, note in zip(files, ("<i>cold</i>", "warm", "typo"), strict=True):
        parameters = query | {"note": note}
        ok(api.post(f"{session}/observations", content=file, headers=CSV, params=parameters))
    ok(api.post(f"{session}/protection", json={"interval": [1, 3]}))
    ok(api.post(f"{session}/protection", json={"interval": [4, 9], "tolerance": 0.01}))
    return session, files


def text_of(page):
    return " ".join(re.sub(r"<style.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_the_page_shows_the_hole_the_batches_and_the_line_at_fault(api, run):
    session, files = run
    page = page_of(api, session)
    text = text_of(page)
    start, end = map(float, re.search(r"leave a hole: \[(.*?), (.*?)\]", text).groups())
    assert 10 <= start < 20 < 400 < end <= 500
    for words in ("a guess", "± 2 standard", "protected exactly", "within 0.01", "R (ohm)"):
        assert words in text
    assert f"&lt;i&gt;cold&lt;/i&gt; {hashlib.sha256(files[0].encode()).hexdigest()}" in text
    line = int(re.search(r"lines of the file (\d+)", text)[1])
    assert files[2].split("\n")[line - 1].startswith("27.0,")
    assert "T <b>" not in page


def test_a_record_stands_alone_and_is_of_one_version(api, run):
    session, files = run
    report = api.get(f"{session}/report", params={"version": 1}).text
    assert not re.search(r"<script|<link(?![^>]*data:)|<a |<form|src=", report)
    model = api.get(f"{session}/model.safetensors", params={"version": 1}).content
    assert hashlib.sha256(model).hexdigest() in report
    assert [hashlib.sha256(file.encode()).hexdigest() in report for file in files] == [1, 0, 0]
    assert "warm" not in report
    assert report.partition('id="readings"')[2].partition("</table>")[0].count("<tr>") == 1 + 12


def test_a_range_can_be_zoomed_to(api, run):
    path = run[0].removeprefix("/v1")
    assert 'name="to" type="number" step="any" value="3.0"' in api.get(f"{path}?from=2&to=3").text
    assert api.get(f"{path}?from=9e9&to=-1").status_code == 200


@pytest.mark.parametrize(
    ("x", "is_logarithmic"),
    [(np.geomspace(0.01, 10, 30), True), (np.linspace(0.01, 10, 30), False)],
)
def test_axes_fit_the_readings_and_turn_logarithmic_over_decades(x, is_logarithmic):
    state = SplineState.create(UnevenGrid.starting(0, 1e6))
    readings = Readings(x, 1 + x / 100, np.zeros(30), np.zeros(30, bool))
    curve, _ = curve_plots(state, readings, (0.01, 10), [])
    assert (curve.x.floor is not None) == is_logarithmic
    assert curve.x.limits[0] < 0.01 < 10 < curve.x.limits[1] < 15


def test_of_very_many_readings_the_worst_is_drawn():
    x, residual = np.linspace(0, 1, 100_000), np.random.default_rng(0).normal(size=100_000)
    residual[31_415] = 9
    state = SplineState.create(UnevenGrid.starting(0, 1))
    _, plot = curve_plots(state, Readings(x, residual, residual, x < 0), (0, 1), [])
    assert "least and the greatest" in plot.caption
    (drawn,) = plot.series
    assert (drawn.y.max(), drawn.y.size < 1500) == (9, True)
