"""The one store of finished work: battles, and models' answers. It lets a stopped run go on."""

import contextlib
import json
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crucible.errors import InputError


class Store:
    """A file that gains a line of JSON at a time, and can be read whatever cut it short.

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
