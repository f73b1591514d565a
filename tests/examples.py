"""The operations of the OpenAPI document and their examples, for tests that must cover them all."""

import yaml

from tests.harness import ROOT

DOCUMENT = yaml.load((ROOT / "openapi.yaml").read_text(), yaml.CSafeLoader)
OPERATIONS = {
    operation["operationId"]: operation | {"path": path}
    for path, operations in DOCUMENT["paths"].items()
    for operation in operations.values()
}
KINDS = [name.removesuffix("_create_session") for name in OPERATIONS if "_create_session" in name]


def tagged(tag):
    return [name for name, operation in OPERATIONS.items() if tag in operation["tags"]]


def forms_of(name):
    """Return what the operation's body may be, by media type."""
    return OPERATIONS[name].get("requestBody", {}).get("content", {})


def example_of(name):
    return forms_of(name)["application/json"]["example"]
