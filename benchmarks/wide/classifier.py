"""The classifier kind's routes and commands, beside NumPy and scikit-learn."""

from collections.abc import Iterator

import numpy as np

from benchmarks.classifier import Embeddings, regression
from benchmarks.servers import as_npz
from benchmarks.wide import sessions
from benchmarks.wide.bench import Bench, Pair, id_of, peer
from retcert.arrays import AnyFloats, Indices

_ARGMAX = "NumPy, the labels in float32"


def pairs(bench: Bench, count: int, width: int, classes: int) -> Iterator[Pair]:
    data = Embeddings(width, classes)
    x, weight = data.draw(count, classes)[0], (data.centres @ data.mixing).astype(np.float32)
    changed = weight * (1 + 0.02 * data.rng.normal(size=weight.shape).astype(np.float32))
    body = as_npz(weight=weight, features=x, new_weight=changed)
    theirs = peer(_ARGMAX, lambda: _labels(weight, x) != _labels(changed, x))
    yield Pair(bench.route("/v1/classifier/certify", body), theirs, "rejected")
    yield bench.beside_floor("/v1/classifier/certify", body, "rejected")
    head, passing, examples = (
        bench.file(f"{name}.npz", as_npz(**fields).content)
        for name, fields in (
            ("head", {"weight": weight}),
            ("passing", {"weight": 2 * weight}),
            ("examples", {"features": x}),
        )
    )
    body = as_npz(weight=weight, features=x, new_weight=2 * weight)
    ours = bench.command(f"certify --old {head} --new {passing} --examples {examples}")
    yield Pair(ours, bench.script("/v1/classifier/certify", body=body))

    body, options = as_npz(weight=weight, features=x), f"--head {head} --examples {examples}"
    yield from sessions.creation(bench, "classifier", body, options)
    session = bench.server.create("classifier", weight=weight, features=x)
    path, theirs = f"{session}/updates?dry_run=true", peer(_ARGMAX, _labels, changed, x)
    yield Pair(bench.accepted(path, as_npz(weight=2 * weight)), theirs, "certified")
    yield Pair(bench.route(path, as_npz(weight=changed)), theirs, "rejected")
    projecting = as_npz(weight=changed, on_excess="project")
    yield Pair(
        bench.accepted(path, projecting), theirs._replace(name=f"floor: {_ARGMAX}"), "`project`"
    )
    ours = bench.command(f"update {id_of(session)} {passing} --dry-run")
    yield Pair(ours, bench.script(path, body=as_npz(weight=2 * weight)))

    path, body = f"{session}/protection?dry_run=true", as_npz(features=x)
    yield Pair(bench.accepted(path, body), theirs)
    ours = bench.command(f"retain {id_of(session)} {examples} --dry-run")
    yield Pair(ours, bench.script(path, body=body))

    yield from _fit(bench, data, count // 4, classes)
    bench.server.accepting(f"{session}/updates", projecting)()
    shares = np.linspace(0, 1, 300)
    yield from sessions.shared(bench, session, sessions.plots([(shares, shares)] * 2))


def _fit(bench: Bench, data: Embeddings, count: int, classes: int) -> Iterator[Pair]:
    (features, labels), (x, new_labels) = data.draw(count, classes - 1), data.draw(count, classes)
    old = regression(features, labels)
    session = bench.server.create(
        "classifier", weight=old.coef_, bias=old.intercept_, features=features, labels=labels
    )
    path, body = f"{session}/observations?dry_run=true", as_npz(x=x, labels=new_labels)
    both = np.vstack([features, x]), np.concatenate([labels, new_labels])
    theirs = peer("`LogisticRegression`", regression, *both)
    yield Pair(bench.accepted(path, body), theirs, "a quarter retained, a quarter new")
    ours = bench.command(
        f"observe {id_of(session)} {bench.file('rows.npz', body.content)} --dry-run"
    )
    yield Pair(ours, bench.script(path, body=body))


def _labels(weight: AnyFloats, x: AnyFloats) -> Indices:
    return (x @ weight.T).argmax(axis=1)
