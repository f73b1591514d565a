"""What the job engine may rely on, whichever the study."""

import csv
import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from retcert.studies.catalogue import STUDIES
from retcert.studies.provenance import hash_of_sources
from retcert.wire.studies import Result
from tests.studies.running import default, run

every_study = pytest.mark.parametrize("name", STUDIES)


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            assert isinstance(value, list) or isinstance(key, str)
            yield from leaves(item, f"{path}/{key}")
    else:
        yield path, value


def untimed(pieces):
    return {path: leaf for path, leaf in leaves(pieces) if not path.endswith("solver_ms")}


def test_listing_the_studies_loads_no_library_for_reports():
    code = "import sys, retcert.studies.catalogue; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "retcert.studies.catalogue" in loaded.split()
    assert not {"matplotlib", "jinja2", "scipy.interpolate", "scipy.stats"} & set(loaded.split())


@every_study
def test_pieces_hold_only_what_can_be_stored(name):
    for path, leaf in leaves(run(name).pieces):
        if isinstance(leaf, np.ndarray):
            assert leaf.dtype in (np.float64, np.int64, np.bool_), path
        else:
            assert type(leaf) in (str, int, float, bool, type(None)), path


@every_study
def test_pieces_are_the_same_in_any_order_and_thread(name):
    first = run(name)
    with ThreadPoolExecutor(2) as pool:
        chunks = reversed(range(len(first.pieces)))
        again = list(pool.map(lambda chunk: first.study.run(first.parameters, chunk), chunks))
    np.testing.assert_equal(untimed(again[::-1]), untimed(first.pieces))


@every_study
def test_a_default_study_spreads_over_several_workers(name):
    study = STUDIES[name]
    assert study.chunks(study.parameters_model.parse({})) >= 4


@every_study
def test_products_read_back(name):
    done = run(name)
    result = done.products.result
    assert Result.model_validate_json(result.model_dump_json()) == result
    assert done.study.parameters_model.parse(result.protocol.parameters) == done.parameters
    assert len({check.name for check in result.checks}) == len(result.checks)

    rows = list(csv.DictReader(io.StringIO(done.products.rows_csv.decode())))
    assert rows == [{key: str(cell) for key, cell in row.items()} for row in done.findings.rows]
    with np.load(io.BytesIO(done.products.arrays_npz)) as arrays:
        np.testing.assert_equal(dict(arrays), done.findings.arrays)


@pytest.mark.parametrize("name", sorted(set(STUDIES) - {"counterexamples"}))
def test_other_parameters_are_not_compared_with_the_paper(name):
    result = run(name).products.result
    assert not result.protocol.as_published
    assert '"published' not in result.model_dump_json()
    assert '"agrees"' not in result.model_dump_json()


@pytest.mark.parametrize("name", [name for name, study in STUDIES.items() if study.published])
def test_a_default_study_has_no_fault_and_explains_every_figure_that_differs(name):
    result = default(name).products.result
    assert result.protocol.as_published
    assert not result.faults
    tables = {"summary": result.summary} | {key: t.rows for key, t in result.tables.items()}
    for table, rows in STUDIES[name].published.items():
        for row, figures in rows.items():
            for metric, figure in figures.items():
                ours = tables[table][row][metric]
                assert ours.published == figure.value
                assert ours.agrees or ours.note


def test_spelling_out_the_papers_parameters_in_any_order_keeps_the_comparison():
    study = STUDIES["structured_shift"]
    assert study.figures_for(study.parameters_model.parse({"p": [128.0, 64], "rho": 0.25}))
    assert not study.figures_for(study.parameters_model.parse({"rho": 0.26}))


def test_the_source_hash_follows_the_code_but_not_its_place_or_line_endings(tmp_path):
    texts = {"unix": b"a = 1\n", "windows": b"a = 1\r\n", "edited": b"a = 2\n"}
    for folder, text in texts.items():
        (tmp_path / folder / "deep").mkdir(parents=True)
        (tmp_path / folder / "deep" / "code.py").write_bytes(text)
    unix, windows, edited = (hash_of_sources(tmp_path / folder) for folder in texts)
    assert unix == windows != edited
