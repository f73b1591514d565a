from dataclasses import replace

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.linear.fitting.evidence import Evidence


def pooled(x, residuals, batch):
    evidence = Evidence.empty(x.shape[1], residuals.shape[1])
    for start in range(0, len(x), batch):
        evidence = evidence.with_rows(x[start : start + batch], residuals[start : start + batch])
    return evidence


@pytest.mark.parametrize(("rows", "batch"), [(1, 1), (4, 3), (7, 7), (50, 1), (50, 20)])
def test_evidence_gives_the_squared_error_of_any_step(rows, batch):
    rng = np.random.default_rng(rows)
    x, residuals = rng.normal(size=(rows, 6)), rng.normal(size=(rows, 2))
    taken, step = rng.normal(size=(2, 6, 2))
    evidence = pooled(x, residuals, batch).after(taken)
    error = ((evidence.residuals - evidence.factor @ step) ** 2).sum(0) + evidence.unexplained**2
    assert error == pytest.approx(((residuals - x @ (taken + step)) ** 2).sum(0))
    assert (evidence.rows, evidence.factor.shape) == (rows, (min(rows, 6), 6))
    assert np.array_equal([evidence.lowest, evidence.highest], [x.min(0), x.max(0)])


@pytest.mark.parametrize("unit", [1e-170, 1, 1e170])
@pytest.mark.parametrize("closeness", [1, 1e-2, 1e-3, 1e-6, 1e-9])
def test_nearly_dependent_features_and_a_nearly_exact_fit_keep_their_digits(closeness, unit):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=(50, 4)), rng.normal(size=(4, 1))
    x[:, 3] = x[:, 0] + closeness * x[:, 3]
    y = x @ weights + closeness * rng.normal(size=(50, 1))
    units = np.array([1, unit, 1, 1])
    evidence, triangle = pooled(x * units, y, 25), np.abs(np.linalg.qr(np.hstack([x, y])).R)
    found = [*np.abs(evidence.factor.diagonal() / units), *evidence.unexplained]
    assert found == pytest.approx(triangle.diagonal(), rel=1e-10 + 1e-14 / closeness, abs=0)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("rows", 0),
        ("rows", 5.0),
        ("rows", True),
        ("factor", np.ones((2, 3))),
        ("factor", np.full((3, 3), np.nan)),
        ("residuals", np.ones(3)),
        ("unexplained", np.array([-1.0])),
        ("lowest", np.full(3, 99.0)),
        ("highest", np.array(["a", "b", "c"])),
        ("fitted", np.full((3, 1), np.inf)),
    ],
)
def test_malformed_evidence_is_refused_by_the_name_of_its_field(field, value):
    rng = np.random.default_rng(0)
    evidence = pooled(rng.normal(size=(5, 3)), rng.normal(size=(5, 1)), 5)
    evidence.check((3,))
    with pytest.raises(InvalidInputError, match=f"^/evidence/{field}"):
        replace(evidence, **{field: value}).check((3,))
