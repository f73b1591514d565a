import numpy as np
import pytest

from retcert.studies.counterexamples.cases import ETA
from tests.studies.running import run

NAME = "counterexamples"


def test_every_counterexample_comes_out_as_published():
    result = run(NAME).products.result
    verdicts = [
        row["value"].agrees for table in result.tables.values() for row in table.rows.values()
    ]
    assert (verdicts.count(True), verdicts.count(False)) == (11, 0)
    assert not run(NAME).failed
    assert result.summary == {}


def test_the_unmodelled_operator_has_rank_one_and_norm_eta():
    values = np.linalg.svd(run(NAME).findings.arrays["unmodelled_operator"], compute_uv=False)
    assert values == pytest.approx([ETA, 0])


@pytest.mark.parametrize(
    ("quantity", "value", "check"),
    [
        ("gap_to_batch_solution", 1e-9, "statistics_are_lossless"),
        ("old_error_after", 0.2, "lossless_statistics_forget"),
        ("change_at_samples", 1e-9, "bump_spares_samples"),
        ("peak", 0, "bump_moves_between_samples"),
        ("accepted_under_interval", 1, "protected_interval_refuses_bump"),
        ("bound_under_single_shifts", 1e-9, "single_shifts_see_nothing"),
        ("change_under_composition", 0, "composition_breaks_budget"),
        ("bound_without_eta", 0.031, "modelled_shifts_keep_budget"),
        ("change_with_operator", 0.029, "unmodelled_operator_breaks_budget"),
        ("bound_with_eta", 0.035, "unmodelled_operator_attains_eta_term"),
    ],
)
def test_one_wrong_quantity_fails_its_check(quantity, value, check):
    spoilt = run(NAME).copy()
    (values,) = (piece["values"] for piece in spoilt.pieces if quantity in piece["values"])
    values[quantity] = value
    assert check in spoilt.failed
