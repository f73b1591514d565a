from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import numpy as np
import pytest

from retcert.studies.catalogue import STUDIES
from retcert.studies.charts import Axis, Comparison, Plot, Series
from retcert.studies.published import SIZE, Published
from retcert.studies.report.drawing import draw
from retcert.studies.report.page import render
from retcert.wire.studies import Measure
from tests.studies.running import default, run


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_shows_everything_and_refers_to_nothing_outside_itself(name):
    done = run(name)
    page = Page(done.products.report_html)
    assert page.tags.count("svg") == 2 * len(done.findings.charts) > 0
    shown = [*done.findings.summary, *done.checks]
    shown += [row for table in done.findings.tables.values() for row in table.rows]
    assert [each for each in [*shown, *done.study.choices.values()] if each not in page.text] == []

    ids = [value for key, value in page.attributes if key == "id"]
    assert len(set(ids)) == len(ids)
    links = {value for key, value in page.attributes if key.endswith(("href", "src"))}
    assert links <= {"data:,", *(f"#{each}" for each in ids)}
    assert "script" not in page.tags
    assert "://" not in done.products.report_html


def test_a_report_says_what_differs_and_why_with_its_text_escaped():
    figure = Published(0.25, SIZE, caveat="<script>other profiles</script>")
    result = run("spline_confirmation").products.result
    summary = {"method": {"metric": figure.beside(Measure(value=0.5))}}
    page = Page(render(result.model_copy(update={"summary": summary}), [], "", []))
    text = " ".join(page.text.split())
    assert "0.5 paper 0.25 differs" in text
    assert "0 of 1 published figures agree" in text
    assert figure.caveat in text
    assert "script" not in page.tags


def test_a_report_excuses_the_papers_own_failure_at_its_top_and_still_counts_it():
    header = Page(default("spline_development").products.report_html.split("<main>")[0]).text
    assert "11 of 12 checks pass" in header
    assert "no fault: coefficients_match_batch. The paper reports failing" in header


def test_a_charts_labels_stay_text():
    label = "<b>$5 or $\\six</b>"
    page = Page(draw(Plot("", "", Axis(label), Axis(""), [Series(label, np.ones(2), np.ones(2))])))
    assert page.text.count(label) == 4
    assert "b" not in page.tags


def test_a_chart_is_drawn_alike_in_any_thread_even_if_all_is_zero_on_a_logarithmic_axis():
    axis, zeros = Axis("error", floor=1e-5), np.zeros(3)
    published = {"row": {"column": Published(0, SIZE)}}
    charts = [
        Plot("plot", "", axis, axis, [Series("zeros", zeros, zeros, "cloud")], limits={"tau": 0}),
        Comparison("dots", "", axis, {"row": {"column": Measure(value=0)}}, ["column"], published),
    ]
    with ThreadPoolExecutor(4) as pool:
        drawings = list(pool.map(draw, charts * 2))
    assert drawings[:2] == drawings[2:]
    assert "published" in Page(drawings[1]).text
