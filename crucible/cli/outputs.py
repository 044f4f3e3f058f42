"""The files that a command writes. It overwrites only a file of crucible's that the user named."""

import contextlib
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from crucible.cli.terminal import complain
from crucible.errors import UsageError
from crucible.util.files import Content, has_content, require_writable, user_path, write_atomically

# What the start of each kind of file that a command writes has in it.
_MARKS = {
    "result": rb'"crucible_version"',
    "report": rb"default-src &#39;none&#39;; style-src &#39;sha256-",
    "design": rb"/Design 1 ===",
}
_SECOND_FILES = {"--pastes": (".txt", "design"), "--page": (".html", "report")}


@dataclass(frozen=True)
class Output:
    """A file to write. If the user did not name it, a different one that is there is set aside."""

    name: str | Path
    is_named: bool = False

    def __str__(self) -> str:
        return str(self.name)

    @property
    def path(self) -> Path:
        return user_path(self.name)

    def last_written(self) -> str:
        """As part of a file's name. It is empty if there is no such file."""
        if not has_content(self.path):
            return ""
        return f"{datetime.fromtimestamp(self.path.stat().st_mtime):%Y-%m-%d-%H%M%S}"

    def write(self, content: Content, date: str = "") -> None:
        """What is set aside gets `date` in its name, or else the date when it was written."""
        aside = "" if self.is_named else date or self.last_written()
        if kept := write_atomically(self.path, content, aside=aside):
            is_beside = kept.parent == self.path.parent.resolve()
            where = self.path.with_name(kept.name) if is_beside else kept
            complain(f"The earlier {self} was different, and is kept as {where}")


def output_of(given: str | Output) -> Output:
    """Of a flag, which gives what the user typed, or else its default."""
    return given if isinstance(given, Output) else Output(Path(given), is_named=True)


def require_safe_out(
    out: Output, inputs: Sequence[str], flag: str = "--out", kind: str = "result"
) -> None:
    """Fail before the battles. Only an earlier file of that `kind` is replaced, and no input."""
    path = out.path
    require_writable(path)
    for given in filter(None, inputs):
        if path.is_file() and _is_or_holds(given, path):
            raise UsageError(f"{path} would overwrite an input. Choose another file with {flag}.")
    with contextlib.suppress(OSError), path.open("rb") if path.is_file() else io.BytesIO() as file:
        start = file.read(4096).replace(b"\0", b"")
        if start and not re.search(_MARKS[kind], start):
            raise UsageError(
                f"That would overwrite {path}, which is not a {kind} of crucible's. Delete it, or "
                f"choose another file with {flag}."
            )


def second_file(out: Output, given: Path | None, flag: str, inputs: list[str]) -> Output | None:
    """By default it goes beside `out`, unless that is a device or a pipe."""
    first, (suffix, kind) = out.path, _SECOND_FILES[flag]
    if given:
        second = Output(given, is_named=True)
    elif first.exists() and not first.is_file():
        return None
    else:
        # To name an earlier result is to name the file that was written with it.
        beside = first.with_name(first.name.removesuffix(".json") + suffix)
        second = Output(beside, is_named=out.is_named and has_content(first))
    require_safe_out(second, inputs, flag, kind)
    if second.path.resolve() == first.resolve():
        raise UsageError(f"--out and {flag} are the same file. Choose another for one of them.")
    return second


def _is_or_holds(place: str, out: Path) -> bool:
    try:
        given = user_path(place)
        if given.is_dir():
            return out.suffix != ".json" and given.samefile(out.resolve().parent)
        return given.samefile(out)
    except (OSError, RuntimeError, ValueError):
        return False
