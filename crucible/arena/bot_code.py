"""The source of a user's Pilot: to tell whether it has been edited, and to send it elsewhere."""

import contextlib
import hashlib
import modulefinder
import sys
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

from crucible.arena.imports import is_users
from crucible.files import cache_dir, write_atomically


@dataclass(frozen=True)
class Code:
    """A file, and those in its folder that it imports. Their names are from `root`."""

    root: str = ""
    files: tuple[tuple[str, bytes], ...] = ()

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.files).encode()).hexdigest()[:32]

    def root_here(self) -> Path:
        """Its own folder if that is the same here, as on a shared disk, or else a copy."""
        if _holds(Path(self.root), self.files):
            return Path(self.root)
        copy = cache_dir() / "pilots" / self.digest
        for name, source in () if _holds(copy, self.files) else self.files:
            write_atomically(copy / name, source)
        return copy


def code_at(where: str) -> Code:
    """`where` is a file or a module. It is read, and not run."""
    is_file = where.endswith(".py")
    root = Path(where).parent if is_file else _root_of(where)
    if root is None:
        return Code()
    finder = modulefinder.ModuleFinder([str(root)])
    with contextlib.suppress(Exception):  # The worker will say what is wrong with it.
        finder.run_script(where) if is_file else finder.import_hook(where)
    found = (getattr(module, "__file__", None) for module in finder.modules.values())
    paths = {Path(each) for each in [where, *found] if each and each.endswith(".py")}
    with contextlib.suppress(OSError, ValueError):
        files = ((path.relative_to(root).as_posix(), path.read_bytes()) for path in paths)
        return Code(str(root), tuple(sorted(files)))
    return Code()


def _root_of(module: str) -> Path | None:
    spec = PathFinder.find_spec(module.partition(".")[0], [*sys.path, str(Path.cwd())])
    if spec is None or not is_users(spec.origin or ""):
        return None
    return Path(spec.origin or "").absolute().parents[bool(spec.submodule_search_locations)]


def _holds(folder: Path, files: tuple[tuple[str, bytes], ...]) -> bool:
    try:
        return all((folder / name).read_bytes() == source for name, source in files)
    except OSError:
        return False
