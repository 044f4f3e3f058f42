"""What comes of reading Teams, and the numbered lines that they are read from."""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from crucible.dex.team import PokemonSet, Team
from crucible.util.text import printable, quoted

MAX_LINES = 200_000
_MAX_LINE = 2_000  # Twice a packed Team. A longer line is prose, and its start is enough to quote.

_LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\v\f\x85\u2028\u2029]")
_QUOTE_MARKS = re.compile(r"^(> ?)+")
_TAGS = "b|i|u|p|br|div|span|pre|code|quote|spoiler|hide|color|size|font|center"
_MARKUP = re.compile(
    rf"\[/?({_TAGS})(=[^][]*)?\]|</?({_TAGS})( [^<>]*)?/?>|\*\*|`|\\$|\\(?=[-@[\]])", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w{1,8};")


@dataclass(frozen=True)
class PasteLine:
    number: int
    text: str
    typed: str = ""  # If `text` is only what it stands for.

    @property
    def cited(self) -> str:
        """To follow a sentence about it."""
        return f" See line {self.number}, {quoted(self.typed or self.text)}."

    def saying(self, remark: str) -> str:
        return f"Line {self.number}, {quoted(self.typed or self.text)}: {remark}"


SetText = list[tuple[PasteLine, str]]
"""Each value of one set as it was typed, with its line. The species and the nickname come first."""


@dataclass(frozen=True)
class Refusal:
    """A Team, or a whole file, that cannot battle, and why."""

    team: str
    problems: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.team}: {' '.join(self.problems)}"


@dataclass(frozen=True)
class Reading:
    """Names are unique across `teams` and `refusals`. `notes` say what was skipped or assumed.

    `folders` has, by name, the teambuilder folder of each Team whose header gave one.
    `given_names` has, by name, the name that each Team came with, if it came with one.
    `first` is the name of the first that was given, whether or not it was refused.
    `strays` has, by name, what else a refused entry of a backup is: "box", "empty", or its format.
    `sources` has, by name, the lines that each Team was read from, without its header.
    """

    teams: tuple[Team, ...]
    refusals: tuple[Refusal, ...]
    notes: tuple[str, ...]
    folders: Mapping[str, str] = field(default_factory=dict, hash=False)
    given_names: Mapping[str, str] = field(default_factory=dict, hash=False, compare=False)
    first: str = ""
    lines: Mapping[str, list[SetText]] = field(default_factory=dict, hash=False, compare=False)
    strays: Mapping[str, str] = field(default_factory=dict, hash=False, compare=False)
    sources: Mapping[str, Sequence[PasteLine]] = field(
        default_factory=dict, hash=False, compare=False, repr=False
    )

    def text_of(self, name: str) -> str:
        """One Team's own part of the text, even if it was refused. Empty if it had none."""
        lines = {line.number: line.text for line in self.sources.get(name, ())}
        numbers = range(min(lines), max(lines) + 1) if lines else ()
        return "".join(f"{lines.get(number, '')}\n" for number in numbers)


@dataclass
class Draft:
    """A Team on its way to being read. With `problems` it becomes a Refusal.

    If it offers alternatives, `versions` has each member's, and `offers` says where they are.
    """

    name: str = ""
    folder: str = ""
    members: list[PokemonSet] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    versions: list[list[PokemonSet]] = field(default_factory=list)
    offers: list[str] = field(default_factory=list)
    lines: list[SetText] = field(default_factory=list)
    stray: str = ""
    source: Sequence[PasteLine] = ()


class MalformedError(Exception):
    """A part of a Team cannot be read. The message says why, and becomes a problem."""


class UnreadableError(Exception):
    """A file or link cannot be read. The message says why, and what to do."""


class NotAPasteError(UnreadableError):
    """A file can be read, but is some other kind of thing."""


def lines_of(text: str) -> list[PasteLine]:
    """The lines that are not blank."""
    rows = _LINE_BREAK.split(text)
    if len(rows) > MAX_LINES:
        raise UnreadableError(f"It has more than {MAX_LINES:,} lines. Split it into parts.")
    lines = (PasteLine(number, _tidy(row)) for number, row in enumerate(rows, start=1) if row)
    return [line for line in lines if line.text]


@lru_cache(maxsize=2048)
def _tidy(row: str) -> str:
    row = _ENTITY.sub(lambda entity: html.unescape(entity[0]), row)
    row = unicodedata.normalize("NFKC", printable(row, _MAX_LINE))
    row = _QUOTE_MARKS.sub("", row)
    # A line that is all markup stays, to be reported as skipped.
    return printable(_MARKUP.sub("", row), _MAX_LINE) or row
