"""From bytes to text, and from anybody's text to text that is safe to print."""

import codecs
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from crucible.errors import InputError
from crucible.util.files import user_path

MAX_NAME = 80
MAX_TEXT_BYTES = 1 << 20

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ESCAPED_BYTE_AS_CP1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}
_ESCAPE_SEQUENCE = re.compile(
    r"(\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # Colour and the cursor.
    r"|\x1b\][^\x07\x1b]*(\x07|\x1b\\)"  # Titles and links.
)
_INVISIBLE = ("Cc", "Cf", "Cs")


def printable(text: str, limit: int = MAX_NAME) -> str:
    """`text` on one line of at most `limit` characters, with nothing that steers a terminal."""
    if not text.isprintable():
        text = "".join(
            character
            for character in without_colours(text)
            if character.isspace() or unicodedata.category(character) not in _INVISIBLE
        )
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def without_colours(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def unfenced(text: str) -> str:
    """Without the fence that chat and forums put round a block of code."""
    fenced = re.fullmatch(r"```\w*(\r?\n.*)```", text.strip(), re.DOTALL)
    return fenced[1] if fenced else text


def quoted(text: str) -> str:
    return f'"{printable(text)}"'


def text_of(data: bytes) -> str:
    """However it was saved."""
    if encoding := _wide_encoding(data):
        return data.decode(encoding, "replace")
    # Byte by byte, because a UTF-8 file that was added to on Windows holds both.
    return data.decode("utf-8-sig", "surrogateescape").translate(_ESCAPED_BYTE_AS_CP1252)


def text_in(path: Path) -> str:
    """Of a small file that someone wrote."""
    try:
        with user_path(path).open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {why}. Check the path.") from error
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(
            f"{path} is over {MAX_TEXT_BYTES >> 20} MiB. Check that it is the right file."
        )
    return text_of(data)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # A paste is mostly ASCII, so in UTF-16 every other byte is zero.
    even, odd = data[0:1024:2], data[1:1024:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    return None


def slug(name: str) -> str:
    """A Team's name as part of a file's."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "team"


def listed(names: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "nobody"
