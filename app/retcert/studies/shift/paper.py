"""The linear paper's published figures, and the choices that it leaves open."""

from retcert.studies.measures import BOOTSTRAP
from retcert.studies.published import EXACT, NEGLIGIBLE, ROUNDING, SAMPLING, Figures, Published
from retcert.studies.shift.methods import BASIS, NO_CHANGE, NOMINAL, PROJECTOR, SCALAR

CHOICES = {
    "seeds": "The paper does not name its sixteen. A task is drawn from (seed, p, n, r, m).",
    "operators": "Each is the Q of its own Gaussian matrix.",
    "target": "(a + b) / sqrt 2 for unit vectors a, Gaussian in the common kernel, and b, a"
    " Gaussian combination of the stacked rows. With no kernel it is b.",
    "ridge": "0.01 on the mean loss: X'X / n + 0.01 I. The optimal method learns its own.",
    "nmse": "The test MSE over the variance of the noisy test targets.",
    "updates": "The null-space methods are scored on their proposal, certified or not; the"
    " scalar-budget and optimal methods on what a session commits.",
    "bound": "The certificate's: the exact worst case with its rounding enclosed, which for an"
    " update in the kernel of B0 is the paper's sum. Only a zero is certified for a tau of 0.",
    "solver_ms": "CPU time of the calling thread from rows to a certified decision. Methods share"
    " no factorisation, and drawing the task is not timed.",
    "sampled shifts": "Uniform in the ball, and the same 64 for every method on a task.",
    "out of span": "B0 plus rho times one more independently drawn operator.",
    "summary": "Means over the tasks of the grid, without those added to exhaust the rank.",
    "intervals": f"{BOOTSTRAP} Tasks are resampled.",
}

_TIMING = (
    "Timings are not judged. The paper's are of a bare solve on another machine. Ours include the"
    " certificate and the decision and, for every fit but the dense projector's, a session's"
    " statistics, so they do not show the paper's saving of the basis over the projector."
)
_ENCLOSED = (
    "Both bounds are rounding errors about a true zero. Ours is larger because it is proved: it"
    " encloses the rounding of its own arithmetic, where the paper's is a floating-point value."
)
_OTHER_DRAWS = (
    "The paper's seeds are unknown, so these are other draws of the tasks, and about one"
    " comparison in twenty should fall outside a 95% margin by chance."
)

# NMSE and its interval, solver_ms, bound, certified_share.
_POOLED = {
    NOMINAL: (0.41771, 0.37361, 0.46446, 0.349, 0.125, 0),
    PROJECTOR: (1.22017, 1.13942, 1.30966, 0.614, 1.02e-16, 1),
    BASIS: (1.22017, 1.13942, 1.30966, 0.379, 8.81e-17, 1),
    SCALAR: (0.68764, 0.67971, 0.69680, 0.427, 0.03, 1),
    NO_CHANGE: (1.00106, 1.00088, 1.00126, 0.001, 0, 1),
}

_NMSE_BY_CONFIGURATION = {
    "p64_n96_r2_m2": (0.5452, 1.2152, 0.6983),
    "p64_n96_r2_m4": (0.3172, 1.0676, 0.6819),
    "p64_n96_r4_m2": (0.4923, 0.9954, 0.6832),
    "p64_n96_r4_m4": (0.3214, 0.9504, 0.6659),
    "p64_n256_r2_m2": (0.2411, 0.6325, 0.6787),
    "p64_n256_r2_m4": (0.1375, 0.6295, 0.6608),
    "p64_n256_r4_m2": (0.2272, 0.6363, 0.6537),
    "p64_n256_r4_m4": (0.1592, 0.5867, 0.6388),
    "p128_n96_r2_m2": (0.8935, 2.0993, 0.7912),
    "p128_n96_r2_m4": (0.7479, 2.0723, 0.7275),
    "p128_n96_r4_m2": (0.9824, 2.5272, 0.7601),
    "p128_n96_r4_m4": (0.6498, 2.4736, 0.7059),
    "p128_n256_r2_m2": (0.2300, 0.9730, 0.6819),
    "p128_n256_r2_m4": (0.1271, 0.9536, 0.6656),
    "p128_n256_r4_m2": (0.3470, 0.8647, 0.6662),
    "p128_n256_r4_m4": (0.2645, 0.8455, 0.6425),
    "p64_n96_r4_m16": (0.3122, 1.0006, 0.7857),
}

PUBLISHED: dict[str, Figures] = {
    "summary": {
        method: {
            "nmse": Published(nmse, SAMPLING, low, high, _OTHER_DRAWS),
            "solver_ms": Published(solver_ms, None, caveat=_TIMING),
            "bound": Published(bound, NEGLIGIBLE, caveat=_ENCLOSED)
            if 0 < bound < ROUNDING
            else Published(bound, SAMPLING, caveat=_OTHER_DRAWS),
            "certified_share": Published(certified, EXACT),
        }
        for method, (nmse, low, high, solver_ms, bound, certified) in _POOLED.items()
    },
    "by_configuration": {
        label: {
            method: Published(nmse, SAMPLING, caveat=_OTHER_DRAWS)
            for method, nmse in zip((NOMINAL, BASIS, SCALAR), figures, strict=True)
        }
        for label, figures in _NMSE_BY_CONFIGURATION.items()
    },
    "stress": {
        method: {"over_tau_at_2rho": Published(broken, EXACT)}
        for method, broken in ((PROJECTOR, 0), (BASIS, 0), (SCALAR, 1))
    },
}
