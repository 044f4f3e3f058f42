"""A file that gains a line of JSON at a time, and can be read whatever cut it short."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crucible.errors import InputError


def entries(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as lines:
            for line in lines:
                with contextlib.suppress(ValueError, RecursionError):
                    yield json.loads(line)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def append(path: Path, entry: object) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps(entry)}")  # The break is first: the last may be unfinished.
    except OSError as error:
        advice = "Make room, and run the same command to go on."
        raise InputError(f"Cannot write {path}: {error.strerror}. {advice}") from error
