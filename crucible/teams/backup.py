"""Cutting a text into Teams: at a teambuilder backup's headers, and at each packed line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crucible.dex.facts import to_id
from crucible.dex.team import TEAM_SIZE
from crucible.teams.export import read_export
from crucible.teams.grammar import as_head
from crucible.teams.lines import lines_of
from crucible.teams.packed import is_packed, read_packed, split_label
from crucible.teams.reading import Draft, PasteLine
from crucible.teams.spelling import generation
from crucible.util.text import printable

_FORMAT_TAG = re.compile(r"\[([^]]*)\](.*)")


@dataclass(frozen=True)
class Header:
    """`=== [format] Folder/Name ===`. Any part may be missing."""

    format: str = ""
    title: str = ""
    line: PasteLine | None = None


def read_text(text: str, format: str, notes: list[str]) -> Iterator[Draft]:
    """Each Team in `text`, named if it has a header. What was skipped is added to `notes`."""
    for header, lines in _sections(lines_of(text)):
        if header and not _fits(header, format):
            yield _headed(_of_another_format(header, format), header)
            continue
        drafts = list(_read_section(header or Header(), lines, format, notes))
        if header and not drafts:
            empty = Draft(problems=["There are no sets under its header. Add some, or delete it."])
            drafts.append(_headed(empty, header))
        yield from drafts


def _sections(lines: list[PasteLine]) -> list[tuple[Header | None, list[PasteLine]]]:
    sections: list[tuple[Header | None, list[PasteLine]]] = [(None, [])]
    for line in lines:
        if header := _as_header(line.text):
            sections.append((replace(header, line=line), []))
        else:
            sections[-1][1].append(line)
    return sections


def _as_header(text: str) -> Header | None:
    inside = text.strip("= ")
    if not text.startswith("==") or not inside:
        return None
    if not text.endswith("=") and "[" not in text and as_head(text).is_known:
        return None  # A nickname.
    tagged = _FORMAT_TAG.fullmatch(inside)
    return Header(tagged[1], tagged[2]) if tagged else Header(title=inside)


def _read_section(
    header: Header, lines: list[PasteLine], format: str, notes: list[str]
) -> Iterator[Draft]:
    exported = read_export([line for line in lines if not is_packed(line.text)], notes)
    if exported.members or exported.problems:
        yield _headed(_no_more_than_six(exported, format), header)
    for line in lines:
        if is_packed(line.text):
            yield _read_packed_line(line, header, format)


def _read_packed_line(line: PasteLine, above: Header, format: str) -> Draft:
    tag, title, packed = split_label(line.text)
    header = Header(tag, title, line) if tag or title else above
    if not _fits(header, format):
        return _headed(_of_another_format(header, format), header)
    return _headed(read_packed(replace(line, text=packed), format), header)


def _fits(header: Header, format: str) -> bool:
    """The teambuilder tags a Team that has a generation but no tier as `[gen3]`."""
    tag = re.sub("^adv", "gen3", to_id(header.format))
    return tag in ("", format, f"gen{generation(format)}")


def _of_another_format(header: Header, format: str) -> Draft:
    tag = printable(to_id(header.format))
    if tag.endswith("box"):
        return Draft(problems=["It is a box of sets. Copy six of them into a Team."])
    option = f", or play it with --format {tag} and a --pilot for it" if generation(tag) else ""
    return Draft(problems=[f"It is marked {tag}, not {format}. Mark it [{format}]{option}."])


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


def _headed(draft: Draft, header: Header) -> Draft:
    folder, _, name = header.title.rpartition("/")
    if header.line and not draft.lines:
        draft.problems = [
            each if each.startswith("Line ") else each + header.line.cited
            for each in draft.problems
        ]
    return replace(draft, name=printable(name) or printable(folder), folder=printable(folder))
