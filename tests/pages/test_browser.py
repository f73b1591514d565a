import csv

import numpy as np
from playwright.sync_api import expect

from tests.harness import create, ok
from tests.pages.test_pages import BROWSER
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

    expect(page.get_by_role("img", name="Curve").locator("svg:visible")).to_contain_text(
        "protected"
    )
    assert column(page, "protection", 1) == ["[0, 1]", "[1, 4]"]
    expect(page.get_by_text("Open: [1, 10]")).to_be_visible()
    assert column(page, "decisions", 4)[:2] == ["✗ touches_protected", f"✓ {fit['reason']}"]
    assert column(page, "decisions", 6)[0].startswith(refusal["finding"])
    session_id = session.rpartition("/")[2]
    assert page.locator("#decisions code").all_inner_texts() == [
        f"retcert update {session_id} FILE --on-excess project",
        f"retcert fork {session_id} --release A B",
    ]


def test_a_linear_session_shows_its_budget_and_pages_through_its_decisions(server, visit):
    session = LINEAR.create(server.api)
    for release in range(60):
        body = {"update": [0.0175] + [0] * 299, "note": f"release {release}"}
        last = ok(server.api.post(f"{session}/updates", json=body))

    page = visit(server, session.removeprefix("/v1"))

    expect(page.get_by_role("img", name="Budget used").locator("svg:visible")).to_contain_text(
        "% of tau"
    )
    expect(page.locator(".facts")).to_contain_text("budget left0.2%")
    expect(page.locator(".facts")).to_contain_text("bound0.9975")
    assert "release 59" in (newest := column(page, "decisions", 6)[0])
    assert repr(last["certificate"]["bound"]) in newest
    assert column(page, "decisions", 4)[:4] == ["✗ over_budget"] * 3 + ["✓ within_budget"]
    newer = column(page, "decisions", 1)
    page.get_by_role("link", name="Older decisions").click()
    page.wait_for_url("**?before=*")
    assert newer + column(page, "decisions", 1) == [str(n) for n in range(60, 0, -1)]
    page.get_by_role("link", name="Newest decisions").click()
    page.get_by_role("link", name="Oldest decisions").click()
    page.wait_for_url("**?after=0*")
    assert column(page, "decisions", 1) == [str(n) for n in range(50, 0, -1)]


def test_on_a_phone_the_verdict_and_the_whole_plot_are_in_sight(server, visit):
    session = SPLINE.create(server.api)
    SPLINE.protect(server.api, session)
    ok(server.api.post(f"{session}/updates", json=SPLINE.harmful))
    for path in ("/", session.removeprefix("/v1")):
        page = visit(server, path, viewport={"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    for part in (page.get_by_text("touches_protected"), page.locator("svg:visible").first):
        box = part.bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    overhang = """svg => {
        const outer = svg.getBoundingClientRect();
        return [...svg.querySelectorAll("text")].map(text => text.getBoundingClientRect()).map(
            box => Math.max(outer.left - box.left, box.right - outer.right,
                            outer.top - box.top, box.bottom - outer.bottom));
    }"""
    assert max(page.locator("svg:visible").first.evaluate(overhang)) <= 0


def test_a_name_stays_text_in_the_pages_and_in_the_download(server, visit):
    session = create(server.api, "linear", **LINEAR.definition, name=MARKUP)
    ok(server.api.post(f"{session}/updates", json=LINEAR.harmful))

    page = visit(server, "/")
    page.get_by_role("searchbox").fill(MARKUP[1:20].upper())
    page.get_by_role("button", name="Find").click()
    page.wait_for_url("**?name=*")
    assert column(page, "sessions", 1) == [MARKUP]
    page.get_by_role("link", name=MARKUP, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert page.title() == f"{MARKUP} · retcert"
    with page.expect_download() as download:
        page.get_by_role("link", name="all as CSV").click()

    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["session"], row["reason"]) == (f"'{MARKUP}", "over_budget")


def test_behind_a_key_a_job_is_followed_to_its_report(launch, visit):
    server = launch(api_keys="writer", read_only_api_keys="reader", job_workers=1).ready()
    assert server.api.get("/").status_code == 401
    key = {"Authorization": "Bearer writer"}
    job = ok(server.api.post("/v1/jobs", json={"study": "counterexamples"}, headers=key), 202)

    reader = {"username": "", "password": "reader"}
    page = visit(server, "/#jobs", http_credentials=reader, viewport={"width": 390, "height": 200})
    expect(page.get_by_role("progressbar")).to_be_visible()
    link = page.get_by_role("link", name="counterexamples")
    link.focus()
    place = page.evaluate("scrollY")

    expect(page.get_by_role("link", name="report")).to_be_attached()
    expect(link).to_be_focused()
    assert page.evaluate("scrollY") == place > 0
    link.click()
    page.get_by_role("link", name="report").click()
    expect(page.locator("header")).to_contain_text(f"Job {job['id']}, finished 20")
    assert page.locator("svg:visible").first.bounding_box()["width"] <= 390

    wrong = server.api.get("/", headers=BROWSER, auth=("", "wrong"))
    assert (wrong.status_code, "give the key as the password" in wrong.text) == (401, True)
    assert wrong.headers["www-authenticate"].startswith("Basic")
