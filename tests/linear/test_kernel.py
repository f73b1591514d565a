import tracemalloc

import numpy as np
import pytest

from retcert.linear.fitting.kernel import analyze
from retcert.linear.fitting.singular_values import singular_values
from tests.linear.rational import exact_rank


def dependent_rows(seed):
    """Exactly dependent rows of wildly different sizes, whose columns are seldom full spark."""
    rng = np.random.default_rng(seed)
    rows, features, inner = rng.integers(1, 9, size=3)
    sparse = rng.integers(-3, 4, (inner, features)) * (rng.random((inner, features)) < 0.7)
    return rng.integers(-3, 4, (rows, inner)) @ sparse * 2.0 ** rng.integers(-600, 600, (rows, 1))


def test_the_rank_is_the_exact_one_however_the_rows_are_scaled():
    for seed in range(60):
        matrix = dependent_rows(seed)
        analysis, rank = analyze(matrix[None], basis=False), exact_rank(matrix)
        assert (analysis.rank, analysis.nullity) == (rank, matrix.shape[1] - rank)
        assert np.count_nonzero(analysis.singular_values > analysis.tolerance) == rank


def test_features_in_tiny_units_count_towards_the_rank():
    rng = np.random.default_rng(0)
    units = np.logspace(-40, 40, 6)
    assert analyze(rng.normal(size=(1, 6, 6)) * units, basis=False).circuit is None
    operators = rng.normal(size=(1, 4, 6)) * units
    analysis = analyze(operators, basis=True)
    assert (analysis.rank, len(analysis.circuit.support)) == (4, 5)
    update = analysis.circuit.update
    assert (np.abs(operators @ update) < 1e-10 * np.abs(operators) @ np.abs(update)).all()
    assert np.abs(operators @ analysis.kernel).max() < 1e-14 * units.max()


def test_a_circuit_is_dependent_and_no_part_of_it_is():
    for seed in range(60):
        matrix = dependent_rows(seed)
        circuit = analyze(matrix[None], basis=False).circuit
        assert (circuit is None) == (exact_rank(matrix) == matrix.shape[1])
        if circuit is not None:
            columns, size = matrix[:, circuit.support], len(circuit.support)
            assert exact_rank(columns) == size - 1
            assert all(exact_rank(np.delete(columns, j, axis=1)) == size - 1 for j in range(size))
            assert np.array_equal(np.flatnonzero(circuit.update), circuit.support)
            assert (np.abs(matrix @ circuit.update) <= 1e-13 * np.abs(matrix).max(axis=1)).all()


def test_full_spark_columns_need_one_more_than_the_rank():
    operators = np.random.default_rng(0).normal(size=(3, 4, 30))
    analysis = analyze(operators, basis=True)
    assert len(analysis.circuit.support) == 13
    assert np.allclose(operators @ analysis.kernel, 0, atol=1e-13)
    assert np.allclose(analysis.kernel.T @ analysis.kernel, np.eye(18))


@pytest.mark.parametrize("shape", [(12, 30), (30, 12)])
@pytest.mark.parametrize("decades", [0, 2, 3, 5, 9])
def test_the_singular_values_are_the_svds_at_any_condition(shape, decades):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    matrix = left * np.logspace(0, -decades, 12) @ right
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    expected = np.linalg.svd(matrix, compute_uv=False)
    found = analyze(matrix[None], basis=False).singular_values
    assert found == pytest.approx(expected, rel=1e-9, abs=1e-15)


@pytest.mark.parametrize("shape", [(20, 30), (30, 20), (20, 20)])
@pytest.mark.parametrize("least", [[0, 0], [1e-4, 1e-8, 1e-12, 0], [9e-4] * 5])
def test_a_few_small_singular_values_are_the_svds_too(shape, least):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), full_matrices=False)
    values = np.append(np.logspace(0, -2.9, 20 - len(least)), least)
    assert singular_values(left * values @ right) == pytest.approx(values, rel=1e-9, abs=1e-15)


def test_a_circuit_vanishes_also_where_the_singular_values_fall_to_rounding():
    rng = np.random.default_rng(0)
    for _ in range(20):
        matrix = np.vander(rng.uniform(size=60), 40).T
        update = analyze(matrix[None], basis=False).circuit.update
        assert (np.abs(matrix @ update) < 1e-12 * np.linalg.norm(matrix, axis=1)).all()


def test_a_small_operator_counts_beside_a_large_one():
    analysis = analyze(np.array([[[1e9, 0, 0]], [[0, 1e-9, 0]]]), basis=True)
    assert analysis.rank == 2
    assert np.array_equal(np.abs(analysis.kernel), [[0], [0], [1]])


@pytest.mark.parametrize("unit", [1e-310, 1e-12, 1, 1e12, 1e308])
def test_the_nullity_does_not_depend_on_the_unit(unit):
    assert analyze(np.array([[[1, 0, 0], [0, 0.1, 0]]]) * unit, basis=False).nullity == 1


def test_exhausted_operators_leave_no_kernel_and_no_circuit():
    analysis = analyze(np.random.default_rng(0).normal(size=(4, 2, 6)), basis=True)
    assert analysis.exhausted
    assert analysis.circuit is None
    assert analysis.kernel.shape == (6, 0)


def test_zero_operators_leave_everything_free():
    analysis = analyze(np.zeros((2, 1, 3)), basis=True)
    assert (analysis.rank, analysis.kernel.shape, len(analysis.circuit.support)) == (0, (3, 3), 1)


def test_no_square_matrix_is_formed_unless_the_basis_is_asked_for():
    operators = np.random.default_rng(0).normal(size=(2, 2, 4000))
    tracemalloc.start()
    analysis = analyze(operators, basis=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert analysis.kernel is None
    assert peak < 4000**2
