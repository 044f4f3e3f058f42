"""A run's finished work, kept on disk until its result is safe."""

import contextlib
import errno
import hashlib
import logging
import pickle
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from crucible.errors import InputError
from crucible.util.files import data_dir

KEPT_DAYS = 30

_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS work (topic TEXT, piece BLOB);
    CREATE INDEX IF NOT EXISTS by_topic ON work (topic);
    COMMIT;
"""
_MOST_ALIKE = 16  # Runs of one command at once.
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_FSYNC")
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")

_held: ContextVar[list["Checkpoint"] | None] = ContextVar("held", default=None)
_log = logging.getLogger(__name__)


class Checkpoint:
    """Pieces of work by topic, in a file that the first topic names. Threads may share it.

    A topic is a hash of all that its work depends on, so whatever is found under one can be used.
    """

    def __init__(self, *, resume: bool) -> None:
        self.is_resumed = False
        self.is_wanted = False  # Even once the result is safe, since that is not the whole of it.
        self._resume, self._lock = resume, threading.Lock()
        self._path: Path | None = None
        self._database: sqlite3.Connection | None = None

    def call_it(self, name: str) -> None:
        """For a run whose first topic would not tell it from another."""
        with self._lock, self._coping():
            self._open(name)

    def pieces(self, topic: str) -> Iterator[Any]:
        self.call_it(topic)
        for (row,) in self._read("SELECT rowid FROM work WHERE topic = ?", topic):
            for (packed,) in self._read("SELECT piece FROM work WHERE rowid = ?", row):
                with contextlib.suppress(zlib.error):
                    yield pickle.loads(zlib.decompress(packed))

    def add(self, topic: str, piece: object) -> None:
        packed = zlib.compress(pickle.dumps(piece, pickle.HIGHEST_PROTOCOL), 1)
        with self._lock, self._coping():
            self._open(topic)
            self._query("INSERT INTO work VALUES (?, ?)", topic, packed)

    def close(self, *, discard: bool) -> None:
        with self._lock, contextlib.suppress(sqlite3.Error, OSError):
            database, self._database = self._database, None
            if database and self._path:
                with contextlib.closing(database):
                    is_empty = not database.execute("SELECT 1 FROM work LIMIT 1").fetchall()
                if is_empty or (discard and not self.is_wanted):
                    _remove(self._path)

    def _read(self, statement: str, value: object) -> list[Any]:
        with self._lock, self._coping():
            return self._query(statement, value)
        return []

    def _query(self, statement: str, *values: object) -> list[Any]:
        return self._database.execute(statement, values).fetchall() if self._database else []

    def _open(self, name: str) -> None:
        """Where another run is at work on the same, this one takes the next file."""
        if self._path:
            return
        stem = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        paths = [folder() / f"{stem}-{number}.sqlite" for number in range(1, _MOST_ALIKE + 1)]
        self._path = paths[0]
        folder().mkdir(parents=True, exist_ok=True)
        _forget_old(folder())
        for path in sorted(paths, key=lambda path: not path.exists()):
            if database := _claim(path):
                self._path, self._database = path, database
                break
        else:
            raise OSError("no file there can be locked")
        if not self._resume:
            self._query("DELETE FROM work")
        self.is_resumed = bool(self._query("SELECT 1 FROM work LIMIT 1"))

    @contextlib.contextmanager
    def _coping(self) -> Iterator[None]:
        """With no room, the result could not be saved either. Any other trouble stops nothing."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "sqlite_errorname", "")
            if cause.startswith(_NO_ROOM) or getattr(error, "errno", None) == errno.ENOSPC:
                raise InputError(
                    f"Cannot write to {folder()}: the disk is full, or failing. Make room, and run "
                    "the same command to go on."
                ) from error
            if self._database:
                self._database.close()
            if cause.startswith(_DAMAGED) and self._path:
                _remove(self._path)
            self._database = None
            _log.warning(
                "This run cannot be resumed if it stops, since nothing can be kept in %s (%s). "
                "CRUCIBLE_DATA_DIR names another folder.",
                folder(),
                error,
            )


@contextlib.contextmanager
def holding(*checkpoints: Checkpoint) -> Iterator[None]:
    """Checkpoints are discarded when the outermost of these ends well, and are otherwise kept.

    A command holds them until it has saved its result.
    """
    if (outer := _held.get()) is not None:
        outer += checkpoints
        yield
        return
    held, ended_well = [*checkpoints], False
    token = _held.set(held)
    try:
        yield
        ended_well = True
    finally:
        _held.reset(token)
        for each in held:
            each.close(discard=ended_well)


def folder() -> Path:
    return data_dir() / "unfinished"


def _claim(path: Path, *, may_be_damaged: bool = True) -> sqlite3.Connection | None:
    """The lock is SQLite's own, which the system lets go however the process ends."""
    database = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        database.executescript(_SET_UP)
    except sqlite3.Error as error:
        database.close()
        if error.sqlite_errorname.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return None
        if not (may_be_damaged and error.sqlite_errorname.startswith(_DAMAGED)):
            raise
        _remove(path)
        return _claim(path, may_be_damaged=False)
    return database


def _forget_old(place: Path) -> None:
    for path in place.glob("*.sqlite"):
        with contextlib.suppress(OSError):
            touched = max(each.stat().st_mtime for each in [path, *place.glob(f"{path.name}-*")])
            if time.time() - touched > KEPT_DAYS * 24 * 3600:
                _remove(path)


def _remove(path: Path) -> None:
    for suffix in ("-wal", "-journal", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
