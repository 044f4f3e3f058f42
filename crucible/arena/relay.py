"""A Decider's stand-in in a worker, on either arena."""

import random

from crucible.arena.briefing.offers import offers_in
from crucible.arena.briefing.recap import Recap
from crucible.arena.briefing.state import state_of
from crucible.arena.question import Question
from crucible.dex.view import View
from crucible.pilots.rules.board import Board
from crucible.pilots.rules.weights import TUNED
from crucible.util.processes import Parent


class Relay:
    """For one side of one battle. It puts each choice that is not forced to the parent."""

    def __init__(self, view: View, seat: int) -> None:
        self._seat = seat
        self._board, self._recap = Board(view, TUNED), Recap(view)
        self._draws = random.Random(view.seed)

    def choose(self) -> int:
        board = self._board
        board.update()
        offers = offers_in(board)
        if len(offers) == 1:
            return offers[0].action
        self._draws.shuffle(offers)  # Models favour some places in a list.
        state, pokemon = state_of(board, self._recap.news()), board.view.me.active.species.name
        return int(
            Parent.ask(Question(self._seat, self._draws.getrandbits(60), state, pokemon, offers))
        )
