"""The five battles in a row, with no healing between them."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Literal

from crucible.dex.moves import Move
from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.team import Team
from crucible.engine.build import Build, build_of
from crucible.engine.cues import Cue
from crucible.engine.state import Side
from crucible.league.game.actions import Action
from crucible.league.game.cartridge import new_battle, with_badges
from crucible.league.game.match import Match
from crucible.league.game.trainers import TRAINERS

Ending = Literal["champion", "beaten", "turn cap"]


class Challenge:
    """It stops only where the player has a choice. A battle's dice depend on the seed alone."""

    def __init__(self, party: Team, bag: Mapping[str, int], *, shift: bool, seed: int) -> None:
        self.won = 0
        self.ending: Ending | None = None
        self.actions: list[Action] = []
        self.news: list[str] = []  # Since the last choice, as are the next two.
        self.hp_lost = 0
        self.foe_move: Move | None = None  # The trainer's reply to it.
        self.luck: Counter[tuple[int, Cue]] = Counter()  # In the battles that are over, by side.
        self._has_chosen = False
        self._party = [with_badges(member) for member in party.members]
        self._bag, self._shift, self._seed = dict(bag), shift, seed
        self.match = self._next_match(None)
        self._reach_a_choice()

    @property
    def max_hp(self) -> int:
        return sum(build.stats.hp for build in self._party)

    def take(self, action: Action) -> None:
        """What was lost before the first choice is put down to that one."""
        self.news, self.hp_lost = [], 0 if self._has_chosen else self.hp_lost
        self._has_chosen = True
        self.match.take(action)
        self.foe_move = self.match.foe_move
        self._reach_a_choice()

    def _reach_a_choice(self) -> None:
        while True:
            match, narrator = self.match, self.match.narrator
            self.news += narrator.lines
            self.hp_lost += narrator.hp_lost
            narrator.lines, narrator.hp_lost = [], 0
            if match.battle.is_over():
                self._end_match()
                if self.ending:
                    self.actions = []
                    return
                continue
            self.actions = match.actions()
            if len(self.actions) > 1:
                return
            match.take(self.actions[0])

    def _end_match(self) -> None:
        """If the last Pokémon of both sides fall together, the player has lost."""
        match = self.match
        self.luck += match.narrator.luck
        if match.battle.winner != 0:
            self.ending = "turn cap" if match.battle.capped else "beaten"
            self.news.append(f"You lost to {match.trainer.name}.")
            return
        self.won += 1
        self.news.append(f"You beat {match.trainer.name}.")
        if self.won == len(TRAINERS):
            self.ending = "champion"
        else:
            self.match = self._next_match(match.battle.p1)

    def _next_match(self, before: Side | None) -> Match:
        battle = new_battle(self._party, _builds(self.won), before)
        seed = scrambled((self._seed + (self.won + 1) * GOLDEN) & MASK)
        return Match(battle, TRAINERS[self.won], self._bag, shift=self._shift, seed=seed)


@cache
def _builds(trainer: int) -> list[Build]:
    return [build_of(member) for member in TRAINERS[trainer].party]
