"""One battle against one trainer, played from each of the player's choices to the next."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from mypy_extensions import u64

from crucible.dex.moves import Move
from crucible.dex.view import SWITCH, Ask
from crucible.engine import switching, turn
from crucible.engine.build import Build
from crucible.engine.choices import is_committed
from crucible.engine.cues import Cue
from crucible.engine.state import Battle, Battler, Plan
from crucible.league.ai.mind import Mind
from crucible.league.game import audit, bag
from crucible.league.game.actions import (
    Action,
    ItemAction,
    MoveAction,
    StayAction,
    SwitchAction,
    actions_of,
    free_switches,
)
from crucible.league.game.cartridge import pace_of
from crucible.league.game.narration import MatchNarrator
from crucible.league.game.trainers import Trainer

Moment = Literal["turn", "replacement", "baton pass", "shift"]

_MOMENTS: dict[Ask | None, Moment] = {
    Ask.TURN: "turn",
    Ask.REPLACEMENT: "replacement",
    Ask.RECIPIENT: "baton pass",
    None: "shift",
}
_RESTORED = "Full Restore"


class Match:
    """`items` is the player's bag, which it takes from."""

    def __init__(
        self, battle: Battle, trainer: Trainer, items: dict[str, int], *, shift: bool, seed: int
    ) -> None:
        self.battle, self.trainer, self.items, self._shift = battle, trainer, items, shift
        self.names = _names([member.build for member in battle.p1.team])
        self.coming: Battler | None = None  # The trainer's next, while a free switch is on offer.
        self.foe_move: Move | None = None  # What the trainer chose for the last turn.
        self.narrator = narrator = MatchNarrator(battle, trainer.name, self.names)
        self._mind = Mind(battle.p2, trainer, seed)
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
            next_up = self._mind.next_up(action.member) if battle.p2.ask else battle.p2.active
            turn.commit(battle, _code(action), SWITCH + next_up.place)
        self._play_on()

        if isinstance(action, SwitchAction):
            audit.require_switched(action, self._fielded)
        elif isinstance(action, MoveAction) and was_free:
            was_cut_short = battle.p1.left + battle.p2.left < standing or not user.is_active()
            audit.require_attempted(action, user, self._cues, was_cut_short)

    def _begin_turn(self, action: Action) -> None:
        """Items come before every move, and the player's item or switch before the trainer's."""
        battle, reply = self.battle, self._mind.choose()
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
        before = audit.chart_of(use, self.items)
        self.items[use.item] -= 1
        bag.treat(use.patient, use.treatment)
        audit.require_treated(use, before, audit.chart_of(use, self.items))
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
            coming = self._mind.next_up(battle.p1.active)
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
        self._mind.watch(cues)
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
