import numpy as np
import pytest

from retcert.studies.measures import check_all, mean
from retcert.studies.published import EXACT, SAMPLING, SIZE, Published
from retcert.wire.studies import Measure


def test_the_bootstrap_interval_of_a_mean_is_near_the_normal_one():
    values = np.random.default_rng(1).normal(3, 2, 400)
    found, margin = mean(values), 1.96 * values.std() / 20
    assert found.value == values.mean()
    assert [found.value - found.low, found.high - found.value] == pytest.approx([margin] * 2, 0.1)


def test_one_value_has_no_interval():
    assert mean(np.array([0.5])).model_dump() == {"value": 0.5}


@pytest.mark.parametrize(
    ("relation", "worst", "passed"), [("<=", 3, False), (">=", 1, True), (">", 1, False)]
)
def test_a_check_on_many_values_takes_the_worst(relation, worst, passed):
    (found,) = check_all("name", np.array([2.0, 1.0, 3.0]), relation, 1, "")
    assert (found.value, found.passed) == (worst, passed)


def test_a_check_with_nothing_to_judge_is_left_out():
    assert check_all("name", np.empty(0), "<=", 1, "") == []


@pytest.mark.parametrize(
    ("figure", "agrees"),
    [
        (Published(10.49, SAMPLING, 10.09, 10.89), True),
        (Published(10.51, SAMPLING, 10.11, 10.91), False),
        (Published(9.58, SAMPLING), True),
        (Published(9.57, SAMPLING), False),
        (Published(15.9, SIZE), True),
        (Published(16.1, SIZE), False),
        (Published(6.2, SIZE), False),
        (Published(10.0, None), None),
    ],
)
def test_agreement_follows_the_figures_criterion(figure, agrees):
    assert figure.beside(Measure(value=10, low=9.7, high=10.3)).agrees is agrees


def test_a_rough_agreement_keeps_its_caveat():
    found = Published(1, SIZE, caveat="why").beside(Measure(value=1.3))
    assert (found.agrees, found.note) == (True, "why")


def test_only_zero_agrees_with_no_drift_and_a_caveat_shows_only_on_disagreement():
    figure = Published(0, EXACT, caveat="why")
    same, other = (figure.beside(Measure(value=value)) for value in (0, 5e-324))
    assert (same.agrees, same.note) == (True, None)
    assert (other.agrees, other.note) == (False, "why")
