"""Runs every method on one task, and measures its time, its error and its worst-case changes."""

import time
from dataclasses import replace

import numpy as np

from retcert.linear.fitting.kernel import analyze
from retcert.linear.gate import LinearDecision
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify
from retcert.linear.state import LinearState
from retcert.studies.measures import Row
from retcert.studies.shift.methods import METHODS
from retcert.studies.shift.task import Task
from retcert.studies.study import Piece
from retcert.wire.studies import Configuration, StructuredShift


def run_trial(parameters: StructuredShift, configuration: Configuration, seed: int) -> Piece:
    task = Task.draw(configuration, seed, parameters.noise)
    about_task = {
        "configuration": configuration.label,
        **configuration._asdict(),
        "seed": seed,
        "pooled": configuration in parameters.grid,
        "nullity": analyze(task.operators, basis=False).nullity,
    }
    rows, decisions = [], []
    for name, method in METHODS.items():
        # A budget caches what it works out, so each method gets, and pays for, its own.
        budget = Budget(task.operators, parameters.rho, parameters.tau)
        started = time.thread_time()
        decision = method(LinearState.create(budget, None), task)
        timing = {"solver_ms": 1000 * (time.thread_time() - started)}
        rows.append(about_task | {"method": name} | _scores(task, budget, decision) | timing)
        decisions.append(decision)
    arrays = {
        "operators": task.operators,
        "targets": task.target,
        "shifts": parameters.rho * task.shifts,
        "updates": np.array([decision.update for decision in decisions]),
        "adversaries": np.array([decision.certificate.adversary for decision in decisions]),
    }
    return {"configuration": configuration.label, "rows": rows, "arrays": arrays}


def _scores(task: Task, budget: Budget, decision: LinearDecision) -> Row:
    update, certificate = decision.update, decision.certificate
    doubled = certify(replace(budget, rho=2 * budget.rho), update)
    at_rho, at_2rho = task.changes(update, np.array([certificate.adversary, doubled.adversary]))
    out_of_span = (task.operators[0] + budget.rho * task.unmodelled) @ update
    return {
        "reason": decision.reason.value,
        "nmse": task.nmse(update),
        "update_norm": float(np.linalg.norm(update)),
        "scale": float(decision.scale),
        "certified": certificate.certified,
        "bound": certificate.bound,
        "nominal": certificate.nominal,
        "structured": certificate.structured,
        "triangle_bound": certificate.triangle_bound,
        "adversary_norm": float(np.linalg.norm(certificate.adversary)),
        "adversary_change": float(at_rho),
        "sampled_change": float(task.changes(update, budget.rho * task.shifts).max()),
        "change_at_2rho": float(at_2rho),
        "change_out_of_span": float(np.linalg.norm(out_of_span)),
    }
