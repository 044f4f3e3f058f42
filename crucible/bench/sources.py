"""The replays in files and folders."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from crucible.bench.results import SkippedRow
from crucible.errors import InputError, UsageError
from crucible.protocol.replay import NotAReplayError, Replay, read_replay
from crucible.util.files import user_path
from crucible.util.text import printable, text_of

MOST_FILES = 100_000
MOST_BYTES = 20 * 2**20

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def paths_of(source: Source) -> list[Path]:
    given = [*source] if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    if not all(isinstance(each, str | os.PathLike) for each in given):
        raise UsageError("The source is a file or a folder, or a list of them.")
    return [user_path(each) for each in given]


def files_in(source: Source) -> list[tuple[Path, str]]:
    """Each with its name within its source. Hidden files and folders are passed over."""
    found: list[tuple[Path, str]] = []
    for root in paths_of(source):
        if not os.path.exists(root):  # noqa: PTH110 (It raises for no name, however long.)
            raise InputError(f"There is no {printable(str(root), 200)}. Check the path.")
        for path in _walk(root) if root.is_dir() else [root]:
            found.append((path, root.name if path == root else path.relative_to(root).as_posix()))
            if len(found) > MOST_FILES:
                raise InputError(f"That is over {MOST_FILES:,} files. Give a smaller folder.")
    return found


def replay_at(path: Path, name: str) -> Replay | SkippedRow:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise NotAReplayError(f"It is over {MOST_BYTES >> 20} MiB, which no replay is.")
        return read_replay(text_of(data), path.stem)
    except OSError as error:
        return skipped(name, f"It cannot be read: {error.strerror}.")
    except NotAReplayError as error:
        return skipped(name, str(error))


def skipped(name: str, reason: str) -> SkippedRow:
    return SkippedRow(file=printable(name, 200), reason=reason)


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            path = Path(folder, name)
            is_litter = name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini")
            if not is_litter and (path.is_file() or not path.exists()):
                yield path
