"""Classifier heads through HTTP, beside DAQP, scikit-learn and the bare matrix products."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import daqp
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.servers import RETCERT, Server, as_npz, running
from benchmarks.timing import Row, Work, duration, medians

COLUMNS = ("Work", "Peer", "retcert", "The peer", "Ours over the peer's", "Target")


class Embeddings:
    """Overlapping classes in float32, whose spectrum decays as an encoder's does."""

    def __init__(self, width: int, classes: int, decay: float = 0.5) -> None:
        self.rng = np.random.default_rng(0)
        self.centres = self.rng.normal(size=(classes, width)) * np.sqrt(4 * np.log(classes) / width)
        rotation = np.linalg.qr(self.rng.normal(size=(width, width)))[0]
        self.mixing = rotation / np.arange(1, width + 1)[:, None] ** decay

    def draw(self, count: int, classes: int) -> tuple[Any, Any]:
        labels = self.rng.integers(classes, size=count)
        latent = self.centres[labels] + self.rng.normal(size=(count, len(self.mixing)))
        return (latent @ self.mixing + 0.1).astype(np.float32), labels


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        yield from _certify(server, 20_000, 384, 10, views=0)
        yield from _certify(server, 20_000, 384, 10, views=2)
        yield from _certify(server, 20_000, 384, 10, views=0, dtype="float16")
        yield from _certify(server, 20_000, 768, 100, views=0)
        yield _project(server, 1200, 256, 10)
        yield _fit(server, 1200, 384, 10)
        yield _fit(server, 10_000, 384, 10)
        yield _fit(server, 5000, 384, 50)
        yield _fit(server, 10_000, 384, 10, decay=0)


def _row(work: str, peer: str, ours: Work, theirs: Work, most: float, turns: int = 7) -> Row:
    our_time, their_time = medians(ours, theirs, turns=turns)
    ratio = our_time / their_time
    shown, target = (f"{r:.2g}" if r >= 0.1 else f"1/{1 / r:.0f}" for r in (ratio, most))
    verdict = target if ratio <= most else f"{target}, **missed**"
    return work, peer, duration(our_time), duration(their_time), shown, verdict


def regression(x: Any, labels: Any) -> LogisticRegression:
    return LogisticRegression(max_iter=1000).fit(x, labels)


def _certify(
    server: Server, count: int, width: int, classes: int, views: int, dtype: str = "float32"
) -> Iterator[Row]:
    """`dtype` is that of the features. The peer scores them with one head."""
    data = Embeddings(width, classes)
    x, _ = data.draw(count, classes)
    weight, shifted = data.centres @ data.mixing, x + 0.01 * data.rng.normal(size=(views, *x.shape))
    examples = {"features": x.astype(dtype)} | ({"views": shifted.astype(dtype)} if views else {})
    session = server.create("classifier", weight=weight, **examples)
    path, points = f"{session}/updates?dry_run=true", np.vstack([x, *shifted], dtype=np.float64)
    work = f"{count:,} x {width} x {classes}, {dtype}, {views} views"
    theirs = partial(np.matmul, points, weight.T)
    passing = server.accepting(path, as_npz(weight=2 * weight))
    yield _row(f"certified, {work}", "float64 products", passing, theirs, 3)
    failing = as_npz(weight=weight * (1 + 0.1 * data.rng.normal(size=weight.shape)))
    yield _row("rejected, with its `scale`", "the same", server.caller(path, failing), theirs, 3)
    body = as_npz(weight=weight, new_weight=2 * weight, **examples)
    stateless = server.caller("/v1/classifier/certify", body)
    yield _row("`certify`, with no session", "the same", stateless, theirs, 3, turns=3)


def _project(server: Server, count: int, width: int, classes: int) -> Row:
    """The head was retrained on other rows. DAQP gets every constraint, built beforehand."""
    data = Embeddings(width, classes)
    (x, labels), other = data.draw(count, classes), data.draw(count, classes)
    old, new = regression(x, labels), regression(*other)
    session = server.create("classifier", weight=old.coef_, features=x, bias=old.intercept_)
    path = f"{session}/updates?dry_run=true"
    body = as_npz(weight=new.coef_, bias=new.intercept_, on_excess="project")

    unit, points = np.eye(classes), np.column_stack([x, np.ones(count)])
    pairs = [(i, y, j) for i, y in enumerate(old.predict(x)) for j in range(classes) if j != y]
    leads = np.array([np.outer(unit[y] - unit[j], points[i]).ravel() for i, y, j in pairs])
    target, floors = np.column_stack([new.coef_, new.intercept_]).ravel(), np.zeros(len(pairs))
    theirs = partial(
        daqp.solve, np.eye(len(target)), -target.astype(float), leads, floors + 1e30, floors
    )
    work = f"`project`, {count:,} x {width} x {classes}"
    return _row(work, "DAQP", server.accepting(path, body), theirs, 1 / 50, turns=3)


def _fit(server: Server, count: int, width: int, classes: int, decay: float = 0.5) -> Row:
    """As many rows as examples, with one class more. White features suit scikit-learn best."""
    data = Embeddings(width, classes, decay)
    (features, labels), (x, new_labels) = data.draw(count, classes - 1), data.draw(count, classes)
    old = regression(features, labels)
    session = server.create(
        "classifier", weight=old.coef_, features=features, bias=old.intercept_, labels=labels
    )
    ours = server.accepting(f"{session}/observations?dry_run=true", as_npz(x=x, labels=new_labels))
    theirs = partial(regression, np.vstack([features, x]), np.concatenate([labels, new_labels]))
    work = f"the fit, {count:,} + {count:,} x {width} x {classes}{', white' * (not decay)}"
    return _row(work, "`LogisticRegression`", ours, theirs, 3, turns=3)
