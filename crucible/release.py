"""What tells one crucible from another, as far as a Battle goes."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_PLAYING = ("arena", "dex", "engine", "pilot", "search", "showdown")
_KINDS = (".py", ".js", ".json", ".toml")


@cache
def code_digest() -> str:
    """Two installs from git have the same version number, and may still play differently."""
    digest = hashlib.sha256()
    paths = (path for name in _PLAYING for path in (_PACKAGE / name).rglob("*"))
    for path in sorted((path for path in paths if path.suffix in _KINDS), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]
