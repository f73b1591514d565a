import csv

import numpy as np
from playwright.sync_api import expect

from tests.harness import create, ok
from tests.sessions.kinds import LINEAR, SPLINE

MARKUP = '=<img src=x onerror="document.title=1"> {{ 7*7 }} & $x$, "é"'


def column(page, table, number):
    return page.locator(f"#{table} tbody td:nth-child({number})").all_inner_texts()


def test_a_spline_shows_its_curve_its_ranges_and_each_reason(server, visit):
    api = server.api
    session = create(api, "spline", **SPLINE.definition, name="thermistor 7")
    SPLINE.protect(api, session)
    rows = SPLINE.observations(np.random.default_rng(0))
    fit = ok(api.post(f"{session}/observations", json=rows))
    refusal = ok(api.post(f"{session}/updates", json=SPLINE.harmful))

    page = visit(server, "/")
    page.get_by_role("link", name="thermistor 7").click()

    expect(page.get_by_role("img", name="Curve").locator("svg")).to_contain_text("protected")
    assert column(page, "protection", 1) == ["[0, 1]", "[1, 4]"]
    expect(page.get_by_text("Open: [1, 10]")).to_be_visible()
    assert column(page, "decisions", 4)[:2] == ["✗ touches_protected", f"✓ {fit['reason']}"]
    assert column(page, "decisions", 6)[0] == refusal["message"]


def test_a_linear_session_shows_its_budget_and_pages_through_its_decisions(server, visit):
    session = LINEAR.create(server.api)
    for _ in range(60):
        ok(server.api.post(f"{session}/updates", json={"update": [0.0175] + [0] * 299}))

    page = visit(server, session.removeprefix("/v1"))

    expect(page.get_by_role("img", name="Budget used").locator("svg")).to_contain_text("% of tau")
    expect(page.locator(".facts")).to_contain_text("bound0.9975")
    assert column(page, "decisions", 4)[:4] == ["✗ over_budget"] * 3 + ["✓ within_budget"]
    newer = column(page, "decisions", 1)
    page.get_by_role("link", name="Older decisions").click()
    page.wait_for_url("**?before=*")
    assert newer + column(page, "decisions", 1) == [str(n) for n in range(60, 0, -1)]


def test_a_name_stays_text_in_the_pages_and_in_the_download(server, visit):
    session = create(server.api, "linear", **LINEAR.definition, name=MARKUP)
    ok(server.api.post(f"{session}/updates", json=LINEAR.harmful))

    page = visit(server, "/")
    page.get_by_role("link", name=MARKUP, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert page.title() == f"{MARKUP} · retcert"
    with page.expect_download() as download:
        page.get_by_role("link", name="all as CSV").click()

    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["session"], row["reason"]) == (f"'{MARKUP}", "over_budget")


def test_the_description_loads_nothing_from_elsewhere(server, visit):
    expect(visit(server, "/docs").get_by_text("Screen many candidates")).to_be_visible()


def test_behind_a_key_a_job_is_followed_to_its_report(launch, visit):
    server = launch(api_keys="writer", read_only_api_keys="reader", job_workers=1).ready()
    assert server.api.get("/").status_code == 401
    key = {"Authorization": "Bearer writer"}
    ok(server.api.post("/v1/jobs", json={"study": "counterexamples"}, headers=key), 202)

    page = visit(server, "/", http_credentials={"username": "", "password": "reader"})

    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("link", name="report").click()
    expect(page.locator("svg").first).to_be_visible()
