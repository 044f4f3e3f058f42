"""The replays in files, folders and links."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from crucible.errors import InputError, UsageError
from crucible.protocol.replay import ReplayError, logs_in_page, without_password
from crucible.replays.site import MOST_BYTES, Site
from crucible.util.files import Store, cache_dir, digest, user_path
from crucible.util.text import printable, text_of

MOST_FILES = 100_000

_ADDRESS = re.compile(
    r"(?:replay\.pokemonshowdown\.com/(?:battle-)?|(?:www\.)?pokemonshowdown\.com/replay/"
    r"|play\.pokemonshowdown\.com/battle-|(?:www\.)?psim\.us/(?:r/|battle-)"
    r"|(?<![a-z0-9])([a-z0-9]{1,30})\.psim\.us/battle-)([a-z0-9-]{1,160})",
    re.IGNORECASE,
)
# As an ID, but an old format's name has no generation in it.
_NAME = re.compile(r"(?:[a-z0-9]+-)??([a-z0-9]+)-[0-9]{1,15}(?:-[a-z0-9]+pw)?")
_LOG_LINE = re.compile(r"\|[a-z:-]{1,20}\|")
_LINK = re.compile(rf"(?:https?://)?{_ADDRESS.pattern}(?:\.json|\.log)?/?(?:[?#].*)?", re.I)

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def paths_of(source: Source) -> list[Path]:
    given = [*source] if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    if not all(isinstance(each, str | os.PathLike) for each in given):
        raise UsageError("The source is a file or a folder, or a list of them.")
    return [user_path(each) for each in given]


def files_in(source: Source) -> list[tuple[Path, str]]:
    """Each with its name in its source, less any password. What is hidden is passed over."""
    found: list[tuple[Path, str]] = []
    for root in paths_of(source):
        if not os.path.exists(root):  # noqa: PTH110 (It raises for no name, however long.)
            missing = printable(without_password(str(root)), 200)
            raise InputError(f"There is no {missing}. Check the path.")
        for path in _walk(root) if root.is_dir() else [root]:
            name = root.name if path == root else path.relative_to(root).as_posix()
            found.append((path, without_password(name)))
            if len(found) > MOST_FILES:
                raise InputError(f"That is over {MOST_FILES:,} files. Give a smaller folder.")
    return found


def text_at(path: Path) -> str:
    """Of a file that should hold a replay. Raises ReplayError."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ReplayError(f"It cannot be read: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise ReplayError(f"It is over {MOST_BYTES >> 20} MiB, which no replay is.")
    return text_of(data)


def is_link(text: str) -> bool:
    return text.lower().startswith(("http://", "https://")) or _LINK.fullmatch(text) is not None


def links_in(text: str) -> list[str]:
    """To replays, as in a forum's post or a spreadsheet. Each comes once, and in one spelling."""
    names = (_name(found) for found in _ADDRESS.finditer(text))
    return [link_to(name) for name in dict.fromkeys(names) if _NAME.fullmatch(name)]


def links_beside_log(text: str) -> list[str]:
    """Not those in the game's chat, which a downloaded page has a second time as markup."""
    is_page = bool(logs_in_page(text))
    lines = (line for line in text.splitlines() if not (is_page and "<" in line))
    return links_in("\n".join(line for line in lines if not _LOG_LINE.search(line)))


def link_to(name: str) -> str:
    return f"replay.pokemonshowdown.com/{name}"


def name_in(link: str) -> str:
    """The replay's id, without the password of a private one."""
    found = _ADDRESS.search(link)
    return without_password(_name(found) if found else link)


def format_in(link: str) -> str | None:
    found = _NAME.fullmatch(name_in(link))
    return found[1] if found else None


def text_from(site: Site, link: str) -> str:
    """The replay that a link names. Raises ReplayError."""
    found = _LINK.fullmatch(link)
    name = _name(found) if found else ""
    if not _NAME.fullmatch(name):
        raise ReplayError(
            "Only links such as https://replay.pokemonshowdown.com/gen3ou-123456789 are read. "
            "Use Download on the replay, and give the file."
        )
    kept = Store(cache_dir() / "replays" / digest(site.url)[:16] / f"{name}.json")
    if earlier := next(iter(kept), None):
        return json.dumps(earlier)
    try:
        fields = site.replay(name)
    except InputError as error:
        raise ReplayError(f"{error.__cause__} Try later, or give the downloaded file.") from error
    if not fields:
        raise ReplayError("The replay site has no such replay. A private one needs its whole link.")
    # An unfinished game may be uploaded again, and a private one's name holds its password.
    if "\n|win|" in str(fields.get("log")) and not name.endswith("pw"):
        kept.add(fields)
    return json.dumps(fields)


def _name(address: re.Match[str]) -> str:
    """A side server's replays have its name before their own."""
    server, name = (address[1] or "").lower(), address[2].lower().rstrip("-")
    return name if server in ("", "showdown") else f"{server}-{name}"


def _walk(root: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            path = Path(folder, name)
            is_litter = name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini")
            if not is_litter and (path.is_file() or not path.exists()):
                yield path
