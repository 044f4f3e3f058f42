"""Which lines of an export belong to which set, and which are only prose around them.

Blank lines are too often lost or doubled to mark where a set starts, so what the lines say
decides. In doubt a line is a problem: skipping part of a set would rank the wrong Team.
"""

from dataclasses import dataclass, field
from itertools import pairwise

from crucible.dex.team import MOVE_SLOTS, TEAM_SIZE
from crucible.teams import spelling
from crucible.teams.grammar import (
    Detail,
    Head,
    as_detail,
    as_head,
    is_comment,
    is_move,
    is_sentence,
    likely_fix,
)
from crucible.teams.reading import PasteLine


@dataclass
class SetLines:
    first: PasteLine
    head: Head
    details: list[tuple[PasteLine, Detail]] = field(default_factory=list)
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


class Layout:
    """Puts each line of one Team in `sets`, `problems` or `skipped`."""

    def __init__(self, lines: list[PasteLine]) -> None:
        self.sets: list[SetLines] = []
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
            self.sets.append(SetLines(line, head))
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

    def _place_stray(self, line: PasteLine, current: SetLines, more_follows: bool) -> None:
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
