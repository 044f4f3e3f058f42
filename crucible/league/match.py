"""One battle against one trainer, and the Challenge of five in a row with no healing between."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

from mypy_extensions import u64

from crucible.dex.moves import Move
from crucible.dex.scramble import GOLDEN, MASK, scrambled
from crucible.dex.team import Team
from crucible.dex.view import SWITCH, Ask
from crucible.engine import switching, turn
from crucible.engine.build import Build, build_of
from crucible.engine.choices import is_committed
from crucible.engine.cues import Cue
from crucible.engine.state import Battle, Battler, Plan, Side
from crucible.league.ai.trainer import TrainerAi
from crucible.league.game import bag
from crucible.league.game.actions import (
    Action,
    ItemAction,
    MoveAction,
    StayAction,
    SwitchAction,
    actions_of,
    free_switches,
    patient_state,
    require_attempted,
    require_switched,
    require_treated,
)
from crucible.league.game.cartridge import new_battle, pace_of, with_badges
from crucible.league.game.narration import MatchNarrator
from crucible.league.game.parties import TRAINERS, Trainer

Moment = Literal["turn", "replacement", "baton pass", "shift"]

_MOMENTS: dict[Ask | None, Moment] = {
    Ask.TURN: "turn",
    Ask.REPLACEMENT: "replacement",
    Ask.RECIPIENT: "baton pass",
    None: "shift",
}
_RESTORED = "Full Restore"


Ending = Literal["champion", "beaten", "turn cap"]


class Match:
    """`items` is the player's bag, which it takes from. `ai` plays the trainer's side."""

    def __init__(
        self,
        battle: Battle,
        trainer: Trainer,
        items: dict[str, int],
        *,
        shift: bool,
        seed: int,
        ai: type[TrainerAi] = TrainerAi,
    ) -> None:
        self.battle, self.trainer, self.items, self._shift = battle, trainer, items, shift
        self.names = _names([member.build for member in battle.p1.team])
        self.coming: Battler | None = None  # The trainer's next, while a free switch is on offer.
        self.foe_move: Move | None = None  # What the trainer chose for the last turn.
        self.narrator = narrator = MatchNarrator(battle, trainer.name, self.names)
        self._ai = ai(battle.p2, trainer, seed)
        self._cues: list[tuple[Battler, Cue, Move]] = []  # Since the last choice, as is the next.
        self._fielded: list[Battler] = []
        narrator.sent_out(battle.p2.active)
        narrator.sent_out(battle.p1.active)
        turn.start(battle, u64(seed))
        self._take_in()

    @property
    def moment(self) -> Moment:
        return _MOMENTS[self.battle.p1.ask]

    def actions(self) -> list[Action]:
        side = self.battle.p1
        return free_switches(side) if self.coming else actions_of(side, self.items)

    def take(self, action: Action) -> None:
        """One of `actions`. It raises HarnessError if that does not take effect."""
        battle, user = self.battle, self.battle.p1.active
        standing = battle.p1.left + battle.p2.left
        was_free = not is_committed(user)
        self._cues, self._fielded, self.foe_move = [], [], None
        if self.coming:
            self._change_over(action, self.coming)
        elif battle.p1.ask is Ask.TURN:
            self._begin_turn(action)
        else:
            assert isinstance(action, SwitchAction)
            next_up = self._ai.next_up(action.member) if battle.p2.ask else battle.p2.active
            turn.commit(battle, _code(action), SWITCH + next_up.place)
        self._play_on()

        if isinstance(action, SwitchAction):
            require_switched(action, self._fielded)
        elif isinstance(action, MoveAction) and was_free:
            was_cut_short = battle.p1.left + battle.p2.left < standing or not user.is_active()
            require_attempted(action, user, self._cues, was_cut_short)

    def _begin_turn(self, action: Action) -> None:
        """Items come before every move, and the player's item or switch before the trainer's."""
        battle, reply = self.battle, self._ai.choose()
        if isinstance(action, ItemAction):
            self._use(action)
        is_switching = isinstance(action, SwitchAction)
        if reply == turn.PASS and not is_switching:
            self._restore_the_foe()
        turn.commit(battle, _code(action), reply)
        self.foe_move = battle.p2.move if battle.p2.plan is Plan.MOVE else None
        battle.p1.pace = battle.p2.pace + 1 if is_switching else pace_of(battle.p1.active)
        if reply == turn.PASS and is_switching:
            turn.advance(battle)
            self._take_in()
            self._restore_the_foe()

    def _restore_the_foe(self) -> None:
        foe = self.battle.p2.active
        self.narrator.say("foe's item", trainer=self.trainer.name, item=_RESTORED)
        bag.treat(foe, next(bag.treatments(_RESTORED, foe)))

    def _use(self, use: ItemAction) -> None:
        before = patient_state(use, self.items)
        self.items[use.item] -= 1
        bag.treat(use.patient, use.treatment)
        require_treated(use, before, patient_state(use, self.items))
        self.narrator.say("item", item=use.item, who=self.names[use.patient.place])
        if use.treatment.hp and not use.patient.is_active():
            self.narrator.say("healed", who="It", amount=f"{use.treatment.hp} HP", causes="")
        self._take_in()

    def _change_over(self, action: Action, coming: Battler) -> None:
        self.coming = None
        if isinstance(action, SwitchAction):
            switching.replace(self.battle.p1, action.member)
        turn.commit(self.battle, turn.PASS, SWITCH + coming.place)

    def _play_on(self) -> None:
        battle = self.battle
        self._take_in()
        goes_on = True
        while goes_on:
            goes_on = turn.advance(battle)
            self._take_in()
        if not battle.is_over() and battle.p1.ask is None:
            coming = self._ai.next_up(battle.p1.active)
            if self._shift and battle.p1.has_bench():
                self.coming = coming
            else:
                self._change_over(StayAction(), coming)
                self._play_on()

    def _take_in(self) -> None:
        battle = self.battle
        cues, battle.cues = battle.cues or [], []
        self._cues += cues
        self._fielded.append(battle.p1.active)
        self._ai.watch(cues)
        self.narrator.tell(cues)


def _code(action: Action) -> int:
    """As the engine takes it."""
    if isinstance(action, MoveAction):
        return action.slot
    return SWITCH + action.member.place if isinstance(action, SwitchAction) else turn.PASS


def _names(party: Sequence[Build]) -> list[str]:
    """Two of a species are told apart by their places."""
    species = [build.pokemon.species.name for build in party]
    counts = Counter(species)
    return [name if counts[name] == 1 else f"{name} {at}" for at, name in enumerate(species, 1)]


class Challenge:
    """It stops only where the player has a choice. A battle's dice depend on the seed alone."""

    def __init__(
        self, party: Team, bag: Mapping[str, int], *, shift: bool, seed: int, ai: type[TrainerAi]
    ) -> None:
        self.won = 0
        self.ending: Ending | None = None
        self.actions: list[Action] = []
        self.news: list[str] = []  # Since the last choice, as are the next two.
        self.hp_lost = 0
        self.foe_move: Move | None = None  # The trainer's reply to it.
        self.luck: Counter[tuple[int, Cue]] = Counter()  # In the battles that are over, by side.
        self._has_chosen = False
        self._party = [with_badges(member) for member in party.members]
        self._bag, self._shift, self._seed, self._ai = dict(bag), shift, seed, ai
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
        battle, trainer = new_battle(self._party, _builds(self.won), before), TRAINERS[self.won]
        seed = scrambled((self._seed + (self.won + 1) * GOLDEN) & MASK)
        return Match(battle, trainer, self._bag, shift=self._shift, seed=seed, ai=self._ai)


@cache
def _builds(trainer: int) -> list[Build]:
    return [build_of(member) for member in TRAINERS[trainer].party]
