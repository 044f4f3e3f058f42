"""Where crucible keeps things on disk, and how it writes them."""

import contextlib
import errno
import filecmp
import hashlib
import itertools
import json
import os
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import platformdirs

from crucible.errors import InputError

_FULL = (errno.ENOSPC, errno.EFBIG)
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d) *(\..*)?", re.IGNORECASE)
_PAUSE = 0.1  # Seconds.

Content = str | bytes | Iterable[str]


def cache_dir() -> Path:
    """The folder for what can be fetched again: Showdown, and downloaded Gauntlets."""
    return Path(os.environ.get("CRUCIBLE_CACHE_DIR") or platformdirs.user_cache_dir("crucible"))


def data_dir() -> Path:
    """The folder for what is the user's: their own Gauntlets, and runs that are unfinished."""
    return Path(os.environ.get("CRUCIBLE_DATA_DIR") or platformdirs.user_data_dir("crucible"))


def user_path(given: str | os.PathLike[str]) -> Path:
    """A path with `~` expanded. Unlike Path.expanduser, it lets `~nobody` stand as a name."""
    return Path(os.path.expanduser(given))  # noqa: PTH111


def is_reserved(name: str) -> bool:
    """Whether Windows takes a file's name for a device's, as it does `con` and `aux.txt`."""
    return _DEVICE.fullmatch(name) is not None


def patiently(action: Callable[[], object], *, seconds: float = 3) -> None:
    """Windows cannot rename or delete a file while a virus scanner has it open, so try again."""
    for _ in range(round(seconds / _PAUSE)):
        with contextlib.suppress(PermissionError):
            action()
            return
        time.sleep(_PAUSE)
    action()


def write_atomically(path: Path, content: Content, *, aside: str = "") -> Path | None:
    """Write all of `content`, or leave what was at `path` untouched. Text is written as UTF-8.

    With `aside`, a file that differs is kept with that added to its name, which is returned.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    data = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    try:
        if _is_stream(path):
            path.write_bytes(b"".join(data))
            return None
        target = path.resolve()
        draft = _draft_beside(target)
        try:
            with draft.open("xb") as file:
                file.writelines(data)
                file.flush()
                os.fsync(file.fileno())
            if aside and has_content(target) and not filecmp.cmp(draft, target, shallow=False):
                return _replace_and_keep(draft, target, aside)
            patiently(partial(draft.replace, target))
            return None
        finally:
            _discard(draft)
    except OSError as error:
        raise _unwritable(path, error.strerror, is_full=error.errno in _FULL) from error


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _replace_and_keep(draft: Path, target: Path, aside: str) -> Path:
    ends = itertools.chain([aside], (f"{aside}-{number}" for number in itertools.count(2)))
    places = (target.with_stem(f"{target.stem}-{end}") for end in ends)
    kept = next(place for place in places if not os.path.lexists(place))
    patiently(partial(target.rename, kept))
    try:
        patiently(partial(draft.replace, target))
    except BaseException:
        patiently(partial(kept.rename, target))
        raise
    return kept


def _discard(draft: Path) -> None:
    if draft.exists():
        patiently(draft.unlink)


def require_writable(path: Path) -> None:
    """Fail now, before any work is done, if `write_atomically` would."""
    try:
        if path.is_dir():
            raise _unwritable(path, "it is a folder")
        if not _is_stream(path):
            draft = _draft_beside(path.resolve())
            try:
                draft.write_bytes(b" ")  # A full disk may still take an empty file.
            finally:
                _discard(draft)
    except OSError as error:
        raise _unwritable(path, error.strerror, is_full=error.errno in _FULL) from error


def _is_stream(path: Path) -> bool:
    """A pipe or device, such as /dev/null, is written to and never replaced."""
    return path.is_char_device() or path.is_fifo()


def _draft_beside(path: Path) -> Path:
    with contextlib.suppress(FileExistsError):  # Writing then says that it is not a folder.
        path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{secrets.token_hex(8)}.tmp")


def _unwritable(path: Path, reason: str | None, *, is_full: bool = False) -> InputError:
    fix = "Make room, and run this again" if is_full else "Choose a path that you can write to"
    return InputError(f"Cannot write {path}: {reason}. {fix}.")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Of all of crucible. Two installs from git share a version number, yet may differ."""
    whole, kinds = hashlib.sha256(), (".py", ".js", ".json", ".toml", ".npz")
    paths = (path for path in Path(__file__).parents[1].rglob("*") if path.suffix in kinds)
    for path in sorted(paths, key=Path.as_posix):
        whole.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return whole.hexdigest()[:12]


class Store:
    """Finished work, such as battles and models' answers, kept so that a stopped run can go on.

    It is a file that gains a line of JSON at a time, and can be read whatever cut it short.
    Threads may share it. With no `path` it keeps nothing.
    """

    def __init__(self, path: Path | None) -> None:
        self._path, self._lock = path, threading.Lock()

    def __iter__(self) -> Iterator[Any]:
        """The entries, oldest first. A damaged line is passed over."""
        if self._path is None:
            return
        try:
            with self._path.open("rb") as lines:
                for line in lines:
                    with contextlib.suppress(ValueError, RecursionError):
                        yield json.loads(line)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise InputError(
                f"Cannot read {self._path}: {error.strerror}. Check the path."
            ) from error

    def add(self, entry: object) -> None:
        if self._path is None:
            return
        line = f"\n{json.dumps(entry)}"  # The break is first: the last line may be unfinished.
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, self._path.open("a", encoding="utf-8") as file:
                file.write(line)
        except OSError as error:
            advice = "Make room, and run the same command to go on."
            raise InputError(f"Cannot write {self._path}: {error.strerror}. {advice}") from error
