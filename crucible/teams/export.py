"""The teambuilder's export form: a Team as lines that people can read.

Blank lines are too often lost or doubled to mark where a set starts, so what the lines say decides
which set they belong to, and which are only prose. In doubt a line is a problem: skipping part of
a set would rank the wrong Team.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from crucible import defaults
from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE, PokemonSet, Team
from crucible.remedies import Remedy
from crucible.sets.edits import with_fitting_ivs
from crucible.teams import spelling
from crucible.teams.fields import (
    MAX_VARIANTS,
    alternatives,
    has_spd,
    make_set,
    meaning_of_spd,
    read_field,
    respell_spd,
)
from crucible.teams.grammar import (
    Detail,
    Head,
    as_detail,
    as_head,
    in_older_form,
    is_comment,
    is_move,
    is_sentence,
    likely_fix,
)
from crucible.teams.reading import Draft, MalformedError, PasteLine

Given = list[tuple[PasteLine, str]]
"""Each line that gives a value for one field, with that value."""


@dataclass
class _SetLines:
    first: PasteLine
    head: Head
    details: list[tuple[PasteLine, Detail]]
    moves: int = 0

    @property
    def last(self) -> PasteLine:
        return self.details[-1][0] if self.details else self.first

    @property
    def is_full(self) -> bool:
        return self.moves >= MOVE_SLOTS

    def add(self, line: PasteLine, detail: Detail) -> None:
        self.details.append((line, detail))
        self.moves += detail.field == "move"


class _Layout:
    """Puts each line of one Team in `sets`, `problems` or `skipped`."""

    def __init__(self, lines: list[PasteLine]) -> None:
        self.sets: list[_SetLines] = []
        self.problems: list[str] = []
        self.skipped: list[PasteLine] = []
        self._spacing = min(
            filter(None, (b.number - a.number for a, b in pairwise(lines))), default=1
        )
        details = [as_detail(line.text) for line in lines]
        for line, detail, following in zip(lines, details, [*details[1:], None], strict=False):
            self._place(line, detail, following)
        self._skip_headings()

    def _place(self, line: PasteLine, detail: Detail | None, following: Detail | None) -> None:
        head = as_head(line.text)
        if self._starts_a_set(line, head, detail, following):
            self.sets.append(_SetLines(line, head, []))
        elif detail:
            self._place_detail(line, detail)
        elif self.sets and not is_comment(line.text):
            self._place_stray(line, self.sets[-1], more_follows=following is not None)
        else:
            self.skipped.append(line)

    def _starts_a_set(
        self, line: PasteLine, head: Head, detail: Detail | None, following: Detail | None
    ) -> bool:
        labels_follow = following is not None and following.field != "move"
        if detail:  # A nickname, or a bullet before the species, can make a Head look like one.
            return head.is_known and (bool(head.item) or labels_follow)
        if is_comment(line.text) and not following:
            return False
        if head.is_known:
            return True
        if head.item and head.species:
            return following is not None or spelling.key(head.item) in spelling.ITEMS
        # What is left is a misspelt species, or one of a later generation, with no item.
        if not following or not (labels_follow or is_move(following.value)):
            return False
        if is_sentence(head.species) or is_comment(line.text) or likely_fix(line.text):
            return False
        return not self.sets or self.sets[-1].is_full or not self._interrupts(line, labels_follow)

    def _interrupts(self, line: PasteLine, labels_follow: bool) -> bool:
        """Whether `line` is in the middle of the last set."""
        return self._touches(line) and not (labels_follow and self.sets[-1].moves)

    def _touches(self, line: PasteLine) -> bool:
        return line.number - self.sets[-1].last.number <= self._spacing

    def _place_detail(self, line: PasteLine, detail: Detail) -> None:
        may_be_prose = detail.field == "move" and not is_move(detail.value)
        if may_be_prose and self._is_between_sets(line):
            self.skipped.append(line)
        elif self.sets:
            self.sets[-1].add(line, detail)
        else:
            self._refuse(line, "it is in no set. Put a line such as Skarmory @ Leftovers above it.")

    def _is_between_sets(self, line: PasteLine) -> bool:
        return not self.sets or (self.sets[-1].is_full and not self._touches(line))

    def _place_stray(self, line: PasteLine, current: _SetLines, more_follows: bool) -> None:
        touches = self._touches(line)
        may_be_a_move = touches and (more_follows or not is_sentence(line.text))
        if touches and is_move(line.text):  # Copying a web page's list loses its bullets.
            current.add(line, Detail("move", line.text))
        elif fix := likely_fix(line.text):
            self._refuse(line, fix)
        elif not current.is_full and (may_be_a_move or is_move(line.text)):
            self._refuse(line, "it is no line of a set. Start a move with a dash, or delete it.")
        else:
            self.skipped.append(line)

    def _refuse(self, line: PasteLine, remark: str) -> None:
        self.problems.append(line.saying(remark))

    def _skip_headings(self) -> None:
        """A write-up puts a species on a line of its own: above its set, or as a threat."""
        described = {spelling.key(each.head.species) for each in self.sets if each.details}
        sets, self.sets = self.sets, []
        for each in sets:
            is_bare = not each.details and not each.head.item
            is_spare = len(described) >= TEAM_SIZE or spelling.key(each.head.species) in described
            if is_bare and is_spare:
                self.skipped.append(each.first)
            else:
                self.sets.append(each)
        self.skipped.sort(key=lambda line: line.number)


def as_backup(filed: Iterable[tuple[str, Team]]) -> str:
    """Teams, each with its folder or "", as Showdown's teambuilder imports them."""
    titled = ((f"{folder}/{team.name}" if folder else team.name, team) for folder, team in filed)
    return "\n".join(f"=== [{defaults.FORMAT}] {title} ===\n\n{t.paste}" for title, t in titled)


def read_export(lines: list[PasteLine], notes: list[str]) -> Draft:
    """One Team. What was skipped or assumed is added to `notes`."""
    layout = _Layout(
        [
            replace(line, text=text, typed=line.text)
            for line in lines
            for text in in_older_form(line.text)
        ]
    )
    notes.extend(line.saying("skipped, as it is not part of a set.") for line in layout.skipped)
    _settle_spd(layout.sets, notes)
    draft = Draft(problems=layout.problems, source=lines)
    draft.lines = [
        [(each.first, value) for value in (each.head.species, each.head.nickname, each.head.item)]
        + [(line, detail.value) for line, detail in each.details]
        for each in layout.sets
    ]
    draft.versions = [_read_set(each, draft) for each in layout.sets]
    draft.members = [versions[0] for versions in draft.versions]
    return draft


def _read_set(lines: _SetLines, draft: Draft) -> list[PokemonSet]:
    """One set; or if it offers alternatives, each way to choose among them, to a limit."""
    given: dict[str, Given] = defaultdict(list)
    for field, value in vars(lines.head).items():
        if value:
            given[field].append((lines.first, value))
    for line, detail in lines.details:
        given[detail.field].append((line, detail.value))

    slots = given.pop("move", [])
    if not slots:
        advice = "this set has no moves. Add them, as in - Spikes."
        draft.problems.append(lines.first.saying(advice))
    fields = {field: _options(field, values, draft) for field, values in given.items()}
    moves = [_options("move", [slot], draft) for slot in slots]
    choices = itertools.product(*fields.values(), *moves)
    versions = [
        _set_of(dict(zip(fields, choice, strict=False)), choice[len(fields) :])
        for choice in itertools.islice(choices, MAX_VARIANTS + 2)
    ]
    if any(len(options) > 1 for options in moves):
        versions = [with_fitting_ivs(each) for each in versions]
    if len(versions) > MAX_VARIANTS + 1:
        return versions
    return [each for each in versions if len(set(each.moves)) == len(each.moves)] or versions[:1]


def _set_of(fields: dict[str, Any], slots: Sequence[str | None]) -> PokemonSet:
    moves = tuple(filter(None, slots))
    usual = {"species": "", "happiness": 0 if "Frustration" in moves else 255}
    stated = {field: value for field, value in fields.items() if value is not None}
    return make_set(moves=moves, **(usual | stated))


def _options(field: str, given: Given, draft: Draft) -> list[Any]:
    """The values that `given` holds; or just None, with a problem added."""
    line = given[-1][0]
    options = alternatives(field, [value for _, value in given])
    if len(options) > 1:
        other = f" with line {given[0][0].number}" if len(given) > 1 else ""
        draft.offers.append(line.saying(f"it offers alternatives{other}: {Remedy.PICK_ONE}"))
    try:
        return [read_field(field, option) for option in options or [""]]
    except MalformedError as error:
        draft.problems.append(line.saying(str(error)))
        return [None]


def _settle_spd(sets: list[_SetLines], notes: list[str]) -> None:
    """Respell each `Spd` as its own line implies, or failing that as the whole Team does."""
    in_team = meaning_of_spd(
        detail.value for each in sets for _, detail in each.details if _is_spread(detail)
    )
    for each in sets:
        for index, (line, detail) in enumerate(each.details):
            if _is_spread(detail) and has_spd(detail.value):
                meaning = meaning_of_spd([detail.value]) or in_team or _guess_spd(line, notes)
                each.details[index] = (
                    line,
                    replace(detail, value=respell_spd(detail.value, meaning)),
                )


def _guess_spd(line: PasteLine, notes: list[str]) -> str:
    """With no evidence, go by its case, as Showdown does."""
    meaning, stat = ("Spe", "Speed") if "Spd" in line.text else ("SpD", "Special Defence")
    notes.append(line.saying(f"Spd was read as {stat}. Write Spe or SpD to be sure."))
    return meaning


def _is_spread(detail: Detail) -> bool:
    return detail.field in ("evs", "ivs")
