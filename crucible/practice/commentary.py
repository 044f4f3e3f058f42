"""A practice game in words, with only what Showdown would show the player."""

from functools import partial
from typing import NamedTuple

from crucible.dex.abilities import Ability
from crucible.dex.chronicle import UNMEASURED, Act, percent
from crucible.dex.conditions import Status, Weather
from crucible.dex.damage import effectiveness, is_rolled
from crucible.dex.items import Item
from crucible.dex.moves import Aim, Move, move_named
from crucible.dex.view import SWITCH
from crucible.engine.cues import Cue
from crucible.engine.state import Battle, Battler, Side
from crucible.engine.turn import FOCUS_PUNCH
from crucible.protocol.cues import PHRASES, STATUSES, WEATHERS, effects_on, stages_of
from crucible.protocol.narrator import Narrator
from crucible.util.text import listed

_CURSE, _PURSUIT = move_named("Curse"), move_named("Pursuit")

_PHRASES = PHRASES | {
    "out": "{who} is out",
    "hit": "{who} went from {before}% to {after}%",
    "strong": "It was super effective",
    "weak": "It was not very effective",
    "hp": "{who} ends at {hp}%{causes}",
    "charging": "It is getting ready",
    "unfocused": "It lost its focus",
    "item gained": "{who} now has {item}",
    "copied": "{who} copied {what}",
    "spikes": "Spikes on {side} side: {layers}",
}


class _Condition(NamedTuple):
    hp: int
    status: Status
    item: Item
    copied: str  # By Transform or Trace.


class Commentary(Narrator):
    """Of one step. Make it before the step, and call `tell` afterwards."""

    def __init__(self, battle: Battle, side: int) -> None:
        super().__init__(_PHRASES)
        self._battle, self._side, self._weather = battle, side, battle.weather
        self._turn, self._acts = battle.turn, len(battle.chronicle.acts)
        self._entered: set[Battler] = set()
        self._before = {member: _condition(member) for own in battle.sides for member in own.team}
        self._hp = {member: each.hp for member, each in self._before.items()}  # As last told.
        self._out = [own.active for own in battle.sides]
        self._stages = {own.active: stages_of(own.active) for own in battle.sides}
        self._effects = {own.active: effects_on(own) for own in battle.sides}
        self._spikes = [own.spikes for own in battle.sides]
        battle.cues = []

    def leads(self) -> list[str]:
        for own in self._battle.sides:
            self.say("out", who=self._name(own.active))
        self._stages, self._weather = {}, Weather.NONE
        for own in self._battle.sides:
            self._effects_on(own.active)
        self._tell_of_weather()
        return self.lines

    def tell(self, actions: tuple[int, int]) -> list[str]:
        battle, acts = self._battle, self._battle.chronicle.acts[self._acts :]
        for own, action in zip(battle.sides, actions, strict=True):
            entering = own.team[action - SWITCH] if action >= SWITCH else None
            is_pursued = any(act.move is _PURSUIT and not act.target.is_new for act in acts)
            if entering and entering.shown.order >= 0 and not is_pursued:
                self._came_in(entering)
        for who, cue, move in battle.cues or ():
            self._cue(who, cue, move, acts)
        for own in battle.sides:
            self._came_in(own.active)  # By Roar, or after Pursuit.
        self._tell_of_weather()
        for own in battle.sides:
            for member in own.team:
                self._changes(member)
            self._effects_on(own.active)
            if own.spikes != self._spikes[own.index]:
                side = "your" if own.index == self._side else "the foe's"
                self.say("spikes", side=side, layers=own.spikes or "none")
        return self.lines

    def _tell_of_weather(self) -> None:
        if self._battle.weather is not self._weather:
            began = WEATHERS.get(self._battle.weather)
            self.say("weather" if began else "weather ended", weather=began)

    def _name(self, member: Battler) -> str:
        whose = "your" if member.side.index == self._side else "the foe's"
        return f"{whose} {member.build.pokemon.species.name}"

    def _came_in(self, member: Battler) -> None:
        if self._out[member.side.index] is not member:
            self._out[member.side.index] = member
            self._entered.add(member)
            announced = ", with Intimidate" if member.ability is Ability.INTIMIDATE else ""
            self.say("came in", who=self._name(member), announced=announced)

    def _cue(self, who: Battler, cue: Cue, move: Move, acts: list[Act]) -> None:
        if cue.name.lower() in PHRASES and cue is not Cue.CRITICAL:  # That is told with its hit.
            self.say(cue.name.lower(), who=self._name(who), move=move.name)
        if cue is Cue.USED and move.aim is Aim.FOE:
            self._tell_if_idle(who, move)
        if cue is not Cue.LANDED:
            return
        if (who, Cue.CRITICAL) in ((user, each) for user, each, _ in self._battle.cues or ()):
            self.say("critical")
        for act in acts:
            if act.side == who.side.index and act.hp_left != UNMEASURED:
                self._hit(act, move, who.side.foe)

    def _hit(self, act: Act, move: Move, side: Side) -> None:
        target = next(one for one in side.team if one.build.pokemon.species is act.target.species)
        if is_rolled(move) and (factor := effectiveness(move.type, target)) != 1:
            self.say("strong" if factor > 1 else "weak")
        self._hp[target] = act.hp_left
        self.say("hit", who=self._name(target), before=act.target.hp, after=act.hp_left)

    def _tell_if_idle(self, who: Battler, move: Move) -> None:
        """Of a move at the foe that neither landed nor was stopped."""
        own = [(cue, used) for user, cue, used in self._battle.cues or () if user is who]
        if own[-1] != (Cue.USED, move) or move is _CURSE or who.side.foe.doom is move:
            return
        self.say(
            "charging" if move.charges else "unfocused" if move is FOCUS_PUNCH else "no effect"
        )

    def _changes(self, member: Battler) -> None:
        before, after = self._before[member], _condition(member)
        say = partial(self.say, who=self._name(member))
        if member.shown.order < 0:
            return
        if before.item is not after.item and before.item is not Item.NONE:
            say("item lost", item=before.item.value)
        if before.item is not after.item and after.item is not Item.NONE:
            say("item gained", item=after.item.value)
        if after.copied not in ("", before.copied):
            say("copied", what=after.copied)
        if before.hp and not after.hp:
            say("fainted")
        elif after.hp != self._hp[member]:
            say("hp", hp=after.hp, causes=self._causes(member))
        if after.hp and after.status is not before.status:
            gained = STATUSES.get(after.status)
            say("status" if gained else "cured", status=gained or STATUSES[before.status])

    def _causes(self, member: Battler) -> str:
        """Those besides moves, as far as the player may know them."""
        battle, status = self._battle, member.status
        has_ended = battle.turn > self._turn and member.is_active()
        is_known = member.shown.item or member.side.index == self._side
        causes = {
            "Spikes": member in self._entered and member.side.spikes and member.is_grounded(),
            WEATHERS.get(battle.weather, ""): has_ended and member.is_hurt_by(battle.weather),
            "Leftovers": has_ended and is_known and member.item is Item.LEFTOVERS,
            "Leech Seed": has_ended and member.volatiles.seeded,
            "its burn": has_ended and status is Status.BURN,
            "poison": has_ended and status in (Status.POISON, Status.TOXIC),
        }
        named = [name for name, is_so in causes.items() if is_so]
        return f", after {listed(named)}" if named else ""

    def _effects_on(self, member: Battler) -> None:
        if not member.hp:
            return
        say = partial(self.say, who=self._name(member))
        was, now = self._stages.get(member, {}), stages_of(member)
        for stat in {**was, **now}:
            if now.get(stat, 0) != was.get(stat, 0):
                say("stage", stat=stat, stage=now.get(stat, 0))
        if member in self._effects:
            had, has = (
                {*each} - {"Spikes"} for each in (self._effects[member], effects_on(member.side))
            )
            for effect in sorted(had ^ has):
                say("effect" if effect in has else "effect ended", effect=effect)


def _condition(member: Battler) -> _Condition:
    traced = member.shown.copied_ability
    copied = "" if traced is Ability.UNKNOWN else traced.value
    if member.is_active() and member.volatiles.transformed:
        copied = member.species.name
    return _Condition(percent(member.hp, member.max_hp), member.status, member.item, copied)
