"""What a release stored opens whole.

Each archive in `released` has a database, exports of its sessions, and what that release answered
to some reads. The JSON file beside it has values and slopes that it predicted, which keep their
bits. Formula carriers are left out of that, as their last bits depend on the CPU.
"""

import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from retcert.store.database import Database
from retcert.store.schema import migrate
from retcert.store.tables import metadata
from tests.harness import ok

RELEASES = sorted(Path(__file__).with_name("released").glob("*.zip"))
# Worked out anew for each read, so their last bits may depend on the CPU.
DERIVED = ("drift", "rhs", "yty")
MODEL = ("coefficients", "knots", "weight", "bias", "classes")


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def release(request):
    return request.param


@pytest.fixture
def stored(release, tmp_path):
    with ZipFile(release) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def require_kept(then, now, *, derived=False):
    """A later release may add fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            require_kept(value, now[name], derived=name in DERIVED)
    elif isinstance(then, list):
        for pair in zip(then, now, strict=True):
            require_kept(*pair, derived=derived)
    else:
        assert now == (pytest.approx(then) if derived else then)


def test_the_migrations_give_its_database_the_schema_of_a_new_one(stored):
    def is_ours(name, kind, _):
        return kind != "table" or name in {*metadata.tables, "job_losses"}

    with closing(Database(f"sqlite:///{stored / 'retcert.sqlite3'}")) as database:
        migrate(database)
        with database.reading() as connection:
            context = MigrationContext.configure(connection, opts={"include_name": is_ours})
            assert compare_metadata(context, metadata) == []


def test_its_database_gives_the_same_answers_and_takes_more_rows(release, stored, launch):
    api = launch(database_url=f"sqlite:///{stored / 'retcert.sqlite3'}").ready().api
    answers = json.loads((stored / "answers.json").read_text())
    for path, answer in answers.items():
        require_kept(answer, ok(api.get(path)))
    predictions = json.loads(release.with_suffix(".json").read_text())
    assert predictions
    for path, then in predictions.items():
        assert ok(api.post(path, json=then["request"]))["y"] == then["y"]
    (head,) = answers["/v1/linear/sessions"]["items"]
    rows = {"x": [[1, 0, 0, 0, 0, 0]], "y": [[2, 2]]}
    ok(api.post(f"/v1/linear/sessions/{head['id']}/observations", json=rows))


def test_its_exports_are_imported_with_their_history(stored, stored_api):
    answers = json.loads((stored / "answers.json").read_text())
    exports = list(stored.glob("exports/*/*.zip"))
    assert exports
    for file in exports:
        sessions = f"/v1/{file.parent.name}/sessions"
        copy = ok(stored_api.post(f"{sessions}/import", content=file.read_bytes()), 201)
        then = answers[f"{sessions}/{file.stem}?version={copy['version']}"]
        model = [name for name in MODEL if name in then]
        assert model
        assert [copy[name] for name in model] == [then[name] for name in model]
        history = ok(stored_api.get(f"{sessions}/{copy['id']}/history"))
        require_kept(answers[f"{sessions}/{file.stem}/history"], history)
