"""Reading Teams from any source, without Showdown.

A text is cut into Teams at a teambuilder backup's headers, and at each packed line.
"""

import itertools
import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from crucible import defaults
from crucible.dex.facts import to_id
from crucible.dex.team import TEAM_SIZE, PokemonSet, Team
from crucible.errors import InputError, UsageError
from crucible.remedies import Remedy
from crucible.teams.export import read_export
from crucible.teams.fields import MAX_VARIANTS, checked_ivs
from crucible.teams.grammar import as_head
from crucible.teams.packed import is_packed, read_packed, split_label
from crucible.teams.reading import (
    Draft,
    MalformedError,
    NotAPasteError,
    PasteLine,
    Reading,
    Refusal,
    UnreadableError,
    lines_of,
)
from crucible.teams.sources import Document, Stream, TeamSource, documents
from crucible.teams.spelling import generation
from crucible.util.text import printable

MAX_TEAMS = 2_000
_MAX_REMARKS = 20
_MAX_NESTING = 20
_NO_TEAM = (
    "It holds no Team. Give the teambuilder's export, which starts with a line such as "
    "Skarmory @ Leftovers."
)

_FORMAT_TAG = re.compile(r"\[([^]]*)\](.*)")


def read(source: TeamSource, *, format: str = defaults.FORMAT, expand: bool = False) -> Reading:
    """The Teams in `source`, in order. Whether they are legal is for `check` to find out.

    A str is a paste, a packed Team, a path or a pokepast.es link. A malformed Team or an
    unreadable file is a Refusal. InputError means that nothing in `source` resembles a Team, or
    that it has more than `MAX_TEAMS`. A Team that offers alternatives is a Refusal too, unless
    it is to `expand` into one for each way of choosing, the first options first.
    """
    if not isinstance(format, str):
        raise UsageError(f'The format is a name such as "gen3ou", not {_type_of(format)}.')
    reader = _Reader(to_id(format))
    drafts = reader.drafts(source, depth=0)
    if not reader.teams_seen:
        reasons = [*reader.failures, *reader.notes] or ["Give at least one paste, file or link."]
        raise InputError("\n".join(["No Team was found.", *_abridged(reasons)]))
    settle = _expanded if expand else _unexpanded
    return _reading([each for draft in drafts for each in settle(draft)], reader.notes)


class _Reader:
    """One walk over a source."""

    def __init__(self, format: str) -> None:
        self.format = format
        self.notes: list[str] = []
        self.failures: list[str] = []
        self.teams_seen = 0

    def drafts(self, source: object, depth: int) -> list[Draft]:
        if depth > _MAX_NESTING:
            raise UsageError("The Teams are nested too deeply. Give them as one flat list.")
        if isinstance(source, Team):
            return [self._counted(_draft_of(source))]
        if isinstance(source, str | os.PathLike | Stream):
            return [draft for each in documents(source) for draft in self._drafts_in(each)]
        if isinstance(source, Mapping):
            named = (_under(key, self.drafts(each, depth + 1)) for key, each in source.items())
            return [draft for drafts in named for draft in drafts]
        if isinstance(source, Sequence) and not isinstance(source, bytes | bytearray | memoryview):
            return [draft for each in source for draft in self.drafts(each, depth + 1)]
        raise UsageError(
            "Teams are given as a paste, a path, a link, a Team, or a list or dict of those, "
            f"not as {_type_of(source)}."
        )

    def _drafts_in(self, document: Document) -> list[Draft]:
        try:
            return self._parse(document)
        except UnreadableError as error:
            if document.incidental and isinstance(error, NotAPasteError):
                self.notes.append(f"{document.origin} was skipped. {error}")
                return []
            self.failures.append(f"{document.origin}: {error}")
            return [Draft(name=printable(document.name), problems=[self.failures[-1]])]

    def _parse(self, document: Document) -> list[Draft]:
        title, text = document.load()
        notes: list[str] = []
        drafts = [self._counted(draft) for draft in _read_text(text, self.format, notes)]
        if not drafts:
            raise NotAPasteError(_NO_TEAM if text.strip() else "It is empty.")
        self.notes.extend(f"{document.origin}: {note}" for note in _abridged(notes))
        name = printable(title) or printable(document.name)
        return [replace(draft, name=draft.name or name) for draft in drafts]

    def _counted(self, draft: Draft) -> Draft:
        self.teams_seen += 1
        if self.teams_seen > MAX_TEAMS:
            raise InputError(f"There are more than {MAX_TEAMS:,} Teams. Give them in parts.")
        return draft


def _draft_of(team: Team) -> Draft:
    """A Team made in Python gets the checks that text gets and Showdown does not make."""
    if not isinstance(team.name, str) or not all(isinstance(m, PokemonSet) for m in team.members):
        raise UsageError("A Team has a str for its name, and PokemonSets for its members.")
    draft = Draft(name=printable(team.name))
    for member in team.members:
        draft.members.append(replace(member, nickname=printable(member.nickname)))
        try:
            checked_ivs(member.ivs)
        except MalformedError as error:
            draft.problems.append(f"{printable(member.species)}: {error}")
    return draft


def _under(key: object, drafts: list[Draft]) -> list[Draft]:
    """A mapping's key names its Team. Over several Teams, it goes before their own names."""
    if not isinstance(key, str):
        raise UsageError(f"A Team's name is a str, not {_type_of(key)}.")
    return [
        replace(draft, name=printable(f"{key}/{draft.name}" if draft.name and drafts[1:] else key))
        for draft in drafts
    ]


def _unexpanded(draft: Draft) -> list[Draft]:
    return [replace(draft, problems=[*draft.offers, *draft.problems])]


def _expanded(draft: Draft) -> list[Draft]:
    if draft.problems or not draft.offers:
        return [draft]
    if math.prod(map(len, draft.versions)) > MAX_VARIANTS + 1:
        problem = f"Its alternatives make over {MAX_VARIANTS} variants. Settle some of them first."
        return [replace(draft, problems=[problem])]
    name = draft.name or "team"
    return [
        replace(draft, name=f"{name} #{number}" if number else name, members=list(members))
        for number, members in enumerate(itertools.product(*draft.versions))
    ]


def shortness(team: Team) -> str:
    return f"{team.name} has only {len(team.members)} of {TEAM_SIZE} Pokémon."


def _reading(drafts: list[Draft], notes: list[str]) -> Reading:
    names = list(_unique([draft.name or "team" for draft in drafts]))
    named = list(zip(names, drafts, strict=True))
    teams = [Team(name=name, members=tuple(d.members)) for name, d in named if not d.problems]
    short = [shortness(team) for team in teams if len(team.members) < TEAM_SIZE]
    return Reading(
        teams=tuple(teams),
        refusals=tuple(Refusal(name, _abridged(d.problems)) for name, d in named if d.problems),
        notes=(*notes, *short),
        folders={name: draft.folder for name, draft in named if draft.folder},
        given_names={name: draft.name for name, draft in named if draft.name},
        first=names[0],
        lines={name: draft.lines for name, draft in named},
        strays={name: draft.stray for name, draft in named if draft.stray},
        sources={name: draft.source for name, draft in named},
    )


def _unique(names: list[str]) -> Iterator[str]:
    """The first Team keeps a name, and the next are "name (2)" and so on, where that is free."""
    taken = set(names)
    uses: Counter[str] = Counter()
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} ({uses[name]})" in taken:
            uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})"


def _abridged(remarks: list[str]) -> tuple[str, ...]:
    rest = len(remarks) - _MAX_REMARKS
    return (*remarks[:_MAX_REMARKS], f"And {rest:,} more.") if rest > 1 else tuple(remarks)


def _type_of(value: object) -> str:
    return type(value).__name__


@dataclass(frozen=True)
class _Header:
    """`=== [format] Folder/Name ===`. Any part may be missing."""

    format: str = ""
    title: str = ""
    line: PasteLine | None = None


def _read_text(text: str, format: str, notes: list[str]) -> Iterator[Draft]:
    """Each Team in `text`, named if it has a header. What was skipped is added to `notes`."""
    for header, lines in _sections(lines_of(text)):
        if header and not _fits(header, format):
            yield _headed(_of_another_format(header, format), header)
            continue
        drafts = list(_read_section(header or _Header(), lines, format, notes))
        if header and not drafts:
            problem = "There are no sets under its header. Add some, or delete it."
            drafts.append(_headed(Draft(problems=[problem], stray="empty"), header))
        yield from drafts


def _sections(lines: list[PasteLine]) -> list[tuple[_Header | None, list[PasteLine]]]:
    sections: list[tuple[_Header | None, list[PasteLine]]] = [(None, [])]
    for line in lines:
        if header := _as_header(line.text):
            sections.append((replace(header, line=line), []))
        else:
            sections[-1][1].append(line)
    return sections


def _as_header(text: str) -> _Header | None:
    inside = text.strip("= ")
    if not text.startswith("==") or not inside:
        return None
    if not text.endswith("=") and "[" not in text and as_head(text).is_known:
        return None  # A nickname.
    tagged = _FORMAT_TAG.fullmatch(inside)
    return _Header(tagged[1], tagged[2]) if tagged else _Header(title=inside)


def _read_section(
    header: _Header, lines: list[PasteLine], format: str, notes: list[str]
) -> Iterator[Draft]:
    exported = read_export([line for line in lines if not is_packed(line.text)], notes)
    if exported.members or exported.problems:
        yield _headed(_no_more_than_six(exported, format), header)
    for line in lines:
        if is_packed(line.text):
            yield _read_packed_line(line, header, format)


def _read_packed_line(line: PasteLine, above: _Header, format: str) -> Draft:
    tag, title, packed = split_label(line.text)
    header = _Header(tag, title, line) if tag or title else above
    if not _fits(header, format):
        return _headed(_of_another_format(header, format), header)
    bare = replace(line, text=packed)
    return _headed(replace(read_packed(bare, format), source=[bare]), header)


def _fits(header: _Header, format: str) -> bool:
    """The teambuilder tags a Team that has a generation but no tier as `[gen3]`."""
    tag = re.sub("^adv", "gen3", to_id(header.format))
    return tag in ("", format, f"gen{generation(format)}")


def _of_another_format(header: _Header, format: str) -> Draft:
    tag = printable(to_id(header.format))
    if tag.endswith("box"):
        return Draft(problems=["It is a box of sets. Copy six of them into a Team."], stray="box")
    option = Remedy.PLAY_ITS_FORMAT.given(tag) if generation(tag) else ""
    problem = f"It is marked {tag}, not {format}. Mark it [{format}]{option}."
    return Draft(problems=[problem], stray=tag)


def _no_more_than_six(draft: Draft, format: str) -> Draft:
    # Formats for six are the rule. Showdown is left to count for the custom games that take 24.
    if len(draft.members) > TEAM_SIZE and "customgame" not in format:
        draft.problems.insert(
            0,
            f"It has {len(draft.members)} sets, and a Team has at most {TEAM_SIZE}. To separate "
            f"several Teams, put a line such as === [{format}] Name === above each."
            + draft.lines[TEAM_SIZE][0][0].cited,
        )
    return draft


def _headed(draft: Draft, header: _Header) -> Draft:
    folder, _, name = header.title.rpartition("/")
    if header.line and not draft.lines:
        draft.problems = [
            each if each.startswith("Line ") else each + header.line.cited
            for each in draft.problems
        ]
    return replace(draft, name=printable(name) or printable(folder), folder=printable(folder))
