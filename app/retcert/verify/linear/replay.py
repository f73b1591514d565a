"""Follows a linear session's coefficients through its decisions."""

import numpy as np

from retcert.verify.kind import Facts, Reissue, digests, same_bits
from retcert.verify.linear.certificate import Checker
from retcert.verify.linear.documents import Certificate, Decision, Entry, Manifest
from retcert.verify.refutation import require
from retcert.verify.schema import Floats


class Session:
    """Coefficients whose exact difference from the baseline has to stay within the budget."""

    def __init__(
        self,
        checker: Checker,
        baseline: Floats,
        coefficients: Floats,
        reissue: Reissue | None = None,
    ) -> None:
        checker.require_shapes(baseline=baseline, coefficients=coefficients)
        self.checker, self.baseline, self.coefficients = checker, baseline, coefficients
        self._reissue = reissue or (lambda _: None)

    def confirm_decision(self, decision: Decision) -> Floats:
        """Return the coefficients that the decision's certificate is for."""
        following = decision.coefficients
        if following is None:
            following = self._plus(decision.update)
        else:
            self.checker.require_shapes(baseline=self.baseline, coefficients=following)
            require(
                np.array_equal(decision.update, difference(following, self.coefficients)),
                "Its `update` is not its `coefficients` less the earlier ones.",
            )
        self._confirm(following, decision.certificate)
        if decision.reason == "over_budget" and decision.scale > 0:
            with np.errstate(under="ignore"):
                scaled = self._plus(decision.scale * decision.update)
            if not ((trusted := self._reissue(scaled)) and trusted["certified"]):
                self.checker.confirm_safe(scaled, self.baseline, decision.certificate)
        return following

    def confirm_update(self, update: Floats, certificate: Certificate) -> Floats:
        """Return the coefficients with the update added, which the certificate must be for."""
        following = self._plus(update)
        self._confirm(following, certificate)
        return following

    def _confirm(self, following: Floats, certificate: Certificate) -> None:
        trusted = self._reissue(following)
        if trusted is None or not certificate.is_same(Certificate.read(trusted)):
            self.checker.confirm(following, self.baseline, certificate)

    def _plus(self, update: Floats) -> Floats:
        self.checker.require_shapes(baseline=self.baseline, update=update)
        with np.errstate(over="ignore"):
            following = self.coefficients + update
        require(bool(np.isfinite(following).all()), "`update` makes a coefficient overflow.")
        return following


class LinearReplay(Session):
    def __init__(self, manifest: Manifest, reissue: Reissue | None) -> None:
        definition, start = manifest.definition, manifest.start.coefficients
        super().__init__(Checker(dict(definition)), definition.coefficients, start, reissue)
        self.starts_fresh = same_bits(start, self.baseline) and manifest.start.columns is None
        self._present, self._bound = manifest.present, 0.0
        self._columns = manifest.start.columns

    def follow(self, entry: Entry) -> None:
        following = self.confirm_decision(entry)
        if entry.accepted:
            self._bound = entry.certificate.bound
        if entry.columns is not None:
            require(
                self._columns is None and entry.accepted and entry.action == "observations",
                "Only the first accepted table names the columns.",
            )
            self._columns = entry.columns
        if entry.origin is not None:
            require(not entry.origin.released, "A linear session has no intervals to release.")
        elif entry.accepted:
            self.coefficients = following

    def conclude(self) -> None:
        require(
            same_bits(self.coefficients, self._present.coefficients),
            "The history does not lead to the present coefficients.",
        )
        require(
            self._columns == self._present.columns
            and (self._columns is None or self._columns.fit(self.coefficients.shape)),
            "The names of the columns are not those of the history, one for each.",
        )

    def describe(self) -> Facts:
        return describe(
            self.checker, self._bound, baseline=self.baseline, coefficients=self.coefficients
        )

    def model(self) -> tuple[Facts, Facts]:
        return {"coefficients": self.coefficients}, {}


@np.errstate(over="ignore")
def difference(new: Floats, old: Floats) -> Floats:
    require(new.shape == old.shape, "The new and the old weights differ in shape.")
    return new - old


def describe(checker: Checker, bound: float, **arrays: Floats) -> Facts:
    """Return the budget, the bound, and the digests of the operators and of these arrays."""
    budget = checker.budget
    terms = {"rho": budget.rho, "tau": budget.tau, "eta": budget.eta, "bound": bound}
    return terms | digests(operators=budget.operators, **arrays)
