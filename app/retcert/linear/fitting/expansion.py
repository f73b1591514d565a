"""Computes the projection problem's derivatives at an interior-point iterate."""

import numpy as np

from retcert.arrays import Floats, Indices
from retcert.linear.fitting.problem import Objective


class Expansion:
    """With N holding the responses A_l u + c_l as rows, the constraint is on `gram` = N N'.

    Its multiplier is `axes` @ `axes`.T. Gradients are flattened and whitened: in their units the
    Hessian, which all outputs share, is the identity.
    """

    def __init__(
        self,
        objective: Objective,
        point: Floats,
        axes: Floats,
        extra: float = 0.0,
        share: float = 1.0,
    ) -> None:
        problem, self.point = objective.problem, point
        self.problem, (retained, self.count, size) = problem, problem.operators.shape
        self.stack = problem.operators.reshape(-1, size)
        self.responses = self._respond(point) + problem.offsets
        self.gram = self.responses.dot(self.responses.T) / share

        mixing = axes.T / share**0.5
        self.hessian = objective.hessian(mixing, extra)
        forces = mixing.dot(self.responses).reshape(-1, retained)
        products = forces.dot(problem.operators.reshape(retained, -1))
        self.products = mixing @ products.reshape(self.count, -1, self.count, size)
        """[l, :, j] is mixed operator j, transposed, times mixed response l."""
        self.push = self.products.trace(0, 0, 2).T
        self.gradient = self._whiten(self.push + extra * point + objective.gradient(point))

    def slopes(self, rows: Indices, columns: Indices) -> Floats:
        """Return the gradients of the entries (`rows`, `columns`) of axes' @ `gram` @ axes."""
        slopes = self.products[rows, :, columns]
        slopes += self.products[columns, :, rows]
        slopes = self.hessian.half_solve(slopes.reshape(-1, len(self.point)).T)
        return slopes.T.reshape(len(rows), -1)

    def unwhiten(self, step: Floats) -> tuple[Floats, float]:
        """Return the steps of the point and of the share that a whitened `step` stands for."""
        return self.hessian.half_solve(step.reshape(-1, len(self.point)).T, transposed=True), 0.0

    def first_order(self, point: Floats, _share: float) -> Floats:
        """Return what a step adds to `gram`, to first order."""
        half: Floats = self.responses.dot(self._respond(point).T)
        return half + half.T

    def second_order(self, point: Floats, _share: float) -> Floats:
        moved = self._respond(point)
        square: Floats = moved.dot(moved.T)
        return square

    def _respond(self, point: Floats) -> Floats:
        """Return A_l @ point, transposed and flattened, in a row for each operator."""
        responses: Floats = point.T.dot(self.stack.T).reshape(-1, self.count).T
        return responses

    def _whiten(self, gradient: Floats) -> Floats:
        return self.hessian.half_solve(gradient).T.ravel()


class SplitExpansion(Expansion):
    """With eta: a + b <= 1 exactly when a^2 / share + b^2 / (1 - share) <= 1 for some share.

    That is convex in the share too, so it is one more unknown, last in each gradient. A logarithmic
    `barrier` keeps it inside (0, 1).
    """

    def __init__(
        self, objective: Objective, point: Floats, axes: Floats, share: float, barrier: float
    ) -> None:
        problem = objective.problem
        self.share, self.rest, self.nominal = share, 1 - share, axes[0]
        self.spill = problem.eta**2 / self.rest
        price = self.nominal.dot(self.nominal)
        super().__init__(objective, point, axes, self.spill * price, share)
        self.on_ball = axes.T.dot(self.gram).dot(axes)
        self.on_eta = self.spill * (np.vdot(point, point) + problem.held**2)
        self.gram[0, 0] += self.on_eta

        # The share borders the Hessian's factor with the row (coupling, pivot).
        ball, eta = self.on_ball.trace(), price * self.on_eta
        self.outward = self._whiten(self.spill * point)
        self.coupling = price / self.rest * self.outward - self._whiten(self.push) / share
        curvature = ball / share**2 + eta / self.rest**2 - self.coupling.dot(self.coupling)
        self.pivot = np.sqrt(max(curvature, 0.0) + barrier * (share**-2 + self.rest**-2) / 2)
        along_share = ((eta + barrier) / self.rest - (ball + barrier) / share) / 2
        self.gradient = self._bordered(self.gradient, along_share)

    def slopes(self, rows: Indices, columns: Indices) -> Floats:
        corner, slopes = self.nominal[rows] * self.nominal[columns], super().slopes(rows, columns)
        slopes += np.outer(2 * corner, self.outward)
        along_share = corner * self.on_eta / self.rest - self.on_ball[rows, columns] / self.share
        return self._bordered(slopes, along_share)

    def unwhiten(self, step: Floats) -> tuple[Floats, float]:
        share = step[-1] / self.pivot
        return super().unwhiten(step[:-1] - share * self.coupling)[0], share

    def first_order(self, point: Floats, share: float) -> Floats:
        change = self.responses.dot(self.responses.T) * (-share / self.share)
        change = (change + super().first_order(point, share)) / self.share
        change[0, 0] += 2 * self.spill * np.vdot(self.point, point)
        change[0, 0] += self.on_eta * share / self.rest
        return np.asarray(change)

    def second_order(self, point: Floats, share: float) -> Floats:
        moved = self._respond(point) - share / self.share * self.responses
        change: Floats = moved.dot(moved.T) / self.share
        grown = point + share / self.rest * self.point
        held = share / self.rest * self.problem.held
        change[0, 0] += self.spill * (np.vdot(grown, grown) + held * held)
        return change

    def _bordered(self, whitened: Floats, along_share: Floats) -> Floats:
        last = (along_share - whitened.dot(self.coupling)) / self.pivot
        return np.concatenate([whitened, last[..., None]], axis=-1)
