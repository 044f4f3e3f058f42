"""Hashes that tell one thing from another: any JSON, or the code that plays a Battle."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_PLAYING = ("arena", "dex", "engine", "pilot", "search", "showdown")
_KINDS = (".py", ".js", ".json", ".toml")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Two installs from git have the same version number, and may still play differently."""
    whole = hashlib.sha256()
    paths = (path for name in _PLAYING for path in (_PACKAGE / name).rglob("*"))
    for path in sorted((path for path in paths if path.suffix in _KINDS), key=Path.as_posix):
        whole.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return whole.hexdigest()[:12]
