"""What the inputs say of one Pokémon: what it is, what it has done, and how it would fare."""

from typing import Final

from mypy_extensions import i64

from crucible.dex.purpose import Purpose, purpose_of
from crucible.pilots.net import traits
from crucible.pilots.net.fights import Fights
from crucible.pilots.rules.board import Piece
from crucible.sets.belief.history import PokemonHistory

_LOW_PP: Final = 8


class Member:
    """Most of the inputs' time goes in waiting for memory, so this keeps what they need at hand."""

    def __init__(self, piece: Piece, deeds: PokemonHistory) -> None:
        self.piece: Final = piece
        self.deeds: Final = deeds
        self.fights: Final = Fights()
        self.traits = traits.of_pokemon(piece.profile)
        self._profile = piece.profile
        self.moves_shown: i64 = 0
        self.lack_of_healing = 0.0  # How near it is to running out of PP for that,
        self.lack_of_attacks = 0.0  # and for an attack.
        self._counted_at: i64 = -1  # Its history's `changes`, when those were worked out.
        self.edge_on_answer = 0.0  # Of one of ours.

    def update(self) -> None:
        """Take in what has changed."""
        piece = self.piece
        if piece.profile is not self._profile:
            self._profile, self.traits = piece.profile, traits.of_pokemon(piece.profile)
            self._counted_at = -1
        if piece.is_active() or self._counted_at != self.deeds.changes:
            self._count_pp()
            self._counted_at = -1 if piece.is_active() else self.deeds.changes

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
