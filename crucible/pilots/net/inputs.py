"""A View as the network's inputs."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.view import SWITCH, Ask, View
from crucible.pilots.net.field import write_field
from crucible.pilots.net.layout import (
    FIELD_AT,
    MOVES,
    MOVES_AT,
    OPTIONS,
    OPTIONS_AT,
    POKEMON_WIDTH,
    TEAM,
    Writer,
)
from crucible.pilots.net.member import Member
from crucible.pilots.net.moves import MoveRows
from crucible.pilots.net.pokemon import write_ours, write_theirs
from crucible.pilots.net.situation import Party, Situation
from crucible.sets.belief.history import History


class Inputs:
    """For one side of one battle."""

    def __init__(self, view: View, history: History | None = None) -> None:
        self._view: Final = view
        self.situation: Final = Situation(view, history or History())
        self._moves: Final = MoveRows(self.situation)

    def write(self, out: Writer) -> None:
        """The View as it now is, in the next `WIDTH` bytes."""
        situation, start = self.situation, out.at
        situation.update()
        for row in range(len(situation.ours.members)):
            member = _in_row(situation.ours, row)
            if member.piece.hp > 0.0:
                out.move_to(start + row * POKEMON_WIDTH)
                write_ours(situation, member, out)
        for row in range(len(situation.theirs.members)):
            member = _in_row(situation.theirs, row)
            if member.piece.hp > 0.0:
                out.move_to(start + (TEAM + row) * POKEMON_WIDTH)
                write_theirs(situation, member, out)
        out.move_to(start + MOVES_AT)
        self._moves.write(out)
        out.move_to(start + FIELD_AT)
        write_field(situation, out)
        out.move_to(start + OPTIONS_AT)
        offered = self.offered()
        for option in range(OPTIONS):
            out.flag(offered >> option & 1 == 1)

    def offered(self) -> i64:
        """A bit for each option that may be chosen."""
        view = self._view
        bits: i64 = max(view.usable, 1) if view.ask is Ask.TURN else 0
        if view.can_switch:
            team = view.me.team
            for row in range(1, len(team)):
                bits |= i64(team[place_in_row(row, view.me.place)].hp > 0) << (MOVES + row - 1)
        return bits

    def actions(self) -> list[int]:
        """For each option, its action, or -1 if it is not offered."""
        offered = self.offered()
        return [self.action(each) if offered >> each & 1 else -1 for each in range(OPTIONS)]

    def action(self, option: i64) -> i64:
        if option < MOVES:
            return option
        return SWITCH + place_in_row(option - MOVES + 1, self._view.me.place)


def _in_row(party: Party, row: i64) -> Member:
    return party.members[place_in_row(row, party.view.place)]


def place_in_row(row: i64, active: i64) -> i64:
    """The active Pokémon has the first row, and the rest follow in order."""
    return active if row == 0 else row - 1 if row <= active else row
