"""A run's finished work, kept on disk until its result is safe."""

import contextlib
import errno
import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from crucible.errors import InputError
from crucible.remedies import Remedy
from crucible.util.files import Store, data_dir, digest
from crucible.util.notes import note

KEPT_DAYS = 30

_MOST_ALIKE = 16  # Runs of one command at once.

_held: ContextVar[list["Checkpoint"] | None] = ContextVar("held", default=None)


class _FreshStore(Store):
    """For `resume=False`: it reads as empty, and its first entry deletes the `unwanted` files."""

    _clearing = threading.Lock()

    def __init__(self, path: Path | None, unwanted: list[Path]) -> None:
        super().__init__(path)
        self._unwanted = unwanted

    def __iter__(self) -> Iterator[Any]:
        return iter(()) if self._unwanted else super().__iter__()

    def add(self, entry: object) -> None:
        with self._clearing:
            while self._unwanted:
                self._unwanted.pop().unlink(missing_ok=True)
        super().add(entry)


class Checkpoint:
    """A folder with a Store for each topic. The first topic names the folder.

    A topic is a hash of all that its work depends on, so whatever is found under one can be used.
    """

    def __init__(self, *, resume: bool) -> None:
        self.is_resumed = False
        # Set when the result lacks some battles, so that the same command can go on to play them.
        self.is_wanted = False
        self._resume, self._is_opened = resume, False
        self._folder: Path | None = None
        self._lock: FileLock | None = None
        self._unwanted: list[Path] = []  # An earlier run's work, kept until this one has some.

    def open(self, name: str) -> None:
        """A full disk is an error, since the result could not be saved. Other trouble is a note."""
        if self._is_opened:
            return
        self._is_opened = True
        try:
            self._claim(digest(name)[:32])
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise InputError(
                    f"Cannot write to {folder()}: the disk is full. Make room, and run this again."
                ) from error
            note(
                f"This run cannot be resumed if it stops, since nothing can be kept in {folder()} "
                f"({error}). {Remedy.MOVE_THE_DATA}"
            )

    def store(self, topic: str) -> Store:
        self.open(topic)
        return _FreshStore(
            self._folder and self._folder / f"{digest(topic)[:32]}.jsonl", self._unwanted
        )

    def close(self, *, discard: bool) -> None:
        if self._lock and self._folder:
            self._lock.release()
            if (discard and not self.is_wanted) or not _work_in(self._folder):
                shutil.rmtree(self._folder, ignore_errors=True)
        self._lock = self._folder = None

    def _claim(self, stem: str) -> None:
        """Locks a folder. If the same command is running already, this run takes the next one."""
        folder().mkdir(parents=True, exist_ok=True)
        _forget_old()
        places = [folder() / f"{stem}-{number}" for number in range(1, _MOST_ALIKE + 1)]
        for place in sorted(places, key=lambda place: not place.exists()):
            lock = FileLock(place / "lock", timeout=0, thread_local=False)
            with contextlib.suppress(Timeout):
                lock.acquire()
                self._lock, self._folder = lock, place
                self._unwanted = [] if self._resume else _work_in(place)
                self.is_resumed = self._resume and bool(_work_in(place))
                return
        raise OSError("no folder there can be locked")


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


def _work_in(place: Path) -> list[Path]:
    return [*place.glob("*.jsonl")]


def _forget_old() -> None:
    """Deletes each run, or stray file, that has not been touched for `KEPT_DAYS`."""
    for place in folder().iterdir():
        with contextlib.suppress(OSError):
            touched = max(each.stat().st_mtime for each in [place, *_work_in(place)])
            if time.time() - touched > KEPT_DAYS * 24 * 3600:
                (shutil.rmtree if place.is_dir() else os.remove)(place)
