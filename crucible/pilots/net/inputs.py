"""A View as the network's inputs."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.view import SWITCH, Ask, View
from crucible.pilots.history import History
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
        for option in range(OPTIONS):
            out.flag(self.offers(option))

    def offers(self, option: i64) -> bool:
        view = self._view
        if option < MOVES:
            return view.ask is Ask.TURN and max(view.usable, 1) >> option & 1 == 1
        place = self.action(option) - SWITCH
        return view.can_switch and place < len(view.me.team) and view.me.team[place].hp > 0

    def actions(self) -> list[int]:
        """For each option, its action, or -1 if it is not offered."""
        return [self.action(option) if self.offers(option) else -1 for option in range(OPTIONS)]

    def action(self, option: i64) -> i64:
        if option < MOVES:
            return option
        return SWITCH + _place_of(option - MOVES + 1, self._view.me.place)


def _in_row(party: Party, row: i64) -> Member:
    return party.members[_place_of(row, party.view.place)]


def _place_of(row: i64, active: i64) -> i64:
    """The active Pokémon has the first row, and the rest follow in order."""
    return active if row == 0 else row - 1 if row <= active else row
