"""The hash of the source and the library versions that a study's result records."""

import hashlib
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

import retcert

LIBRARIES = ("retcert", "numpy", "scipy", "matplotlib")


@cache
def source_hash() -> str:
    return hash_of_sources(Path(retcert.__file__).parent)


def hash_of_sources(root: Path) -> str:
    """Return the SHA-256 of the Python files under `root`, whatever their line endings."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py")):
        digest.update(f"{name}\0{(root / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
