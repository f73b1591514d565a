"""No sequence of requests moves a protected prediction."""

from fractions import Fraction

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from tests.harness import create, npz, ok

shares = st.floats(0, 1)
seeds = st.integers(0, 2**32)


class Session(RuleBasedStateMachine):
    def __init__(self, api):
        super().__init__()
        self.api = api
        self.promises = []

    @initialize(
        domain=st.sampled_from([(0, 0.9), (-1.475, 1.475), (1.8e9, 1.8e9 + 7.3), (1e-9, 3e-9)]),
        cells=st.sampled_from([3, 17, 118]),
        carrier=st.sampled_from([None, {"polynomial": [1e3, 0.1]}, {"formula": "sin(x) + 2"}]),
    )
    def start(self, domain, cells, carrier):
        self.path = create(self.api, "spline", domain=domain, cells=cells, carrier=carrier)
        self.lo, self.hi = domain
        self.size = cells + 3
        knots = np.array(ok(self.api.get(self.path))["knots"])
        nearby = [knots, np.nextafter(knots, np.inf), np.nextafter(knots, -np.inf)]
        self.points = np.unique(np.clip([*nearby, knots + (knots[1] - knots[0]) / 3], *domain))

    def interval(self, start, length):
        """Its ends are knots, or an ulp from one, or inside a cell."""
        last = len(self.points) - 1
        return self.points[[int(start * last), min(int((start + length / 3) * last), last)]]

    def predictions(self, x):
        request = npz(x=np.tile(x, 2), derivative=np.repeat([0, 1], len(x)))
        return np.reshape(ok(self.api.post(f"{self.path}/predict", **request))["y"], (2, -1))

    def promise(self, interval, tolerance):
        inside = self.points[(self.points >= interval[0]) & (self.points <= interval[1])]
        x = np.clip([*inside, *np.linspace(*interval, 20)], *interval)
        self.promises.append((x, tolerance, self.predictions(x)))

    @rule(start=shares, length=shares, tolerance=st.sampled_from([0, 0, 1e-9, 0.1]))
    def protect(self, start, length, tolerance):
        interval = self.interval(start, length)
        ok(
            self.api.post(
                f"{self.path}/protection",
                **npz(interval=interval, tolerance=tolerance, unmeasured=True),
            )
        )
        self.promise(interval, tolerance)

    @rule(
        seed=seeds,
        size=st.sampled_from([1e-12, 0.05, 1, 1e12]),
        on_excess=st.sampled_from(["reject", "scale", "project", "project"]),
    )
    def update(self, seed, size, on_excess):
        rng = np.random.default_rng(seed)
        indices = rng.permutation(self.size)[: rng.choice([1, 3, self.size])]
        values = size * rng.normal(size=len(indices))
        request = npz(indices=indices, values=values, on_excess=on_excess)
        ok(self.api.post(f"{self.path}/updates", **request))

    @rule(
        seed=seeds,
        start=shares,
        method=st.sampled_from(["auto", "one_atom", "sparse", "smooth"]),
        protect=st.booleans(),
    )
    def observe(self, seed, start, method, protect):
        rng, interval = np.random.default_rng(seed), self.interval(start, 1)
        x = np.clip(rng.uniform(*interval, 60), *interval)
        defect = np.sin(9 * (x - self.lo) / (self.hi - self.lo)) + rng.normal(size=60) / 50
        fields = {"protect": interval} if protect else {}
        request = npz(x=x, y=self.predictions(x)[0] + defect, method=method, **fields)
        if ok(self.api.post(f"{self.path}/observations", **request))["accepted"] and protect:
            self.promise(interval, 0)

    @rule(forget=st.booleans())
    def fork(self, forget):
        self.path = self.api.post(f"{self.path}/fork", json={"forget": forget}).headers["location"]

    @rule()
    def move(self):
        export = self.api.get(f"{self.path}/export").content
        response = self.api.post("/v1/spline/sessions/import", content=export)
        self.path = f"/v1/spline/sessions/{ok(response, 201)['id']}"

    @invariant()
    def promises_are_kept(self):
        for x, tolerance, then in self.promises:
            now = self.predictions(x)
            if tolerance == 0:
                assert now.tobytes() == then.tobytes()
            for old, new in zip(then[0], now[0], strict=True):
                assert abs(Fraction(new) - Fraction(old)) <= tolerance


def test_no_sequence_of_requests_moves_a_protected_prediction(api):
    quick = settings(max_examples=20, stateful_step_count=12)
    run_state_machine_as_test(lambda: Session(api), settings=quick)
