"""A text as numbered lines, without what forums, chat and word processors add to them."""

import html
import re
import unicodedata

from crucible.teams.reading import PasteLine, UnreadableError
from crucible.util.text import printable

MAX_LINES = 200_000
_MAX_LINE = 2_000  # Twice a packed Team. A longer line is prose, and its start is enough to quote.

_LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
_QUOTE_MARKS = re.compile(r"^(> ?)+")
_TAGS = "b|i|u|p|br|div|span|pre|code|quote|spoiler|hide|color|size|font|center"
_MARKUP = re.compile(
    rf"\[/?({_TAGS})(=[^][]*)?\]|</?({_TAGS})( [^<>]*)?/?>|\*\*|`|\\$|\\(?=[-@[\]])", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w{1,8};")


def lines_of(text: str) -> list[PasteLine]:
    """The lines that are not blank."""
    rows = _LINE_BREAK.split(text)
    if len(rows) > MAX_LINES:
        raise UnreadableError(f"It has more than {MAX_LINES:,} lines. Split it into parts.")
    lines = (PasteLine(number, _tidy(row)) for number, row in enumerate(rows, start=1) if row)
    return [line for line in lines if line.text]


def _tidy(row: str) -> str:
    row = _ENTITY.sub(lambda entity: html.unescape(entity[0]), row)
    row = unicodedata.normalize("NFKC", printable(row, _MAX_LINE))
    row = _QUOTE_MARKS.sub("", row)
    # A line that is all markup stays, to be reported as skipped.
    return printable(_MARKUP.sub("", row), _MAX_LINE) or row
