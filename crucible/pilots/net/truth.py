"""The critic's own inputs: how each Pokémon would fare against the other Team as it truly is."""

from typing import Final

from crucible.pilots.net.fights import Fights, add_fight, credit_sole_wins
from crucible.pilots.net.inputs import Inputs, place_in_row
from crucible.pilots.net.layout import TEAM, TRUTH_WIDTH, Writer
from crucible.pilots.rules.board import Board


class Truth:
    """For any number of battles, in turn."""

    def __init__(self, battles: int) -> None:
        self.out: Final = Writer(battles * 2 * TEAM * TRUTH_WIDTH)
        self._ours: Final = [Fights() for _ in range(TEAM)]
        self._theirs: Final = [Fights() for _ in range(TEAM)]

    def write(self, first: Inputs, second: Inputs) -> None:
        """Of one battle, whose two sides have just written their own inputs."""
        ours, theirs = first.situation.board, second.situation.board
        matchup = first.situation.matchup
        for place in range(TEAM):
            self._ours[place].clear()
            self._theirs[place].clear()
        for mine in ours.mine:
            if mine.hp > 0.0:
                for foe in theirs.mine:
                    if foe.hp > 0.0:
                        matchup.face(mine, foe)
                        add_fight(matchup, self._ours[mine.place], self._theirs[foe.place])
        credit_sole_wins(self._ours, self._theirs)
        self._write_side(ours, self._ours)
        self._write_side(theirs, self._theirs)

    def _write_side(self, board: Board, team: list[Fights]) -> None:
        out, start = self.out, self.out.at
        for row in range(TEAM):
            fights = team[place_in_row(row, board.view.me.place)]
            if fights.count > 0:
                fights.write(out)
                out.put(0.6 * fights.edge_on_active)
                out.put(fights.dealt_to_active)
                out.put(fights.taken_from_active)
                out.flag(fights.outspeeds_active)
            out.move_to(start + (row + 1) * TRUTH_WIDTH)
