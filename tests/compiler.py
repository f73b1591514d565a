"""Compiles a lookup table's C form as strictly as firmware is compiled, and calls it."""

import ctypes
import shutil
import subprocess

from tests.harness import missing

STRICT = [
    *("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wdouble-promotion", "-Wconversion"),
    *("-Wshadow", "-Wmissing-prototypes", "-Wfloat-equal"),
]


def compiled(source, name, dtype, *options):
    """Return the function in the file `source`, linked with no library at all."""
    if shutil.which("cc") is None:
        missing("A C compiler")
    library = source.with_name(f"{source.stem}{''.join(options)}.so")
    alone = ["-nostdinc", "-nostdlib", "-shared", "-fPIC", "-Wl,--no-undefined"]
    done = subprocess.run(
        ["cc", *STRICT, *alone, *options, "-o", library, source], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    function = getattr(ctypes.CDLL(str(library)), name)
    function.restype = ctypes.c_float if dtype == "float32" else ctypes.c_double
    function.argtypes = [function.restype]
    return function
