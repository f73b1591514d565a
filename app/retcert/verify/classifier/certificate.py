"""Confirms how examples are held, and what a certificate says of a head on them."""

import hashlib
from collections.abc import Iterator, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from retcert.verify.classifier import documents
from retcert.verify.classifier.documents import Certificate, Held, Terms, Witness
from retcert.verify.classifier.margins import LOWEST, TINIEST, Margins, Mask
from retcert.verify.classifier.model import Examples, Head
from retcert.verify.kind import Facts
from retcert.verify.refutation import require
from retcert.verify.schema import Floats

MOST_WITNESSES = 100


class RetainedSet:
    """Blocks of examples, numbered through, and the terms on which they are held."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.blocks: list[Examples] = []

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    @property
    def held(self) -> Held:
        ball = sum(int(self._is_whole(block).sum()) for block in self.blocks)
        retained = sum(int(block.retained.sum()) for block in self.blocks)
        return Held(ball=ball, point=retained - ball, not_held=len(self) - retained)

    def inherit(self, block: Examples, head: Head) -> None:
        """Add examples that were held by a head that is no longer known."""
        block.require_fit(head)
        terms, is_held = self.terms, block.retained
        require(bool(is_held.any()), "None of the examples is retained.")
        allowed = (
            ((block.radius == 0) | (is_held & (block.radius == terms.rho)))
            & ((block.etas == 0) | (is_held & (block.etas == terms.eta)))
            & ((block.floors >= 0) & (block.floors <= terms.margin * is_held))
        )
        _require_each(allowed, len(self), "is held on other terms than were asked for")
        self.blocks.append(block)

    def add(self, block: Examples, head: Head) -> None:
        """Add examples, of which `head` must hold all that it can and no more."""
        first, terms = len(self), self.terms
        self.inherit(block, head)
        for span in block.spans(head):
            part, start = block[span], first + span.start
            margins = Margins(head, part)
            _require_each(margins.at_least(_floors(part)), start, "is held without a margin")
            halves = np.where(part.floors < terms.margin, 2 * part.floors + TINIEST, np.inf)
            _require_each(margins.may_be_at_most(halves), start, "has too low a floor")
            has_eta = part.retained & (part.etas == terms.eta)
            has_views = part.retained & ((part.radius == terms.rho) | (not len(part.views)))
            # Each ball must be out of reach of every example that is held on a later one.
            for spared, radius, eta in (
                (has_eta & (part.radius == terms.rho), terms.rho, terms.eta),
                (has_eta, 0.0, terms.eta),
                (has_eta | has_views, terms.rho, 0.0),
                (part.retained, 0.0, 0.0),
            ):
                if (rest := ~spared).any():
                    wider, excused = Margins(head, part[rest].on_ball(radius, eta)), spared.copy()
                    excused[rest] = wider.may_be_at_most(np.zeros(rest.sum()))
                    _require_each(excused, start, "is held on less than the head allows")

    def confirm_safe(self, head: Head, fault: str) -> None:
        for start, part in self._parts(head):
            _require_each(Margins(head, part).at_least(_floors(part)), start, fault)

    def confirm_scale(self, old: Head, new: Head, scale: float, new_row: Floats | None) -> None:
        """Confirm that old + scale (new - old) is certified once it is rounded."""
        if not 0 < scale < 1:
            return
        start = old.matrix if len(new.matrix) == 1 else old.rows
        if added := len(new.matrix) - len(start):
            require(
                new_row is not None and new_row.shape == start.shape[1:],
                "`new_class_start` is not a row.",
            )
            start = np.vstack([start, np.tile(np.asarray(new_row), (added, 1))])
        with np.errstate(all="ignore"):
            step = Head.rounded(start + scale * (new.matrix - start), new.dtype)
        self.confirm_safe(step, "fails at the `scale` that is called safe")

    def confirm(self, head: Head, certificate: Certificate, claimed: Floats | None = None) -> None:
        """Confirm the certificate of `head`, and any `claimed` margins [r]."""
        flipped = self._flipped(certificate)
        require(certificate.arithmetic == head.arithmetic, "It names another arithmetic.")
        least, is_attained = certificate.least_margin, False
        for start, part in self._parts(head):
            margins, span = Margins(head, part), slice(start, start + len(part))
            fails, is_held = flipped[span], part.retained
            checks = {
                "is listed, but not retained": is_held | ~fails,
                "is not listed, but fails": margins.at_least(
                    np.where(fails, LOWEST, _floors(part))
                ),
                "is listed, but passes": margins.may_be_at_most(
                    np.where(fails, part.floors, np.inf)
                ),
                "is below `least_margin`": margins.at_least(np.where(is_held, least, LOWEST)),
            }
            if claimed is not None:
                checks["has less than its stated margin"] = margins.at_least(claimed[span])
                checks["has far more than its stated margin"] = margins.may_be_at_most(
                    claimed[span]
                )
            for fault, passes in checks.items():
                _require_each(passes, start, fault)
            lows = margins.may_be_at_most(np.where(is_held, least, np.inf))
            is_attained |= bool((lows & is_held).any())
            witnesses = [w for w in certificate.witnesses if start <= w.example < span.stop]
            _confirm_witnesses(margins, part, start, witnesses)
        require(is_attained, "`least_margin` is far below every example's margin.")

    def describe(self, head: Head) -> Facts:
        """Return the terms, and the SHA-256 of every block's arrays as float64 in row order."""
        digest = hashlib.sha256()
        for block in self.blocks:
            digest.update(np.array(block.views.shape, "<f8").data)
            for name in documents.StoredExamples.model_fields:
                array = getattr(block, name).reshape(-1)
                for start in range(0, array.size, 2**20):
                    digest.update(array[start : start + 2**20].astype("<f8").data)
        return dict(self.terms) | {
            "arithmetic": head.arithmetic,
            "held": dict(self.held),
            "sha256": {"examples": digest.hexdigest()},
        }

    def _is_whole(self, block: Examples) -> Mask:
        terms = self.terms
        return np.asarray(block.retained & (block.radius == terms.rho) & (block.etas == terms.eta))

    def _parts(self, head: Head) -> Iterator[tuple[int, Examples]]:
        first = 0
        for block in self.blocks:
            yield from ((first + span.start, block[span]) for span in block.spans(head))
            first += len(block)

    def _flipped(self, certificate: Certificate) -> Mask:
        listed, shown = certificate.flipped, {w.example for w in certificate.witnesses}
        require(certificate.certified == (not listed), "`certified` contradicts `flipped`.")
        require(
            listed == sorted(set(listed)) and all(number < len(self) for number in listed[-1:]),
            "`flipped` is not a rising list of examples.",
        )
        require(
            len(shown) == len(certificate.witnesses) == min(len(listed), MOST_WITNESSES)
            and shown <= set(listed),
            f"`witnesses` are not for up to {MOST_WITNESSES} of the flipped examples.",
        )
        flipped = np.zeros(len(self), np.bool_)
        flipped[listed] = True
        return flipped


def _floors(examples: Examples) -> Floats:
    """Return what each margin must reach, to be positive and at its floor if it is retained."""
    return np.where(examples.retained, np.maximum(examples.floors, TINIEST), LOWEST)


def _require_each(passes: NDArray[np.bool_], first: int, fault: str) -> None:
    require(bool(passes.all()), f"Example {first + passes.argmin()} {fault}.")


def _confirm_witnesses(
    margins: Margins, part: Examples, first: int, witnesses: Sequence[Witness]
) -> None:
    if not witnesses:
        return
    rows = np.array([witness.example - first for witness in witnesses])
    rivals = np.array([witness.rival for witness in witnesses])
    require(bool((rivals < margins.ample.shape[1]).all()), "A witness's rival is no class.")
    stated = np.full(len(part), LOWEST)
    stated[rows] = [witness.margin for witness in witnesses]
    _require_each(margins.at_least(stated), first, "has less than its witness's margin")
    for row, witness, lead in zip(rows, witnesses, margins.leads(rows, rivals), strict=True):
        theta, about = [*map(Fraction, witness.shift)], f"The witness of example {witness.example}"
        require(
            witness.rival != witness.label == part.labels[row]
            and witness.floor == part.floors[row]
            and witness.margin < max(witness.floor, TINIEST),
            f"{about} has the wrong label or floor, or a margin that passes.",
        )
        require(
            len(theta) == len(lead.slopes)
            and sum(share**2 for share in theta) <= Fraction(part.radius[row]) ** 2,
            f"{about} has a shift outside the ball.",
        )
        shown = lead.at_point + sum(t * slope for t, slope in zip(theta, lead.slopes, strict=True))
        excess = shown - Fraction(part.etas[row]) * lead.distance - Fraction(witness.margin)
        require(
            excess <= float(margins.ample[row, witness.rival]), f"{about} shows no such margin."
        )
