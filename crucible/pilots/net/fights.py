"""How one Pokémon would fare against each of the other side's, one on one, as they all stand."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from crucible.pilots.net.layout import Writer
from crucible.pilots.rules.board import Piece, traps
from crucible.pilots.rules.fight import Fighter, fight
from crucible.pilots.rules.matchup import Matchup

_WINS: Final = 0.05  # The least edge in a fight that counts as winning it.


@mypyc_attr(acyclic=True)
class Fights:
    def __init__(self) -> None:
        self.count: i64 = 0
        self.wins: i64 = 0
        self.losses: i64 = 0
        self.outspeeds: i64 = 0
        self.kos: i64 = 0
        self.revenge_kos: i64 = 0  # It is faster, and one hit is enough.
        self.revenged: i64 = 0
        self.sole_wins: i64 = 0  # Against a foe that no teammate beats.
        self.edge = 0.0  # Summed, as are the next two.
        self.dealt = 0.0
        self.taken = 0.0
        self.best_edge = 0.0
        self.worst_edge = 0.0
        self.most_taken = 0.0
        self.trapping_edge = 0.0  # The best against a foe that it traps,
        self.trapped_edge = 0.0  # and the worst against one that traps it.
        self.beaten_by: i64 = -1  # A place.

        self.edge_on_active = 0.0
        self.dealt_to_active = 0.0
        self.taken_from_active = 0.0
        self.outspeeds_active = False

    def clear(self) -> None:
        self.count = self.wins = self.losses = self.outspeeds = self.kos = 0
        self.revenge_kos = self.revenged = self.sole_wins = 0
        self.edge = self.dealt = self.taken = self.most_taken = 0.0
        self.best_edge = self.worst_edge = self.trapping_edge = self.trapped_edge = 0.0
        self.edge_on_active = self.dealt_to_active = self.taken_from_active = 0.0
        self.outspeeds_active = False

    def add(self, own: Fighter, other: Fighter, edge: float, opponent: Piece) -> None:
        dealt, taken = own.hit(), other.hit()
        self.best_edge = max(self.best_edge, edge) if self.count > 0 else edge
        self.worst_edge = min(self.worst_edge, edge) if self.count > 0 else edge
        self.count += 1
        self.edge += edge
        self.dealt += min(dealt, 1.0)
        self.taken += min(taken, 1.0)
        self.most_taken = max(self.most_taken, taken)
        self.outspeeds += i64(own.speed > other.speed)
        self.kos += i64(dealt >= other.hp)
        self.revenge_kos += i64(dealt >= other.hp and own.speed > other.speed)
        self.revenged += i64(taken >= own.hp and other.speed > own.speed)
        self.wins += i64(edge > _WINS)
        if edge < -_WINS:
            self.losses += 1
            self.beaten_by = opponent.place
        if opponent.is_active():
            self.edge_on_active, self.outspeeds_active = edge, own.speed > other.speed
            self.dealt_to_active, self.taken_from_active = dealt, taken

    def write(self, out: Writer) -> None:
        each = 1.0 / float(max(self.count, 1))
        out.put(each * float(self.wins))
        out.put(each * float(self.losses))
        out.flag(self.losses == 0)
        out.count(self.sole_wins, 2)
        out.put(each * float(self.outspeeds))
        out.put(each * float(self.kos))
        out.put(each * float(self.revenge_kos))
        out.count(self.revenged, 2)
        out.put(each * self.edge)
        out.put(0.6 * self.best_edge)
        out.put(0.6 * self.worst_edge)
        out.put(each * self.dealt)
        out.put(each * self.taken)
        out.put(self.most_taken)
        out.put(self.trapping_edge)
        out.put(self.trapped_edge)


def add_fight(matchup: Matchup, ours: Fights, theirs: Fights) -> float:
    """Of the two that it has set face to face. Returns our edge."""
    me, foe = matchup.me_before, matchup.foe_before
    edge = fight(me, foe)
    ours.add(me, foe, edge, matchup.theirs)
    theirs.add(foe, me, -edge, matchup.mine)
    if traps(matchup.mine.now, matchup.theirs.now):
        ours.trapping_edge = max(ours.trapping_edge, edge)
        theirs.trapped_edge = min(theirs.trapped_edge, -edge)
    if traps(matchup.theirs.now, matchup.mine.now):
        theirs.trapping_edge = max(theirs.trapping_edge, -edge)
        ours.trapped_edge = min(ours.trapped_edge, edge)
    return edge


def credit_sole_wins(first: list[Fights], second: list[Fights]) -> None:
    """Once every fight is added. Each list has one side's, by place."""
    for fights in first:
        if fights.losses == 1:
            second[fights.beaten_by].sole_wins += 1
    for fights in second:
        if fights.losses == 1:
            first[fights.beaten_by].sole_wins += 1
