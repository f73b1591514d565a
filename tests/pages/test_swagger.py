"""Execute works in /docs on every example as it stands, given the `id` of a session or a job."""

import re

import pytest

from tests.examples import KINDS, OPERATIONS, example_of, forms_of, tagged
from tests.harness import create, ok, wait_until


@pytest.fixture
def server(full_server):
    return full_server


def examples_of(name):
    """Return the media types that have an example, or else None for the request as it is."""
    return [media for media, form in forms_of(name).items() if "example" in form] or [None]


def open_docs(visit, server, names):
    """Open /docs on the requests of these operations alone. All the rest would triple the time."""
    page, document = visit(server, "/healthz"), ok(server.api.get("/openapi.json"))
    paths = {OPERATIONS[name]["path"] for name in names}
    document["paths"] = {
        path: {method: operation | {"responses": {}} for method, operation in operations.items()}
        for path, operations in document["paths"].items()
        if path in paths
    }
    schemas = document["components"]["schemas"]
    used = document["components"]["schemas"] = {}
    while wanted := set(re.findall(r"#/components/schemas/(\w+)", str(document))) - set(used):
        used |= {name: schemas[name] for name in wanted}
    page.route("**/openapi.json", lambda route: route.fulfill(json=document))
    page.goto(f"{server.url}/docs")
    page.add_style_tag(content=".responses-wrapper, .opblock-summary {display: none !important}")
    return page


def opened(page, name):
    block = page.locator(f"[id$='-{name}'].opblock")
    block.locator(".opblock-summary-control").dispatch_event("click")
    block.locator(".try-out__btn").dispatch_event("click")
    return block


def execute(block, subject=None, media_type=None, file=None):
    """Press Execute, and return the answer that the page gets."""
    if subject:
        # The page takes a value when the field is left, or else after a pause.
        (field := block.locator("[data-param-name=id] input")).fill(subject)
        field.blur()
    if media_type:
        block.locator(".body-param-content-type select").select_option(media_type)
    if file:
        block.locator("input[type=file]").set_input_files(file)
    with block.page.expect_response(lambda r: r.request.resource_type == "fetch") as waiting:
        block.locator("button.execute").dispatch_event("click")
    response = waiting.value
    assert response.ok, (response.url, response.text())
    assert media_type in (None, response.request.headers.get("content-type"))
    return response


@pytest.mark.parametrize("kind", KINDS)
def test_the_examples_of_a_kind(server, visit, kind, tmp_path):
    page, export = open_docs(visit, server, tagged(kind)), tmp_path / "session.zip"
    for name in tagged(kind):
        block = opened(page, name)
        for media_type in examples_of(name):
            session = create(server.api, kind, **example_of(f"{kind}_create_session"))
            subject = session.rpartition("/")[2] if "{id}" in OPERATIONS[name]["path"] else None
            if uploads := "application/octet-stream" in forms_of(name):
                export.write_bytes(server.api.get(f"{session}/export").content)
            response = execute(block, subject, media_type, export if uploads else None)
            assert not media_type or response.json().get("accepted", True), name
        block.locator(".opblock-summary-control").dispatch_event("click")


def test_the_other_examples(server, visit):
    others = set(OPERATIONS).difference(*map(tagged, KINDS))
    page = open_docs(visit, server, others)
    job_id = execute(opened(page, "jobs_create_job")).json()["id"]
    wait_until(lambda: ok(server.api.get(f"/v1/jobs/{job_id}"))["finished_at"])
    others.remove("jobs_create_job")
    for name in sorted(others, key=lambda name: (name == "jobs_delete_job", name)):
        block = opened(page, name)
        execute(block, job_id if "{id}" in OPERATIONS[name]["path"] else None)
        block.locator(".opblock-summary-control").dispatch_event("click")
