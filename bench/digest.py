"""SHA-256 digests of values and of files."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def value_digest(value: object) -> str:
    """The digest of anything that JSON can hold, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def files_digest(root: Path, names: Iterable[str]) -> str:
    """The digest of files' names under `root` and their bytes."""
    return value_digest({name: file_digest(root / name) for name in names})


def file_digest(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
