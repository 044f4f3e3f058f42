"""From what a user names (a paste, file, folder, link or stdin) to the texts that it holds."""

import json
import os
import re
import select
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from crucible.dex.team import Team
from crucible.teams.packed import is_packed
from crucible.teams.reading import NotAPasteError, UnreadableError
from crucible.util.http import DownloadError, download
from crucible.util.text import printable, text_of

MAX_BYTES = 4_000_000
PIPE_SECONDS = 10

_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e|changelog)(\.|$)", re.IGNORECASE)
_MAX_PATH = 200
_LINK_ADVICE = "Check the link, or save the paste to a file."


SITE = "https://pokepast.es"
SHOWDOWN_SITE = "https://teams.pokemonshowdown.com"

# One slash will do after the scheme, because `pathlib` leaves only one.
_LINK = re.compile(
    r"https?:/|((www\.)?pokepast\.es|psim\.us|teams\.pokemonshowdown\.com)/", re.IGNORECASE
)
_SHARED = re.compile(
    r"(?:https?://?)?(?:psim\.us/t|teams\.pokemonshowdown\.com/view)/(\d{1,12})(?:-(\w{1,64}))?/?",
    re.IGNORECASE | re.ASCII,
)
_PASSWORD = re.compile(r"(?<=[0-9])-\w+(?=/?(?:[?#]|$))")  # That ends a private Team's link.
_PASTE = re.compile(
    r"(?:https?://?)?(?:www\.)?pokepast\.es/([0-9a-f]{1,32})(?:/raw|/json)?/?(?:[?#].*)?",
    re.IGNORECASE,
)


_OTHER_KINDS = {
    "rich text": re.compile(r"\{\\rtf"),
    "a PDF": re.compile(r"%PDF-"),
    "a web page": re.compile(r"<(!doctype|html|\?xml|svg)", re.IGNORECASE),
    "JSON": re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:'),
}


class Stream(Enum):
    STDIN = "stdin"


STDIN = Stream.STDIN


class Pasted(str):
    """Text that is read as a paste, even if it is also the name of a file."""


Place: TypeAlias = str | os.PathLike[str] | Stream
TeamSource: TypeAlias = "Place | Team | Sequence[TeamSource] | Mapping[str, TeamSource]"


@dataclass(frozen=True)
class Document:
    """A text that may hold Teams.

    `load` gives its title, if it has one, and the text, or raises UnreadableError. `name` is for
    Teams that have no other. One that is `incidental` was merely found in a folder.
    """

    origin: str
    name: str
    load: Callable[[], tuple[str, str]]
    incidental: bool = False


def documents(place: Place) -> Iterator[Document]:
    if isinstance(place, Stream):
        yield Document("stdin", "stdin", _load_stdin)
    elif isinstance(place, Pasted) or (isinstance(place, str) and _is_paste(place)):
        yield Document("the paste", "", partial(_load_paste, place))
    else:
        yield from _documents_at(os.fsdecode(place))


def exists(path: str) -> bool:
    """Unlike `Path.exists`, this takes any string at all."""
    return os.path.lexists(path)


def _is_paste(text: str) -> bool:
    if exists(text):
        return False
    line = text.strip()
    return len(line.splitlines()) != 1 or " @ " in line or is_packed(line)


def _documents_at(address: str) -> Iterator[Document]:
    if not exists(address):
        address = os.path.expanduser(address.strip().replace("\x00", ""))  # noqa: PTH111 (never raises)
    origin, path = printable(address, _MAX_PATH), Path(address)
    if is_link(address) and not exists(address):
        origin = printable(_PASSWORD.sub("", address), _MAX_PATH)
        yield Document(origin, origin, partial(fetch_paste, address))
    elif address and os.path.isdir(address):  # noqa: PTH112 (never raises)
        yield from _documents_in(path, origin)
    else:
        yield Document(origin, path.stem, partial(_load_file, path))


def _documents_in(folder: Path, origin: str) -> Iterator[Document]:
    try:
        paths = sorted(folder.iterdir(), key=_natural_order)
    except OSError as error:
        yield Document(origin, folder.name, partial(_fail, _cannot_read(error)))
        return
    if not paths:
        yield Document(origin, folder.name, partial(_fail, UnreadableError("The folder is empty.")))
    for path in paths:
        origin = printable(str(path), _MAX_PATH)
        yield Document(origin, path.stem, partial(_load_found, path), incidental=True)


def _natural_order(path: Path) -> tuple[str, str]:
    """Team 2 comes before team 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name.casefold()), path.name


def _fail(error: UnreadableError) -> tuple[str, str]:
    raise error


def _load_paste(text: str) -> tuple[str, str]:
    _require_small(len(text))
    return "", text


def _load_found(path: Path) -> tuple[str, str]:
    if path.name.startswith(".") or path.name.endswith("~"):
        raise NotAPasteError("It is hidden, or an editor's copy. Name it to have it read.")
    if _ABOUT_THE_FOLDER.match(path.name):
        raise NotAPasteError("It is about the folder. Name it to have it read.")
    try:
        if path.exists() and not path.is_file():
            kind = "a subfolder" if path.is_dir() else "not an ordinary file"
            raise NotAPasteError(f"It is {kind}. Name it to have it read.")
    except OSError as error:
        raise _cannot_read(error) from error
    return _load_file(path)


def _load_file(path: Path) -> tuple[str, str]:
    try:
        with _open_pipe(path) if path.is_fifo() else path.open("rb") as file:
            return "", _text_of(file.read(MAX_BYTES + 1))
    except FileNotFoundError as error:
        raise UnreadableError("There is no such file or folder. Check the path.") from error
    except OSError as error:
        raise _cannot_read(error) from error
    except UnicodeError as error:
        raise UnreadableError("No file can have that name. Check the path.") from error


def _open_pipe(path: Path) -> BinaryIO:
    """A plain `open` would wait for ever on a pipe that nothing writes to."""
    if sys.platform == "win32":  # There it fails at once.
        return path.open("rb")
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    select.select([descriptor], [], [], PIPE_SECONDS)
    os.set_blocking(descriptor, True)
    return os.fdopen(descriptor, "rb")


def _load_stdin() -> tuple[str, str]:
    if sys.stdin is None or sys.stdin.closed:
        raise UnreadableError("It is closed. Give a file instead.")
    try:
        if not hasattr(sys.stdin, "buffer"):
            return _load_paste(sys.stdin.read(MAX_BYTES + 1))
        return "", _text_of(sys.stdin.buffer.read(MAX_BYTES + 1))
    except OSError as error:
        raise _cannot_read(error) from error


def _text_of(data: bytes) -> str:
    text = decode(data)  # First, so that a large image is called an image and not a large paste.
    _require_small(len(data))
    return text


def _require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableError(f"It is larger than {MAX_BYTES // 10**6} MB. Split it into parts.")


def _cannot_read(error: OSError) -> UnreadableError:
    return UnreadableError(f"It cannot be read: {error.strerror or error}.")


def is_link(text: str) -> bool:
    return _LINK.match(text) is not None


def fetch_paste(link: str) -> tuple[str, str]:
    """A paste's title, or its id if it has none, and its text."""
    if match := _PASTE.fullmatch(link):
        url, field = f"{SITE}/{match[1].lower()}/json", "paste"
    elif match := _SHARED.fullmatch(link):
        password = f"&password={match[2]}" if match[2] else ""
        url, field = f"{SHOWDOWN_SITE}/api/getteam?teamid={match[1]}{password}&full=1", "team"
    else:
        raise UnreadableError(
            "Only links such as https://pokepast.es/0123456789abcdef and https://psim.us/t/123456 "
            "are read. Save the paste to a file, and give the file."
        )
    try:
        title, paste = _unwrap(download(url), field)
    except DownloadError as error:
        raise UnreadableError(f"{error} {_LINK_ADVICE}") from error
    return title.strip() or match[1].lower(), paste


def _unwrap(body: bytes, field: str) -> tuple[str, str]:
    try:
        answer = json.loads(body.removeprefix(b"]"))  # Showdown's begin with a bracket.
    except (ValueError, RecursionError):
        answer = None
    if isinstance(answer, dict) and answer.get("team", "") is None:
        raise UnreadableError(
            "Showdown has no such Team, or it is private and its password is missing or wrong. "
            "A private Team's link ends in its password, as in https://psim.us/t/123456-password. "
            "Give the whole link, or save the paste to a file."
        )
    if not isinstance(answer, dict) or not isinstance(answer.get(field), str):
        raise UnreadableError(f"The answer is not a paste. {_LINK_ADVICE}")
    return str(answer.get("title") or ""), answer[field]


def decode(data: bytes) -> str:
    """The text of a file that should be a paste."""
    text = text_of(data).rstrip("\x00\x1a")
    if "\x00" in text:
        raise _not_a_paste("not text")
    start = text.lstrip()
    for kind, opening in _OTHER_KINDS.items():
        if opening.match(start):
            raise _not_a_paste(kind)
    return text


def _not_a_paste(kind: str) -> NotAPasteError:
    return NotAPasteError(f"It is {kind}. Save the teambuilder's export as plain text.")
