"""The source of a user's Pilot: to tell whether it has been edited, and to send it elsewhere."""

import ast
import contextlib
import hashlib
import pickletools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from crucible.util.files import cache_dir, write_atomically
from crucible.util.user_code import is_users

# cloudpickle's tag for a class, and the file of a notebook's cell, differ in every process.
_INCIDENTAL = re.compile(r"[0-9a-f]{32}|.*ipykernel_\d+.*")


@dataclass(frozen=True)
class Code:
    """A file, and those in its folder that it imports. Their names are from `root`."""

    root: str
    files: tuple[tuple[str, bytes], ...]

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


def code_at(where: str) -> tuple[Code, ...]:
    """Of a file or a module, unless that is a library's. It is read, and not run."""
    if where.endswith(".py"):
        return (_gathered(Path(where).parent, [Path(where)]),)
    for root in (Path(each).absolute() for each in (*sys.path, ".")):
        if files := [*_files_of(root, where)]:
            return (_gathered(root, files),) if is_users(str(files[-1])) else ()
    return ()


def code_behind(pickled: bytes) -> tuple[Code, ...]:
    """Of the modules that a pickle refers to."""
    named = {each for each in _contents(pickled) if isinstance(each, str) and each in sys.modules}
    return tuple(code for name in sorted(named - {"__main__"}) for code in code_at(name))


def digest_of(pickled: bytes) -> str:
    """A class from a script or a notebook is in its pickle, with all that it uses from there."""
    digest = hashlib.sha256()
    for each in _contents(pickled):
        if not (isinstance(each, str) and _INCIDENTAL.fullmatch(each)):
            digest.update(each if isinstance(each, bytes | bytearray) else ascii(each).encode())
    return digest.hexdigest()


def _contents(pickled: bytes) -> Iterator[object]:
    steps = pickletools.genops(pickled)
    return (op.name if value is None else value for op, value, _ in steps if op.name != "FRAME")


def _gathered(root: Path, waiting: list[Path]) -> Code:
    files: dict[str, bytes] = {}
    while waiting:
        name = waiting.pop().relative_to(root).as_posix()
        if name not in files:
            with contextlib.suppress(OSError, SyntaxError, ValueError):  # The worker will say so.
                files[name] = (root / name).read_bytes()
                imported = _imports(ast.parse(files[name]), name.split("/")[:-1])
                waiting += [file for module in imported for file in _files_of(root, module)]
    return Code(str(root), tuple(sorted(files.items())))


def _imports(tree: ast.AST, package: list[str]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else []
            parts = [*above, *filter(None, [node.module])]
            yield from (".".join([*parts, alias.name]) for alias in node.names)


def _files_of(root: Path, module: str) -> Iterator[Path]:
    """Those that importing it would run, its packages' first."""
    parts = module.split(".")
    for depth in range(1, len(parts) + 1):
        stem = root.joinpath(*parts[:depth])
        yield from filter(Path.is_file, (stem / "__init__.py", Path(f"{stem}.py")))


def _holds(folder: Path, files: tuple[tuple[str, bytes], ...]) -> bool:
    try:
        return all((folder / name).read_bytes() == source for name, source in files)
    except OSError:
        return False
