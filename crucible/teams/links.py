"""Links to pokepast.es, the only site that Teams are fetched from."""

import json
import re

from crucible.teams.reading import UnreadableError
from crucible.util.http import DownloadError, download

SITE = "https://pokepast.es"

# One slash will do after the scheme, because `pathlib` leaves only one.
_LINK = re.compile(r"https?:/|(www\.)?pokepast\.es/", re.IGNORECASE)
_PASTE = re.compile(
    r"(?:https?://?)?(?:www\.)?pokepast\.es/([0-9a-f]{1,32})(?:/raw|/json)?/?(?:[?#].*)?",
    re.IGNORECASE,
)


def is_link(text: str) -> bool:
    return _LINK.match(text) is not None


def fetch_paste(link: str) -> tuple[str, str]:
    """A paste's title, or its id if it has none, and its text."""
    match = _PASTE.fullmatch(link)
    if not match:
        raise UnreadableError(
            "Only links such as https://pokepast.es/0123456789abcdef are read. "
            "Save the paste to a file, and give the file."
        )
    paste_id = match[1].lower()
    try:
        title, paste = _unwrap(download(f"{SITE}/{paste_id}/json"))
    except (DownloadError, UnreadableError) as error:
        raise UnreadableError(f"{error} Check the link, or save the paste to a file.") from error
    return title.strip() or paste_id, paste


def _unwrap(body: bytes) -> tuple[str, str]:
    try:
        answer = json.loads(body)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict) or not isinstance(answer.get("paste"), str):
        raise UnreadableError("The answer is not a paste.")
    return str(answer.get("title") or ""), answer["paste"]
