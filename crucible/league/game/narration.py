"""What happened, in words: from the engine's cues, and from what each step changed."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from crucible.calculator.damage import DELAYED
from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Aim, Move
from crucible.engine.cues import Cue
from crucible.engine.state import Battle, Battler, Side
from crucible.league.game.phrases import (
    FORESEEN,
    PHRASES,
    STATUSES,
    WEATHERS,
    effects_on,
    stages_of,
)
from crucible.protocol.narrator import Narrator

_PHRASES = PHRASES | {
    "item": "You used {item} on {who}",
    "foe's item": "{trainer} used a {item}",
}
_AILMENTS = {Status.BURN: "its burn", Status.POISON: "poison", Status.TOXIC: "poison"}


class _Snapshot(NamedTuple):
    pokemon: Battler
    hp: int
    status: Status
    item: Item
    stages: dict[str, int]
    effects: list[str]


class MatchNarrator(Narrator):
    """Of one battle. It also counts what the player lost, and each side's luck."""

    def __init__(self, battle: Battle, trainer: str, names: list[str]) -> None:
        super().__init__(_PHRASES)
        self.hp_lost = 0
        self.luck: Counter[tuple[int, Cue]] = Counter()  # By side.
        self._battle, self._trainer, self._names = battle, trainer, names
        self._before = [_snapshot(side) for side in battle.sides]
        self._weather, self._is_mid_turn = battle.weather, False

    def name(self, pokemon: Battler) -> str:
        if pokemon.side.index == 0:
            return self._names[pokemon.place]
        return f"The foe's {pokemon.build.pokemon.species.name}"

    def tell(self, cues: list[tuple[Battler, Cue, Move]]) -> None:
        """Call it after each step of the battle, with that step's cues."""
        battle = self._battle
        for who, cue, move in cues:
            self.luck[who.side.index, cue] += 1
            if cue.name.lower() in _PHRASES:
                self.say(cue.name.lower(), who=self.name(who), move=move.name)
        if cues and cues[-1][1] is Cue.USED and _came_to_nothing(cues[-1][0], cues[-1][2]):
            self.say("no effect")
        now = [_snapshot(side) for side in battle.sides]
        is_turns_end = self._is_mid_turn and not battle.residual_due
        for before, after in zip(self._before, now, strict=True):
            if before != after:
                causes = _causes(before, after, battle.weather) if is_turns_end else ""
                self._changes(before, after, causes)
        if battle.weather is not self._weather:
            began = WEATHERS.get(battle.weather)
            self.say("weather" if began else "weather ended", weather=began)
        self._before, self._weather, self._is_mid_turn = now, battle.weather, battle.residual_due

    def sent_out(self, pokemon: Battler) -> None:
        announced = ", with Intimidate" if pokemon.ability is Ability.INTIMIDATE else ""
        if pokemon.side.index == 0:
            self.say("came in", who=self.name(pokemon), announced=announced)
        else:
            self.say(
                "sent out", trainer=self._trainer, who=pokemon.species.name, announced=announced
            )

    def _changes(self, before: _Snapshot, after: _Snapshot, causes: str) -> None:
        pokemon, say = after.pokemon, partial(self.say, who=self.name(after.pokemon))
        if pokemon is not before.pokemon:
            self.sent_out(pokemon)
            return
        if before.item is not after.item and before.item is not Item.NONE:
            say("item lost", item=before.item.value)
        if change := after.hp - before.hp:
            amount = f"{abs(change)} HP"
            if pokemon.side.index == 1:
                amount = f"{percent(abs(change), pokemon.max_hp)}%"
            elif change < 0:
                self.hp_lost -= change
            say("hurt" if change < 0 else "healed", amount=amount, causes=causes)
        if not after.hp:
            if before.hp:
                say("fainted")
            return
        if after.status is not before.status:
            gained = STATUSES.get(after.status)
            say("status" if gained else "cured", status=gained or STATUSES[before.status])
        for stat in {**before.stages, **after.stages}:
            if (stage := after.stages.get(stat, 0)) != before.stages.get(stat, 0):
                say("stage", stat=stat, stage=stage)
        for new in (each for each in after.effects if each not in before.effects):
            say("effect", effect=new)
        for old in (each for each in before.effects if each not in after.effects):
            say("effect ended", effect=old)


def _snapshot(side: Side) -> _Snapshot:
    active = side.active
    return _Snapshot(
        active, active.hp, active.status, active.item, stages_of(active), effects_on(side)
    )


def _causes(before: _Snapshot, after: _Snapshot, weather: Weather) -> str:
    """Of a loss at the end of a turn, which is one step of the battle."""
    causes = [
        before.pokemon.is_hurt_by(weather) and WEATHERS[weather],
        _AILMENTS.get(before.status),
        *(effect for effect in ("Leech Seed", "Curse") if effect in before.effects),
        before.pokemon.volatiles.bound_turns and "a trap",
        FORESEEN in before.effects and FORESEEN not in after.effects and FORESEEN,
    ]
    named = [cause for cause in causes if isinstance(cause, str) and after.hp < before.hp]
    return f" to {' and '.join(named)}" if named else " at the end of the turn"


def _came_to_nothing(user: Battler, move: Move) -> bool:
    """Of a move that was used, and neither landed nor was stopped."""
    is_waiting = user.volatiles.charged or move.name in DELAYED
    return move.aim is Aim.FOE and not is_waiting and move.name != "Curse"
