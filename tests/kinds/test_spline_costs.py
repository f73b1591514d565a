"""Spline work that takes seconds is priced so, and work of a millisecond passes any limit."""

import numpy as np
import pytest

from retcert.kinds.spline import costs
from retcert.spline.proof.carrier import Polynomial
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.state import SplineState
from retcert.wire.spline import requests

SECOND = 3e10


def certify(cells, intervals, length):
    protected = [{"interval": [0, length], "tolerance": 1}] * intervals
    update = {"indices": np.arange(cells), "values": np.ones(cells)}
    request = requests.Certify.parse(
        {"domain": [0, 1], "cells": cells, "protected": protected} | update
    )
    return costs.certify(request).operations


def test_certify_is_priced_by_the_cells_that_its_intervals_scan():
    assert certify(10**6, 10**4, length=1) > 10 * SECOND
    assert certify(10**6, 10**4, length=1e-4) < 2 * SECOND
    assert certify(20, 2, length=1) == 0


@pytest.mark.parametrize(("touched", "least", "most"), [(1, 0, 0.01), (10**5, 8, 80)])
def test_a_monotone_update_is_priced_by_the_cells_that_may_need_an_exact_proof(
    touched, least, most
):
    state = SplineState.create(EvenGrid(0, 1, 10**5), Polynomial([0, 1]), monotone="increasing")
    request = requests.Update.parse({"indices": np.arange(touched), "values": np.ones(touched)})

    proof = costs.update(state, request).operations - costs.gate(state).operations

    assert least * SECOND < proof < most * SECOND
