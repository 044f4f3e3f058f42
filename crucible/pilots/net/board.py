"""The Board of `rules`, with each foe as the Belief has it."""

from typing import Final

from crucible.dex.view import View
from crucible.pilots.rules.board import Board, Piece
from crucible.pilots.rules.weights import TUNED
from crucible.sets.belief.beliefs import Beliefs
from crucible.sets.belief.history import History


class BeliefBoard(Board):
    def __init__(self, view: View, history: History) -> None:
        super().__init__(view, TUNED)
        self.beliefs: Final = Beliefs(view, history, looks_back=False)
        self._history: Final = history

    def update(self) -> None:
        self._history.follow(self.view.chronicle)
        self.beliefs.update()
        super().update()

    def study(self, foe: Piece) -> bool:
        belief = self.beliefs.of(foe.place)
        foe.attack, foe.sp_attack, foe.speed = belief.attack, belief.sp_attack, belief.speed
        foe.defense, foe.sp_defense = belief.defense, belief.sp_defense
        if belief.profile is foe.profile:
            return False
        foe.take_for(belief.profile)
        return True
