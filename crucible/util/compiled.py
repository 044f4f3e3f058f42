"""Which modules mypyc compiles, and whether this process is running them compiled.

It imports nothing of crucible's, because the build runs it before anything is installed.
"""

import hashlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

SLOW = (
    "The engine is not compiled, so it is slow, though its results are the same. Install a C "
    "compiler and install crucible again; or, in a checkout, run `python scripts/compile.py`."
)

_PACKAGE = Path(__file__).parents[1]
_PATTERNS = (
    *("dex/*.py", "engine/**/*.py", "pilots/**/*.py", "sets/belief/*.py", "arena/bout.py"),
    *(f"sets/{name}.py" for name in ("memo", "odds", "profile")),
    *("calculator/damage.py", "calculator/knockouts.py"),
    *("counters/duels.py", "counters/tactics.py"),
)
# Packages' markers, and what runs once a process or talks to poke-env or numpy.
_INTERPRETED = ("__init__.py", "team.py", "registry.py", "player.py", "network.py")


def sources() -> list[Path]:
    """Relative to the package."""
    paths = (path for pattern in _PATTERNS for path in _PACKAGE.glob(pattern))
    return sorted(path.relative_to(_PACKAGE) for path in paths if path.name not in _INTERPRETED)


def is_compiled() -> bool:
    spec = find_spec("crucible.engine.dice")
    return spec is not None and not (spec.origin or "").endswith(".py")


def checkout_build() -> Path:
    """Where scripts/compile.py puts the build of the sources as they are now.

    It is named by their hash, so an edit runs at once, interpreted, and never an old build.
    """
    digest = hashlib.sha256(sys.version.encode())
    for source in sources():
        digest.update((_PACKAGE / source).read_bytes())
    return _PACKAGE.parent / "build" / digest.hexdigest()[:16] / "crucible"


def prefer_checkout_build() -> None:
    if os.environ.get("CRUCIBLE_INTERPRETED") or not (_PACKAGE.parent / "build").is_dir():
        return
    if (build := checkout_build()).is_dir():
        sys.meta_path.insert(0, _BuildFinder(build))


class _BuildFinder:
    """Finds a compiled module in a build. Whatever is not there is found as usual."""

    def __init__(self, build: Path) -> None:
        self._build = build

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, *folders = name.split(".")[:-1] or [""]
        if package != "crucible":
            return None
        spec = PathFinder.find_spec(name, [str(self._build.joinpath(*folders))])
        return spec if spec and spec.origin else None
