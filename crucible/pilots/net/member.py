"""What the inputs say of one Pokémon: what it is, what it has done, and how it would fare."""

from typing import Final

from mypy_extensions import i64

from crucible.pilots.history import PokemonHistory
from crucible.pilots.net import traits
from crucible.pilots.rules.board import Piece
from crucible.pilots.rules.fight import Fighter
from crucible.pilots.rules.purpose import Purpose, purpose_of

WINS: Final = 0.05  # The least edge in a fight that counts as winning it.
_LOW_PP: Final = 8


class Member:
    """Most of the inputs' time goes in waiting for memory, so this keeps what they need at hand."""

    def __init__(self, piece: Piece, deeds: PokemonHistory) -> None:
        self.piece: Final = piece
        self.deeds: Final = deeds
        self.traits = traits.of_pokemon(piece.profile)
        self._profile = piece.profile
        self.moves_shown: i64 = 0
        self.lack_of_healing = 0.0  # How near it is to running out of PP for that,
        self.lack_of_attacks = 0.0  # and for an attack.
        self._counted_at: i64 = -1  # Its history's `changes`, when those were worked out.

        # Against each of the other side's Pokémon, as they all stand.
        self.fights: i64 = 0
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
        self.edge_on_active = 0.0
        self.edge_on_answer = 0.0  # Of one of ours.
        self.beaten_by: i64 = -1  # A place.

    def update(self) -> None:
        """Take in what has changed, and forget its fights."""
        piece = self.piece
        if piece.profile is not self._profile:
            self._profile, self.traits = piece.profile, traits.of_pokemon(piece.profile)
            self._counted_at = -1
        if piece.is_active() or self._counted_at != self.deeds.changes:
            self._count_pp()
            self._counted_at = -1 if piece.is_active() else self.deeds.changes
        self.fights = self.wins = self.losses = self.outspeeds = self.kos = 0
        self.revenge_kos = self.revenged = self.sole_wins = 0
        self.edge = self.dealt = self.taken = self.most_taken = 0.0
        self.best_edge = self.worst_edge = self.trapping_edge = self.trapped_edge = 0.0

    def add_fight(self, own: Fighter, other: Fighter, edge: float, opponent: Piece) -> None:
        dealt, taken = own.hit(), other.hit()
        self.best_edge = max(self.best_edge, edge) if self.fights > 0 else edge
        self.worst_edge = min(self.worst_edge, edge) if self.fights > 0 else edge
        self.fights += 1
        self.edge += edge
        self.dealt += min(dealt, 1.0)
        self.taken += min(taken, 1.0)
        self.most_taken = max(self.most_taken, taken)
        self.outspeeds += i64(own.speed > other.speed)
        self.kos += i64(dealt >= other.hp)
        self.revenge_kos += i64(dealt >= other.hp and own.speed > other.speed)
        self.revenged += i64(taken >= own.hp and other.speed > own.speed)
        self.wins += i64(edge > WINS)
        if edge < -WINS:
            self.losses += 1
            self.beaten_by = opponent.place
        if opponent.is_active():
            self.edge_on_active = edge

    def pp_left(self, slot: i64) -> i64:
        """As a request gave it, or else by counting."""
        seen = self.piece.seen
        if slot < len(seen.pp):
            return seen.pp[slot]
        move = seen.moves[slot]
        return max(move.max_pp - self.deeds.spent.get(move.plain, 0), 0)

    def _count_pp(self) -> None:
        moves = self.piece.seen.moves
        self.moves_shown = len(self.deeds.moves)
        self.lack_of_healing = self.lack_of_attacks = 0.0
        for slot in range(len(moves)):
            lack = 1.0 - float(self.pp_left(slot)) / float(_LOW_PP)
            if lack > 0.0:
                purpose = purpose_of(moves[slot])
                if purpose in (Purpose.RECOVER, Purpose.REST, Purpose.WISH):
                    self.lack_of_healing = max(self.lack_of_healing, lack)
                elif purpose is Purpose.ATTACK:
                    self.lack_of_attacks = max(self.lack_of_attacks, lack)
