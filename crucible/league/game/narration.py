"""What happened, in words: from the engine's cues, and from what each step changed."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.items import Item
from crucible.dex.moves import Aim, Move
from crucible.engine.cues import Cue
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.volatiles import NOBODY

STATUSES = {
    Status.BURN: "burned",
    Status.FREEZE: "frozen",
    Status.PARALYSIS: "paralysed",
    Status.POISON: "poisoned",
    Status.TOXIC: "badly poisoned",
    Status.SLEEP: "asleep",
}
WEATHERS = {Weather.HAIL: "hail", Weather.RAIN: "rain", Weather.SAND: "sand", Weather.SUN: "sun"}
STATS = {
    "attack": "Attack",
    "defense": "Defense",
    "sp_attack": "Sp. Atk",
    "sp_defense": "Sp. Def",
    "speed": "Speed",
    "accuracy": "accuracy",
    "evasion": "evasion",
}

_CUES = {
    Cue.USED: "{who} used {move}.",
    Cue.CRITICAL: "A critical hit.",
    Cue.MISSED: "It missed.",
    Cue.OUT_OF_REACH: "Its target was out of reach.",
    Cue.PROTECTED: "Its target protected itself.",
    Cue.RECHARGING: "{who} had to recharge.",
    Cue.ASLEEP: "{who} slept on.",
    Cue.FROZEN: "{who} stayed frozen.",
    Cue.LOAFING: "{who} loafed around.",
    Cue.FLINCHED: "{who} flinched.",
    Cue.FORBIDDEN: "{who} could no longer use {move}.",
    Cue.CONFUSED: "{who} hurt itself in confusion.",
    Cue.INFATUATED: "{who} was too infatuated to move.",
    Cue.PARALYSED: "{who} was fully paralysed.",
}
_AILMENTS = {Status.BURN: "its burn", Status.POISON: "poison", Status.TOXIC: "poison"}
_FORESEEN = "a foreseen attack"
DELAYED = ("Future Sight", "Doom Desire")


class _Glimpse(NamedTuple):
    pokemon: Battler
    hp: int
    status: Status
    item: Item
    stages: dict[str, int]
    effects: list[str]


def stages_of(pokemon: Battler) -> dict[str, int]:
    boosts = pokemon.boosts
    if boosts.is_clear():
        return {}
    return {name: stage for stat, name in STATS.items() if (stage := getattr(boosts, stat))}


def effects_on(side: Side) -> list[str]:
    """Those that the game announces, on the active Pokémon or on its side."""
    has = side.volatiles
    effects = (
        has.confusion and "confusion",
        has.attracted_to != NOBODY and "infatuation",
        has.seeded and "Leech Seed",
        has.cursed and "Curse",
        has.tormented and "Torment",
        has.encore and "Encore",
        has.disabled and "Disable",
        has.taunt_turns and "Taunt",
        has.yawn_turns and "Yawn",
        has.perish_turns and "Perish Song",
        has.substitute and "Substitute",
        has.focus_energy and "Focus Energy",
        has.imprisoning and "Imprison",
        has.grudge and "Grudge",
        has.charge and "Charge",
        has.lock_on_turns and "sure aim",
        has.rooted and "Ingrain",
        (has.held or has.bound_turns) and "a trap",
        side.reflect and "Reflect",
        side.light_screen and "Light Screen",
        side.safeguard and "Safeguard",
        side.mist and "Mist",
        side.spikes and "Spikes",
        side.doom_turns and _FORESEEN,
    )
    return [effect for effect in effects if isinstance(effect, str)]


class Narrator:
    """Of one battle. It also counts what the player lost, and each side's luck."""

    def __init__(self, battle: Battle, trainer: str, names: list[str]) -> None:
        self.lines: list[str] = []
        self.hp_lost = 0
        self.luck: Counter[tuple[int, Cue]] = Counter()  # By side.
        self._battle, self._trainer, self._names = battle, trainer, names
        self._before = [_glimpse(side) for side in battle.sides]
        self._weather, self._is_mid_turn = battle.weather, False

    def name(self, pokemon: Battler) -> str:
        if pokemon.side.index == 0:
            return self._names[pokemon.place]
        return f"The foe's {pokemon.build.pokemon.species.name}"

    def tell(self, cues: list[tuple[Battler, Cue, Move]]) -> None:
        """Call it after each step of the battle, with that step's cues."""
        lines, battle = self.lines, self._battle
        for who, cue, move in cues:
            self.luck[who.side.index, cue] += 1
            if cue in _CUES:
                lines.append(_CUES[cue].format(who=self.name(who), move=move.name))
        if cues and cues[-1][1] is Cue.USED and _came_to_nothing(cues[-1][0], cues[-1][2]):
            lines.append("It had no effect.")
        now = [_glimpse(side) for side in battle.sides]
        is_turns_end = self._is_mid_turn and not battle.residual_due
        for before, after in zip(self._before, now, strict=True):
            if before != after:
                causes = _causes(before, after, battle.weather) if is_turns_end else ""
                lines += self._changes(before, after, causes)
        if battle.weather is not self._weather:
            began = WEATHERS.get(battle.weather)
            lines.append(f"The weather is now {began}." if began else "The weather cleared.")
        self._before, self._weather, self._is_mid_turn = now, battle.weather, battle.residual_due

    def sent_out(self, pokemon: Battler) -> str:
        announced = ", with Intimidate" * (pokemon.ability is Ability.INTIMIDATE)
        if pokemon.side.index == 0:
            return f"{self.name(pokemon)} came in{announced}."
        return f"{self._trainer} sent out {pokemon.species.name}{announced}."

    def _changes(self, before: _Glimpse, after: _Glimpse, causes: str) -> Iterator[str]:
        pokemon, who = after.pokemon, self.name(after.pokemon)
        if pokemon is not before.pokemon:
            yield self.sent_out(pokemon)
            return
        if before.item is not after.item and before.item is not Item.NONE:
            yield f"{who} no longer has its {before.item.value}."
        if change := after.hp - before.hp:
            amount = f"{abs(change)} HP"
            if pokemon.side.index == 1:
                amount = f"{percent(abs(change), pokemon.max_hp)}%"
            elif change < 0:
                self.hp_lost -= change
            yield f"{who} {'lost' if change < 0 else 'regained'} {amount}{causes}."
        if not after.hp:
            yield from [f"{who} fainted."] * bool(before.hp)
            return
        if after.status is not before.status:
            gained = STATUSES.get(after.status)
            yield f"{who} is {gained or 'no longer ' + STATUSES[before.status]}."
        for stat in {**before.stages, **after.stages}:
            if (stage := after.stages.get(stat, 0)) != before.stages.get(stat, 0):
                yield f"{who}'s {stat} is now {stage:+}."
        yield from (f"{who} is under {new}." for new in after.effects if new not in before.effects)
        ended = (old for old in before.effects if old not in after.effects)
        yield from (f"{who} is no longer under {old}." for old in ended)


def _glimpse(side: Side) -> _Glimpse:
    active = side.active
    return _Glimpse(
        active, active.hp, active.status, active.item, stages_of(active), effects_on(side)
    )


def _causes(before: _Glimpse, after: _Glimpse, weather: Weather) -> str:
    """Of a loss at the end of a turn, which is one step of the battle."""
    causes = [
        before.pokemon.is_hurt_by(weather) and WEATHERS[weather],
        _AILMENTS.get(before.status),
        *(effect for effect in ("Leech Seed", "Curse") if effect in before.effects),
        before.pokemon.volatiles.bound_turns and "a trap",
        _FORESEEN in before.effects and _FORESEEN not in after.effects and _FORESEEN,
    ]
    named = [cause for cause in causes if isinstance(cause, str) and after.hp < before.hp]
    return f" to {' and '.join(named)}" if named else " at the end of the turn"


def _came_to_nothing(user: Battler, move: Move) -> bool:
    """Of a move that was used, and neither landed nor was stopped."""
    is_waiting = user.volatiles.charged or move.name in DELAYED
    return move.aim is Aim.FOE and not is_waiting and move.name != "Curse"
