"""Random edits of documents, and oracles that say in plain NumPy whether their claims are true."""

import copy
import io
import json
import math
import warnings
from zipfile import ZipFile

import numpy as np
from scipy.interpolate import BSpline

ACCEPTING = {"within_budget", "retained", "scaled", "projected", "confirmed", "protected", "forked"}
SLACK = 1 + 1e-11


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def parts(value):
    """Yield (holder, key) for every part of a document."""
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from parts(value[key])


def edit(document, rng, donors):
    """Return a copy with one part changed, dropped, doubled, moved or taken from the `donors`."""
    document = copy.deepcopy(document)
    holder, key = pick(rng, *parts(document))
    value, how = holder[key], pick(rng, "change", "change", "change", "retype", "drop", "add")
    if how == "drop":
        del holder[key]
    elif how == "retype":
        holder[key] = pick(
            rng, None, True, "1", 1, [], {}, [value], np.nan, 1e308, 9**400, "\ud800"
        )
    elif how == "add" and isinstance(holder, dict):
        donor, name = pick(rng, *(part for part in parts(donors) if isinstance(part[1], str)))
        holder[name] = donor[name]
    elif how == "add":
        holder.insert(rng.integers(len(holder)), value)
    else:
        holder[key] = _changed(key, value, rng, donors)
    return document


def _changed(key, value, rng, donors):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return pick(rng, 0, -value, value / 2, value * 0.999999, value * 1000, value + 1)
    if isinstance(value, list):
        return [value[i] for i in rng.permutation(len(value))]
    if isinstance(value, str):
        return pick(rng, *sorted(ACCEPTING), "outliers", "over_budget", "fork", "scale", "other")
    return pick(rng, 1, *(donor[name] for donor, name in parts(donors) if name == key))


def members_of(export):
    """Return the members as `numpy.load` gives them, with the manifest and the history parsed."""
    with np.load(io.BytesIO(export)) as archive:
        members = dict(archive)
    members["manifest"] = json.loads(members.pop("manifest.json"))
    members["history"] = [json.loads(line) for line in members.pop("history.jsonl").splitlines()]
    return members


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def zipped(pairs, compression=0):
    """Return a zip archive of these (name, content) pairs, whose names need not differ."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), ZipFile(buffer, "w", compression) as archive:
        for name, content in pairs:
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(export):
    with ZipFile(io.BytesIO(export)) as archive:
        return [(name, archive.read(name)) for name in archive.namelist()]


def export_of(members, compression=0):
    """Undo `members_of`."""
    arrays = dict(members)
    history = "".join(f"{json.dumps(entry)}\n" for entry in arrays.pop("history"))
    texts = [("manifest.json", json.dumps(arrays.pop("manifest"))), ("history.jsonl", history)]
    return zipped(texts + [(f"{n}.npy", npy(array)) for n, array in arrays.items()], compression)


def worst_case(budget, change):
    """With one shift operator, the worst shift is at an end of [-rho, rho]."""
    nominal, shift = np.array(budget["operators"], float) @ change
    sizes = [math.hypot(*(nominal + sign * budget["rho"] * shift)) for sign in (-1, 1)]
    return max(sizes) + (budget.get("eta") or 0) * math.hypot(*change)


def require_true_linear(budget, change, certificate):
    assert worst_case(budget, change) <= certificate["bound"] * SLACK
    assert certificate["certified"] is (certificate["bound"] <= budget["tau"])


def largest_change(grid, change, interval):
    (lo, hi), cells = grid["domain"], int(grid["cells"])
    knots = lo + (hi - lo) / cells * np.arange(-3, cells + 4)
    return np.abs(BSpline(knots, change, 3)(np.linspace(*interval, 200))).max()


def require_true_spline(grid, promises, changes, certificate):
    """`changes` holds, for each promise, how the coefficients have moved since it was made."""
    for promise, change, claim in zip(promises, changes, certificate["intervals"], strict=True):
        tolerance = promise.get("tolerance", 0)
        largest = largest_change(grid, change, promise["interval"])
        assert (claim["interval"], claim["tolerance"]) == (promise["interval"], tolerance)
        assert largest <= claim["max_change"] * SLACK
        assert largest <= tolerance * SLACK or not certificate["certified"]


def dense(grid, update):
    change = np.zeros(int(grid["cells"]) + 3)
    np.add.at(change, np.array(update["indices"], int), update["values"])
    return change


def require_true_export(export):
    """Replay what `numpy.load` finds in the export, by plain addition."""
    members = members_of(export)
    manifest, history = members["manifest"], members["history"]
    definition = manifest["definition"] | {"operators": members.get("definition/operators")}
    coefficients, version = members["start/coefficients"], 0
    promises = list(manifest["start"].get("protected", []))
    references = [_reference(members, place) for place in range(len(promises))]
    for number, entry in enumerate(history, 1):
        certificate, forked = entry["certificate"], entry["action"] == "fork"
        if manifest["kind"] == "linear":
            following = coefficients + entry["update"]
            change = following - members["definition/coefficients"]
            require_true_linear(definition, change, certificate)
        else:
            following = coefficients + dense(definition, entry["update"])
            changes = [following - reference for reference in references]
            require_true_spline(definition, promises, changes, certificate)
        assert entry["accepted"] is (entry["reason"] in ACCEPTING)
        assert forked == (entry["reason"] == "forked") == (entry["origin"] is not None)
        if entry["accepted"]:
            assert certificate["certified"]
            coefficients, version = following, version + (not forked)
        if entry.get("protected"):
            promises.append(entry["protected"])
            references.append(coefficients)
        assert (entry["number"], entry["version"]) == (number, version)
    assert version == manifest["version"]
    assert np.array_equal(coefficients, members["present/coefficients"])
    present = manifest["present"].get("protected", [])
    assert [(p["interval"], p["tolerance"]) for p in present] == [
        (p["interval"], p["tolerance"]) for p in promises
    ]


def _reference(members, place):
    """Return the coefficients that an inherited promise is measured from."""
    reference, manifest = members["start/coefficients"].copy(), members["manifest"]
    if (kept := members.get(f"start/protected/{place}/reference")) is not None:
        (lo, hi), cells = manifest["definition"]["domain"], manifest["definition"]["cells"]
        first = int((manifest["start"]["protected"][place]["interval"][0] - lo) / (hi - lo) * cells)
        reference[first : first + len(kept)] = kept
    return reference
