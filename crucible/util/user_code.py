"""Importing a user's Python, and keeping a warm worker's imports true to what is on disk.

Python imports a name once. Left alone, a worker would play the old version of a bot that its
author has just edited, or give one bot the `helper.py` that lies beside another.
"""

import importlib.util
import os
import sys
import sysconfig
import time
import traceback
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

_LIBRARIES = (sysconfig.get_path("stdlib") + os.sep, f"{Path(__file__).parents[1]}{os.sep}")
_checked_at = time.time()


def is_users(file: str) -> bool:
    """Whether a source file is the user's own, rather than Python's, ours or a library's."""
    installed = "site-packages" in file or "dist-packages" in file
    return file.endswith(".py") and not installed and not file.startswith(_LIBRARIES)


def import_file(path: Path, prefix: str) -> ModuleType:
    """Run a file as a module, which is named by `prefix` and the file's stem."""
    spec = importlib.util.spec_from_file_location(prefix + path.stem, path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """An exception on one line, with the deepest place in the user's own code."""
    return f"{type(error).__name__}: {error!s:.300}{place_of(error)}"


def place_of(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_users(frame.filename)]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def forget_stale() -> None:
    """If any of the user's modules is stale, forget them all, since they refer to each other."""
    global _checked_at
    since, _checked_at = _checked_at, time.time()
    importlib.invalidate_caches()
    files = {
        name: getattr(module, "__dict__", {}).get("__file__") or ""  # Wakes no lazy module.
        for name, module in sys.modules.copy().items()
    }
    own = {name: file for name, file in files.items() if is_users(file)}
    if any(_is_edited(Path(file), since) or _is_shadowed(name, file) for name, file in own.items()):
        for name in own:
            del sys.modules[name]


def _is_edited(file: Path, since: float) -> bool:
    if not file.exists():
        return True
    status = file.stat()
    return max(status.st_mtime, status.st_ctime) > since  # A file moved into place keeps its mtime.


def _is_shadowed(name: str, file: str) -> bool:
    found = None if "." in name else PathFinder.find_spec(name)
    return found is not None and found.origin not in (None, file)
