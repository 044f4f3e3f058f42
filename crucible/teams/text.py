"""Telling a paste from a file of another kind."""

import re

from crucible.teams.reading import NotAPasteError
from crucible.util.text import text_of

_OTHER_KINDS = {
    "rich text": re.compile(r"\{\\rtf"),
    "a PDF": re.compile(r"%PDF-"),
    "a web page": re.compile(r"<(!doctype|html|\?xml|svg)", re.IGNORECASE),
    "JSON": re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:'),
}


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
