"""A loaded library can change how floats round and underflow. Nothing is certified then."""

import ctypes
import platform
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from retcert import rounding
from retcert.errors import ArithmeticModeError
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify
from retcert.verify.arithmetic import require_standard_floats
from tests.harness import missing, retcert

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="sets x86's MXCSR register")

FLUSH_TO_ZERO, DENORMALS_ARE_ZERO, DOWN, UP, TOWARDS_ZERO = 0x8000, 0x40, 0x2000, 0x4000, 0x6000


def library(folder, flags):
    """Build a library that sets `flags` in the thread that loads it, as -ffast-math does."""
    if not shutil.which("cc"):
        missing("A C compiler")
    source = (
        "__attribute__((constructor)) static void set(void)"
        f" {{ __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | {flags}); }}"
    )
    path = str(folder / f"mode{flags}.so")
    subprocess.run(["cc", "-shared", "-xc", "-o", path, "-"], input=source.encode(), check=True)
    return path


@pytest.mark.parametrize("flags", [FLUSH_TO_ZERO, DENORMALS_ARE_ZERO, DOWN, UP, TOWARDS_ZERO])
def test_each_mode_is_noticed_even_if_it_is_set_after_the_start(tmp_path, monkeypatch, flags):
    budget, update = Budget(np.array([[[1e-310]]]), 0.0, 1e-12), np.array([1e300])
    assert not certify(budget, update).certified
    with ThreadPoolExecutor(1) as thread:
        thread.submit(ctypes.CDLL, library(tmp_path, flags)).result()
        assert isinstance(thread.submit(certify, budget, update).exception(), ArithmeticModeError)
        assert isinstance(thread.submit(require_standard_floats).exception(), FloatingPointError)
        monkeypatch.setattr(rounding, "require_standard_thread", lambda: None)
        in_numpy = thread.submit(rounding.require_standard_arithmetic).exception()
        assert isinstance(in_numpy, ArithmeticModeError)


@pytest.mark.parametrize("command", [("serve", "--port", 0), ("worker",), ("verify", "any.json")])
def test_a_command_does_not_start_with_flush_to_zero(tmp_path, monkeypatch, command):
    monkeypatch.setenv("LD_PRELOAD", library(tmp_path, FLUSH_TO_ZERO | DENORMALS_ARE_ZERO))
    # Python would cache the tiny constants that it folds as zeros.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    result = retcert(*command, database_url=f"sqlite:///{tmp_path / 'retcert.sqlite3'}")
    assert result.returncode == 2
    assert "-ffast-math" in result.stderr
